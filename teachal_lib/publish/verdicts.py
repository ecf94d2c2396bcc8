"""Gather the claims that notebooks recorded into claims.json and the claims page."""

import itertools
import re
import textwrap
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import fields
from urllib.parse import quote

from teachal_lib.evidence import PROOFS, VERDICTS, Claim
from teachal_lib.evidence.claims import badge
from teachal_lib.publish.parameters import as_html
from teachal_lib.publish.source import Json

PAPERS = {"teaching": "Teaching paper", "queries": "Query paper"}
ALSO_KNOWN_AS = {
    "teaching/theorem-9": "Main Theorem 0.1",
    "teaching/theorem-13": "Main Theorem 0.2",
}
# Theorems, lemmas and the like share one count. Each of these has its own, and follows them.
COUNTED_APART = ["algorithm", "table", "figure"]

INTRODUCTION = """\
# Claims and verdicts

What do the two papers claim, and what happens when each claim is run? A notebook computed each
verdict below, by a criterion stated on its page. Follow a link for the criterion and the evidence,
or take them all as <a href="../claims.json">claims.json</a>.

{totals}

[Our variations](#our-variations) and [the book's own claims](#the-books-own-claims) are listed
apart. When one of them fails, that says nothing against a paper.

## What the words mean

| Verdict | Meaning |
| --- | --- |
{verdicts}

A simulation can support a theorem and never proves it. So each theorem also has the state of its
proof, which is a written judgement and is not computed.

| Proof | Meaning |
| --- | --- |
{proofs}
"""
RECONSTRUCTION = (
    "We had only an excerpt of the query paper, so its verdicts test our reconstruction of its "
    "algorithms, which may differ from the authors'."
)
# The heading and the opening of each list: a paper's claims, or those of another source.
SECTIONS = {
    "teaching": "The teaching paper\n\n*Black-box Generalization of Machine Teaching.*",
    "queries": "The query paper\n\n*Active Learning of Classifiers with Label and Seed Queries.* "
    + RECONSTRUCTION,
    "variation": "Our variations\n\nEach starts from the quoted words of a paper, and changes the "
    "statement, the algorithm or the setting. The paper does not make these claims.",
    "book": "The book's own claims\n\nNeither paper makes these claims.",
}
TABLE = "````{list-table}\n:header-rows: 1\n:class: claims-table\n\n* - Claim\n  - Verdict"


def _place(row: Json) -> tuple[int, str, int, float]:
    paper, result = row["id"].split("/")[:2]
    rank = [*PAPERS, paper].index(paper)
    if numbered := re.fullmatch(r"([a-z]+)-(\d+)", result):
        kind, number = numbered[1], int(numbered[2])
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
                if run.get("with"):
                    rows[id]["parameters"] = run["with"]
    return sorted(rows.values(), key=_place)


def _section(row: Json) -> str:
    return row["id"].split("/")[0] if row["source"] == "paper" else row["source"]


def totals(rows: Sequence[Json], missing: int = 0) -> str:
    """Count the papers' own claims by verdict, in Markdown. `missing` pages have no default run."""
    counts = Counter((_section(row), row["verdict"]) for row in rows if "parameters" not in row)
    table = {badge(v): [counts[paper, v] for paper in PAPERS] for v in VERDICTS}
    table = {verdict: found for verdict, found in table.items() if any(found)}
    table["**All**"] = [sum(counts[paper, v] for v in VERDICTS) for paper in PAPERS]
    lines = [["The papers' own claims", *PAPERS.values()], ["---", *["--:"] * len(PAPERS)]]
    lines += [[verdict, *map(str, found)] for verdict, found in table.items()]
    partial = f"**These totals are partial.** Pages not run with the book's settings: {missing}. "
    markdown = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    return f"{markdown}\n{partial if missing else ''}{RECONSTRUCTION}"


def _cells(row: Json, custom: Collection[str]) -> Iterator[str]:
    claim = Claim(**{field.name: row[field.name] for field in fields(Claim)})
    link = f'<a href="../{quote(row["page"])}#{claim.anchor}">{claim.title}</a>'
    blocks = [f"**{link}**" + (f" ({row['also']})" if row["also"] else ""), claim.statement]
    if claim.quote:
        paper = PAPERS.get(claim.id.split("/")[0]) if claim.source != "paper" else None
        blocks.append(f"> “{claim.quote}” ({', '.join(filter(None, [paper, claim.place]))})")
    mark = '<div class="custom-run">{}</div>'.format
    if "parameters" in row:
        blocks.append(mark(f"Your own run, with {as_html(row['parameters'])}. It is not counted."))
    elif row["page"] in custom:
        blocks.append(mark("This is the book's verdict. Its page shows your own run."))
    yield "\n\n".join(blocks)
    yield badge(claim.verdict) + (f"\n\nproof {claim.proof}" if claim.proof else "")


def page(rows: Sequence[Json], totals: str, custom: Collection[str] = ()) -> str:
    """Return the claims page, in MyST. The pages in `custom` show a run with other parameters."""
    lines = [
        INTRODUCTION.format(
            totals=totals,
            verdicts="\n".join(f"| {badge(v)} | {VERDICTS[v].meaning} |" for v in VERDICTS),
            proofs="\n".join(f"| {state} | {meaning} |" for state, meaning in PROOFS.items()),
        )
    ]
    for section in dict.fromkeys([*SECTIONS, *map(_section, rows)]):
        lines += [f"## {SECTIONS.get(section, section)}", ""]
        cells = [c for row in rows if _section(row) == section for c in _cells(row, custom)]
        items = zip(itertools.cycle(("* - ", "  - ")), cells)
        body = [marker + textwrap.indent(cell, "    ").lstrip() for marker, cell in items]
        lines += [TABLE, *body, "````", ""] if body else ["None has been computed.", ""]
    return "\n".join(lines)
