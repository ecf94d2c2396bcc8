"""Gather the claims that notebooks recorded into claims.json and the claims page."""

import itertools
import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import quote

from teachal_lib.evidence import PROOFS, VERDICTS, Claim
from teachal_lib.evidence.claims import badge
from teachal_lib.publish.source import Json

PAPERS = {
    "teaching": "Black-box Generalization of Machine Teaching",
    "queries": "Active Learning of Classifiers with Label and Seed Queries",
    "beyond": "Beyond the papers",
}
ALSO_KNOWN_AS = {
    "teaching/theorem-9": "Main Theorem 0.1",
    "teaching/theorem-13": "Main Theorem 0.2",
}
# Theorems, lemmas and the like share one count. Each of these has its own, and follows them.
COUNTED_APART = ["algorithm", "table", "figure"]
BETWEEN = {"teaching/assumption-1": 3.5}  # where the paper puts it

INTRODUCTION = """\
# Claims and verdicts

What do the two papers claim, and what happens when each claim is run? The notebooks behind this
book computed the {count} verdicts below, each by a criterion stated on its page. Follow a link for
the criterion and the evidence, or take them all as <a href="../claims.json">claims.json</a>.

| Verdict | Claims | Meaning |
| --- | --: | --- |
{verdicts}

A simulation can support a theorem and never proves it. So each theorem also has the state of its
proof, which is a written judgement and is not computed.

| Proof | Meaning |
| --- | --- |
{proofs}
"""


def _place(row: Json) -> tuple[int, str, int, float]:
    paper, result = row["id"].split("/")[:2]
    rank = [*PAPERS, paper].index(paper)
    if numbered := re.fullmatch(r"([a-z]+)-(\d+)", result):
        kind, number = numbered[1], BETWEEN.get(f"{paper}/{result}", int(numbered[2]))
        return rank, paper, COUNTED_APART.index(kind) if kind in COUNTED_APART else -1, number
    return rank, paper, len(COUNTED_APART), 0


def gather(runs: Mapping[str, Json]) -> list[Json]:
    """Return the rows of claims.json in the papers' order, given each page's run."""
    rows: dict[str, Json] = {}
    for name, run in runs.items():
        for output in (out for cell in run.get("cells", []) for out in cell.get("outputs", [])):
            if claim := output.get("metadata", {}).get("teachal_claim"):
                id = claim["id"]
                if id in rows:
                    first = rows[id]["page"].removesuffix(".html")
                    raise ValueError(f"the claim {id} is made twice: in {first} and in {name}")
                also = ALSO_KNOWN_AS.get("/".join(id.split("/")[:2]))
                rows[id] = claim | {"page": f"{name}.html", "also": also}
    return sorted(rows.values(), key=_place)


def _cells(row: Json) -> Iterator[str]:
    claim = Claim(**{key: row[key] for key in row.keys() - {"page", "also"}})
    link = f'<a href="../{quote(row["page"])}#{claim.anchor}">{claim.title}</a>'
    also = f" ({row['also']})" if row["also"] else ""
    yield f"**{link}**{also}\n\n{claim.statement}"
    yield badge(claim.verdict) + (f"\n\nproof {claim.proof}" if claim.proof else "")


def page(rows: Sequence[Json]) -> str:
    """Return the claims page, in MyST."""
    counts = Counter(row["verdict"] for row in rows)
    lines = [
        INTRODUCTION.format(
            count=len(rows),
            verdicts="\n".join(
                f"| {badge(v)} | {counts[v]} | {VERDICTS[v].meaning} |" for v in VERDICTS
            ),
            proofs="\n".join(f"| {state} | {meaning} |" for state, meaning in PROOFS.items()),
        )
    ]
    for paper, group in itertools.groupby(rows, lambda row: row["id"].split("/")[0]):
        lines += [f"## {PAPERS.get(paper, paper)}", "", "````{list-table}", ":header-rows: 1"]
        lines += [":class: claims-table", "", "* - Claim", "  - Verdict"]
        for row in group:
            for marker, cell in zip(("* - ", "  - "), _cells(row), strict=True):
                lines.append(marker + textwrap.indent(cell, "    ").lstrip())
        lines += ["````", ""]
    return "\n".join(lines)
