"""From counts of failed runs to verdicts."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import betaincinv


@dataclass(frozen=True)
class Rate:
    """How many runs failed, with the exact (Clopper–Pearson) 95% interval for the rate."""

    failures: int
    runs: int

    @classmethod
    def of(cls, failed: np.ndarray) -> Rate:
        """Count the runs, one a row, in which any entry of `failed` is true."""
        if len(failed) == 0:
            raise ValueError("a failure rate needs at least one run")
        return cls(int(np.reshape(failed, (len(failed), -1)).any(axis=1).sum()), len(failed))

    @property
    def share(self) -> float:
        """The observed failure rate."""
        return self.failures / self.runs

    @property
    def low(self) -> float:
        """The interval's lower end."""
        k, n = self.failures, self.runs
        return float(betaincinv(k, n - k + 1, 0.025)) if k else 0.0

    @property
    def high(self) -> float:
        """The interval's upper end."""
        return 1 - Rate(self.runs - self.failures, self.runs).low

    def __str__(self) -> str:
        return (
            f"{self.failures:,} of {self.runs:,} runs "
            f"(95% interval {self.low:.1%} to {self.high:.1%})"
        )


def verdict(failed: bool, control_failed: bool) -> str:
    """Judge a claim that admits no exception. Passing counts only if the control fails."""
    return "contradicted" if failed else "supported" if control_failed else "untestable"


def judged(observed: Rate, control: Rate, delta: float, **evidence: Any) -> dict[str, Any]:
    """Judge a claim that may fail with probability `delta`. Returns keywords for `page.claim`."""
    unclear = observed.low <= delta < observed.high
    return {
        "criterion": "The interval for the failure rate lies below δ, and the control's above it.",
        "verdict": "untestable" if unclear else verdict(observed.low > delta, control.low > delta),
        "evidence": {"failures": str(observed), "control": str(control), "δ": delta, **evidence},
    }


def with_changes(claim: dict[str, Any]) -> dict[str, Any]:
    """Mark a `judged` claim as changed from the paper's, by a test too strict to refute it."""
    cleared = claim["verdict"] == "supported"
    return claim | {"verdict": "supported-with-changes" if cleared else "untestable"}


def refuted(observed: Rate, delta: float, **evidence: Any) -> dict[str, Any]:
    """Judge an attempted counterexample. One that doesn't work shows nothing."""
    return {
        "criterion": "The claim is contradicted if the interval for the failure rate lies above δ.",
        "verdict": verdict(observed.low > delta, control_failed=False),
        "evidence": {"failures": str(observed), "δ": delta, **evidence},
    }
