import json

import numpy as np
import pytest

from teachal_lib.evidence import (
    Claim,
    Gap,
    Rate,
    across,
    effect,
    every,
    guarantee,
    readable,
    verdict,
)


def test_intervals_worked_by_hand():
    assert (Rate(0, 100).low, Rate(0, 100).high) == pytest.approx((0, 1 - 0.025**0.01))
    gap = Gap.of([1, 3])  # one degree of freedom: t is Cauchy
    assert (gap.mean, gap.margin) == pytest.approx((2, np.tan(0.475 * np.pi)))


def test_a_run_fails_once_however_many_of_its_rounds_do():
    assert Rate.of(np.array([[1, 1, 0], [0, 0, 0]], dtype=bool)) == Rate(1, 2)
    with pytest.raises(ValueError, match="at least one run"):
        Rate.of(np.array([]))


@pytest.mark.parametrize(
    ("observed", "control", "as_stated", "changed"),
    [
        (Rate(0, 1000), Rate(50, 100), "supported", "supported-with-changes"),
        (Rate(0, 1000), Rate(0, 100), "untestable", "untestable"),
        (Rate(0, 1000), Rate(12, 100), "inconclusive", "inconclusive"),
        (Rate(0, 10), Rate(50, 100), "inconclusive", "inconclusive"),
        (Rate(105, 1000), Rate(50, 100), "inconclusive", "inconclusive"),
        (Rate(200, 1000), Rate(0, 100), "contradicted", "not-reproduced"),
    ],
)
def test_guarantees(observed, control, as_stated, changed):
    assert guarantee(observed, control, 0.1)["verdict"] == as_stated
    assert guarantee(observed, control, 0.1, changed=True)["verdict"] == changed


def test_a_vacuous_claim_can_still_fail():
    assert verdict(True, control=True, vacuous=True) == "vacuous"
    assert verdict(False, refutes=True, vacuous=True) == "contradicted"


def test_a_wide_interval_is_not_a_failure_to_reproduce():
    gaps = Gap(2, 1), Gap(0, 0.1), Gap(0, 5), Gap(2, np.nan)
    assert [gap.positive(negligible=0.5) for gap in gaps] == [True, False, None, None]


@pytest.mark.parametrize(
    ("findings", "all_hold", "overall"),
    [
        ([True, np.True_], True, "supported"),
        ([True, None], None, "supported-with-changes"),
        ([True, np.False_], False, "supported-with-changes"),
        ([False, None], False, "inconclusive"),
        ([False, False], False, "not-reproduced"),
    ],
)
def test_several_findings(findings, all_hold, overall):
    assert every(findings) is all_hold and across(findings) == overall


def test_evidence_is_stored_as_numbers_and_formatted_later():
    found = {"rate": Rate(1, 8), "gap": Gap(0.5, 0.25), "one run": Gap(2.0, np.nan)}
    stored = json.loads(json.dumps(Claim("a/b", "", "", "supported", found).evidence))
    assert stored["gap"] == {"value": 0.5, "low": 0.25, "high": 0.75}
    assert list(map(readable, stored.values())) == [
        "1 of 8 runs (95% interval 0.3% to 52.7%)",
        "0.5 (95% interval 0.25 to 0.75)",
        "2",
    ]


def test_a_claim_of_a_paper_needs_its_words():
    with pytest.raises(ValueError, match="a place and a quote"):
        Claim("a/b", "", "", "supported", {}, source="paper", place="Theorem 1")


@pytest.mark.parametrize(
    ("gaps", "negligible", "expected"),
    [
        ([Gap(2, 1), Gap(3, 1)], 0, "supported"),
        ([Gap(2, 1), Gap(0, 1)], 0, "supported-with-changes"),
        ([Gap(0, 0), Gap(0, 1)], 0, "inconclusive"),
        ([Gap(0, 0), Gap(0, 1)], 2, "not-reproduced"),
    ],
)
def test_an_effect_in_several_cases(gaps, negligible, expected):
    assert effect(dict(zip("ab", gaps, strict=True)), "x", negligible)["verdict"] == expected
