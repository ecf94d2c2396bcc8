"""Every verdict is pinned in verdicts.toml, so that none can change unseen."""

import json
from collections import Counter

import pytest

from teachal_lib.evidence import VERDICTS
from teachal_lib.files import SHIPPED
from tests.mutants.harness import PINNED


@pytest.fixture
def claims(site):
    return json.loads((site / "claims.json").read_text("utf-8"))


def test_the_verdicts_are_the_pinned_ones(claims):
    assert {claim["id"]: claim["verdict"] for claim in claims} == PINNED


def test_evidence_is_numbers(claims):
    def numeric(value):
        if isinstance(value, list | dict):
            return all(map(numeric, value.values() if isinstance(value, dict) else value))
        return not isinstance(value, str)

    assert [c["id"] for c in claims if not (c["evidence"] and numeric(c["evidence"]))] == []


def test_the_readme_counts_the_papers_claims(claims):
    readme = " ".join((SHIPPED / "README.md").read_text("utf-8").split())
    counts = Counter(claim["verdict"] for claim in claims if claim["source"] == "paper")
    assert f"Of the papers' {counts.total()} claims" in readme
    assert all(f"{n} {VERDICTS[verdict].badge}" in readme for verdict, n in counts.items())
