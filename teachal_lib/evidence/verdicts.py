"""The one way in which findings become verdicts.

A finding says whether a claim held in an experiment: True, False, or None if the runs can't tell.
"""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from .statistics import Gap, Rate

type Finding = bool | None


class Wording(NamedTuple):
    badge: str
    meaning: str


VERDICTS = {
    "supported": Wording("supported", "The claim passed a check that could have failed."),
    "supported-with-changes": Wording(
        "supported with changes", "It passed in some cases only, or after a stated change."
    ),
    "vacuous": Wording(
        "true, but vacuous here", "It held, but on our problems it rules out nothing."
    ),
    "inconclusive": Wording(
        "too few runs to tell", "The interval allows both the claim and its failure."
    ),
    "not-reproduced": Wording(
        "not seen under our settings", "The effect did not appear for us. It may for others."
    ),
    "contradicted": Wording(
        "refuted by a counterexample", "Its assumptions hold in an example where it fails."
    ),
    "untestable": Wording(
        "not testable here", "The text and data that we have allow no check that could fail."
    ),
}


def verdict(
    holds: Finding,
    *,
    control: Finding = False,
    refutes: bool = False,
    changed: bool = False,
    vacuous: bool = False,
) -> str:
    """Return a key of `VERDICTS`.

    Args:
        holds: whether the claim held.
        control: whether it also held for a control that should break it. Then passing is no test.
        refutes: the experiment meets all the claim's assumptions, so a failure is a counterexample.
        changed: the claim or its setting was changed from the source's.
        vacuous: the claim excludes no outcome of this experiment.
    """
    if holds is None:
        return "inconclusive"
    if not holds:
        return "contradicted" if refutes else "not-reproduced"
    if vacuous:
        return "vacuous"
    if control is None:
        return "inconclusive"
    return "untestable" if control else "supported-with-changes" if changed else "supported"


def every(findings: Iterable[Finding]) -> Finding:
    """The finding that all of `findings` hold."""
    found = {None if finding is None else bool(finding) for finding in findings}
    return False if False in found else None if None in found else True


def across(findings: Iterable[Finding]) -> str:
    """The verdict on an effect that is claimed for several cases, given a finding for each."""
    found = [None if finding is None else bool(finding) for finding in findings]
    return verdict(True if any(found) else None if None in found else False, changed=not all(found))


def effect(gaps: Mapping[str, Gap], what: str, negligible: float = 0.0) -> dict[str, Any]:
    """Judge a claim that the gap `what` is positive in each case. Gives `page.claim` keywords."""
    criterion = f"The 95% interval for {what} lies above 0"
    if len(gaps) > 1:
        criterion += " in every case. If in some only, it is supported with changes"
    if negligible:
        criterion += f". An interval that ends below {negligible:g} counts as no effect"
    found = across(gap.positive(negligible) for gap in gaps.values())
    return {"criterion": f"{criterion}.", "verdict": found, "evidence": dict(gaps)}


def guarantee(
    observed: Rate, control: Rate, delta: float, *, changed: bool = False, **evidence: Any
) -> dict[str, Any]:
    """Judge a claim that may fail with probability `delta`. Returns keywords for `page.claim`."""
    holds, control_holds = observed.at_most(delta), control.at_most(delta)
    return {
        "criterion": "The interval for the failure rate lies below δ, and the control's above it.",
        "verdict": verdict(holds, control=control_holds, refutes=not changed, changed=changed),
        "evidence": {"failures": observed, "control": control, "δ": delta, **evidence},
    }
