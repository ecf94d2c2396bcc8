import re
from dataclasses import asdict

import pytest

from teachal_lib.evidence import VERDICTS, Claim
from teachal_lib.publish.verdicts import gather, page, totals


def run(*ids):
    return {"cells": [{"outputs": [{"metadata": {"teachal_claim": {"id": id}}} for id in ids]}]}


def test_claims_follow_the_papers_numbering():
    ids = [f"teaching/{r}" for r in ("lemma-7", "theorem-9/a", "lemma-10", "table-1", "figure-1")]
    ids += ["teaching/control", "queries/theorem-1", "beyond/betting"]
    assert [row["id"] for row in gather({"page": run(*reversed(ids))})] == ids


def test_a_claim_made_twice_names_both_pages():
    with pytest.raises(ValueError, match="teaching/lemma-7 is made twice: in one and in two"):
        gather({"one": run("teaching/lemma-7"), "two": run("teaching/lemma-7")})


def row(id, source, verdict, **more):
    claim = Claim(id, "S", "C", verdict, {}, source=source, place="Sec. 6", quote=f"words of {id}")
    return asdict(claim) | {"page": "p.html", "also": None} | more


ROWS = [
    row("teaching/lemma-7", "paper", "supported"),
    row("teaching/lemma-7/ours", "variation", "not-reproduced"),
    row("teaching/figure-1", "paper", "contradicted", parameters={"word": "<b>"}),
    row("queries/theorem-1", "paper", "supported"),
    row("queries/theorem-2", "paper", "vacuous"),
    row("queries/control", "book", "supported"),
]


def test_totals_count_the_papers_claims_at_the_books_settings_alone():
    lines = re.sub("<.*?>", "", totals(ROWS)).splitlines()
    assert lines[2:6] == [
        *("| supported | 1 | 1 |", "| true, but vacuous here | 0 | 1 |", "| **All** | 1 | 2 |", "")
    ]
    assert "test our reconstruction" in lines[6] and "partial" not in lines[6]
    assert "partial" in totals(ROWS, missing=1)


def test_the_page_lists_each_source_apart_with_its_quotations():
    _, words, *lists = page(ROWS, "").split("\n## ")
    assert all(wording.meaning in words for wording in VERDICTS.values())
    assert [re.findall(r"“words of \w+/(.*?)” \(.*Sec. 6\)", part) for part in lists] == [
        *(["lemma-7", "figure-1"], ["theorem-1", "theorem-2"], ["lemma-7/ours"], ["control"])
    ]
    assert re.search("Your own run, with .*&lt;b&gt;.* not counted", lists[0])
