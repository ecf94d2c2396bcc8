"""What a notebook shows: computed prose, tables, verdicts and self-checks.

The output is Markdown or plain HTML, so it reads the same in JupyterLab and in the book.
"""

import base64
import io
from collections.abc import Mapping
from dataclasses import asdict
from html import escape
from inspect import cleandoc, getsource
from itertools import pairwise
from textwrap import dedent
from typing import Any

import numpy as np
from IPython.display import display
lazy import matplotlib.pyplot as plt
lazy import pandas as pd
lazy from matplotlib.figure import Figure

from teachal_lib.evidence import SOURCES, Claim, readable
from teachal_lib.evidence.claims import badge

__all__ = ["check", "claim", "offer", "readable", "say", "source", "table"]


def _markdown(text: str, **metadata: Any) -> None:
    display({"text/markdown": text}, raw=True, metadata=metadata)


def say(text: str) -> None:
    """Show `text` as prose: Markdown, with maths between dollar signs."""
    _markdown(cleandoc(text))


def source(thing: Any, beside: Mapping[str, str] | None = None) -> None:
    """Show the code of a function, class or module, as it is in its file.

    `beside` sets pseudo-code beside it. Each key is a piece of a line of the code, in order, and
    its Markdown stands beside the code from that line up to the next key's.
    """
    lines = dedent(getsource(thing)).splitlines()
    steps, start = {0: ""}, -1
    for piece, words in (beside or {}).items():
        found = [n for n, line in enumerate(lines) if n > start and piece in line]
        if not found:
            raise ValueError(f"{thing.__name__} has no line with {piece!r} after line {start + 1}")
        start = found[0]
        steps[start] = cleandoc(words)
    blocks = [f'<div class="teachal-source{" beside" if beside else ""}">']
    for start, stop in pairwise([*steps, len(lines)]):
        code = "\n".join(lines[start:stop]).rstrip()
        blocks += ["<div>", steps[start], "</div>", f"````python\n{code}\n````"]
    _markdown("\n\n".join([*blocks, "</div>"]))


def _labelled(frame: pd.DataFrame) -> bool:
    """Whether the index holds more than bare row numbers."""
    return frame.index.name is not None or frame.index.dtype.kind not in "iu"


def table(frame: pd.DataFrame) -> None:
    """Show a table with rounded numbers. An index of bare row numbers is left out."""
    index = _labelled(frame)
    cells = frame.astype(object).map(readable).where(frame.notna(), "–")
    html = f'<div class="teachal-table">{cells.to_html(index=index, border=0)}</div>'
    display({"text/html": html, "text/plain": cells.to_string(index=index)}, raw=True)


def _download(file: str, kind: str, content: str) -> str:
    """A link that holds its file, and so needs no server."""
    url = f"data:{kind};base64,{base64.b64encode(content.encode()).decode()}"
    return f'<a download="{escape(file)}" href="{url}">{escape(file)}</a>'


def offer(name: str, figure: Figure | None, frame: pd.DataFrame) -> None:
    """Show pyplot's `figure`, with links that download it as SVG and `frame`, unrounded, as CSV.

    With None for the figure only the second link is shown, to follow a `table`.
    """
    numbers = frame.to_csv(index=_labelled(frame), lineterminator="\n")
    links = [_download(f"{name}.csv", "text/csv", numbers)]
    if figure is not None:
        picture = io.StringIO()
        with plt.rc_context({"svg.hashsalt": name}):  # else its ids are random
            figure.savefig(picture, format="svg", metadata={"Date": None})
        links.insert(0, _download(f"{name}.svg", "image/svg+xml", picture.getvalue()))
        plt.show()
    html = f'<div class="teachal-offer"><small>Download {" · ".join(links)}</small></div>'
    display({"text/html": html}, raw=True)


def claim(
    id: str,
    *,
    statement: str,
    criterion: str,
    verdict: str,
    evidence: Mapping[str, Any],
    proof: str | None = None,
    note: str = "",
    source: str = "book",
    place: str = "",
    quote: str = "",
) -> None:
    """Show a verdict, and record it for the claims page and claims.json.

    Args:
        id: The paper and result, such as ``teaching/theorem-9``. A ``/suffix`` tells parts apart.
        statement: What is claimed.
        criterion: What the experiment must show for the claim to count as supported.
        verdict: A key of `teachal_lib.evidence.VERDICTS`, computed by that criterion.
        evidence: The numbers behind the verdict, by readable names. A `Rate` or a `Gap` brings
            its interval.
        proof: For a theorem, a key of `teachal_lib.evidence.PROOFS`.
        note: Anything else that a reader needs in order to weigh the verdict.
        source: "paper" if the paper says so, "variation" for our variant of that, or "book".
        place: Where the paper says it, such as "Theorem 9(1)". Needed unless the source is "book".
        quote: The paper's own words there, with "…" for what is left out.
    """
    record = Claim(
        id, cleandoc(statement), cleandoc(criterion), verdict, evidence, proof, cleandoc(note),
        source, place, " ".join(quote.split()),
    )  # fmt: skip
    found = "\n".join(f"- {name}: **{readable(v)}**" for name, v in record.evidence.items())
    blocks = [
        f'<div class="claim {verdict}" id="{record.anchor}">',
        f'**{record.title}** {badge(verdict)} <span class="source">{SOURCES[source]}</span>',
        record.statement,
        f"> “{record.quote}” ({place})" if quote else "",
        f"*Criterion.* {record.criterion}",
        found,
        record.note,
        f"*Proof:* {proof}." if proof else "",
        "</div>",
    ]
    _markdown("\n\n".join(filter(None, blocks)), teachal_claim=asdict(record))


def check(name: str, got: Any, expected: Any, **tolerance: Any) -> None:
    """Tell a student whether `got` is `expected`, without giving the answer away.

    Numbers are compared by `numpy.allclose`, which takes `tolerance` (``rtol``, ``atol``).
    """
    try:
        right = np.shape(got) == np.shape(expected) and np.allclose(got, expected, **tolerance)
    except TypeError, ValueError:  # not numbers: text, or the `...` of an unanswered exercise
        right = np.array_equal(got, expected)
    _markdown(f"{name}: **{'right' if right else 'not yet'}**.", teachal_check=bool(right))
