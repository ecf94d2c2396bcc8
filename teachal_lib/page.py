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
from teachal_lib.files import digest

__all__ = ["check", "claim", "offer", "readable", "say", "source", "table"]


def _markdown(text: str, **metadata: Any) -> None:
    display({"text/markdown": text}, raw=True, metadata=metadata)


def say(text: str) -> None:
    """Show `text` as prose: Markdown, with maths between dollar signs."""
    _markdown(cleandoc(text))


def source(thing: Any, beside: Mapping[str, str] | None = None, since: str = "") -> None:
    """Show the code of a function, class or module, as it is in its file.

    `beside` sets pseudo-code beside it. Each key is a piece of a line of the code, in order, and
    its Markdown stands beside the code from that line up to the next key's. With `since`, the
    code starts at the first line that holds that.
    """
    text = getsource(thing)
    lines = dedent(text[text.rfind("\n", 0, text.index(since)) + 1 :]).splitlines()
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


def download_link(file: str, kind: str, content: str, label: str = "") -> str:
    """Return a link that holds its file, and so downloads it even from a page on the disk."""
    url = f"data:{kind};base64,{base64.b64encode(content.encode()).decode()}"
    return f'<a download="{escape(file)}" href="{url}">{escape(label or file)}</a>'


def offer(name: str, figure: Figure | None, frame: pd.DataFrame) -> None:
    """Show pyplot's `figure`, with links that download it as SVG and `frame`, unrounded, as CSV.

    With None for the figure only the second link is shown, to follow a `table`.
    """
    numbers = frame.to_csv(index=_labelled(frame), lineterminator="\n")
    links = [download_link(f"{name}.csv", "text/csv", numbers)]
    if figure is not None:
        picture = io.StringIO()
        with plt.rc_context({"svg.hashsalt": name}):  # else its ids are random
            figure.savefig(picture, format="svg", metadata={"Date": None})
        links.insert(0, download_link(f"{name}.svg", "image/svg+xml", picture.getvalue()))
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


def _seal(name: str, value: Any, shifts: Any = None, rtol: float = 1e-5, atol: float = 1e-8) -> str:
    """Return a text that is the same for all values within the tolerance of the first.

    Numbers go on a scale on which that tolerance has width 1 everywhere. `shifts` move the scale
    so that the first value's is one whole cell, and the text is the shifts and the cells' digest.
    """
    x = np.asarray(value)
    if x.dtype.kind not in "biuf":  # text, or the `...` of an unanswered exercise
        return digest(name, x.tolist())[:16]
    x, rtol, atol = x.astype(float), max(rtol, 1e-9), max(atol, 1e-30)
    width = 2 * np.arctanh(rtol) * (1 + 1e-5)  # a little more, since the shifts are rounded

    def place(v: Any) -> Any:
        return np.sign(v) * np.log1p(abs(v) * rtol / atol) / width

    if shifts is None:
        finite = np.where(np.isfinite(x), x, 0).ravel()
        error = atol + rtol * abs(finite)
        shifts = np.round((place(finite - error) + place(finite + error)) / 2 % 1, 6).tolist()
    cells = np.round(place(x) - np.reshape(shifts, x.shape)) + 0.0  # no negative zero
    return " ".join([*map(str, shifts), digest(name, shifts, cells.tolist())[:16]])


def check(name: str, got: Any, expected: Any = None, *, seal: str = "", **tolerance: float) -> None:
    """Tell a student whether `got` is `expected`, without giving the answer away.

    Numbers may be off by ``atol + rtol * abs(expected)``, with the defaults of `numpy.allclose`.
    The student edition gives a `seal` in place of `expected`.
    """
    seal = seal or _seal(name, expected, None, **tolerance)
    try:
        right = _seal(name, got, [float(s) for s in seal.split()[:-1]], **tolerance) == seal
    except ValueError:  # the wrong shape
        right = False
    _markdown(
        f"{name}: **{'right' if right else 'not yet'}**.",
        teachal_check=right,
        teachal_seal={key: float(value) for key, value in tolerance.items()} | {"seal": seal},
    )
