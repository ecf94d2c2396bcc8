"""Estimates with 95% intervals. A test on one answers True, False, or None for "can't tell"."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
lazy from scipy import stats

from .words import plus_minus, readable


def mean_and_error(values: Any) -> tuple[Any, Any]:
    """The mean over the first axis and its standard error, which is NaN for a single run."""
    values = np.asarray(values, dtype=float)
    spread = values.std(axis=0, ddof=1) if len(values) > 1 else np.nan * values[0]
    return values.mean(axis=0), spread / np.sqrt(len(values))


@dataclass(frozen=True)
class Rate:
    """How many runs failed, with the exact (Clopper–Pearson) interval for the rate."""

    failures: int
    runs: int

    @classmethod
    def of(cls, failed: Any) -> Self:
        """Count the runs, one a row, in which any entry of `failed` is true."""
        if len(failed) == 0:
            raise ValueError("a failure rate needs at least one run")
        return cls(int(np.reshape(failed, (len(failed), -1)).any(axis=1).sum()), len(failed))

    @property
    def share(self) -> float:
        """The observed rate."""
        return self.failures / self.runs

    @cached_property
    def _interval(self) -> Any:
        return stats.binomtest(self.failures, self.runs).proportion_ci()

    @property
    def low(self) -> float:
        """The interval's lower end."""
        return float(self._interval.low)

    @property
    def high(self) -> float:
        """The interval's upper end."""
        return float(self._interval.high)

    def at_most(self, limit: float) -> bool | None:
        """Is the true rate at most `limit`?"""
        return True if self.high <= limit else False if self.low > limit else None

    def record(self) -> dict[str, float]:
        """The numbers that claims.json holds."""
        counts = {"count": int(self.failures), "runs": int(self.runs)}
        return {"value": self.share, "low": self.low, "high": self.high, **counts}

    def __str__(self) -> str:
        return readable(self.record())


@dataclass(frozen=True)
class Gap:
    """A mean, usually of paired differences, and the half-width of its interval (Student's t)."""

    mean: float
    margin: float

    @classmethod
    def of(cls, differences: Any) -> Self:
        """From a value for each run."""
        mean, error = mean_and_error(differences)
        return cls(float(mean), float(stats.t.ppf(0.975, len(differences) - 1) * error))

    @property
    def low(self) -> float:
        """The interval's lower end."""
        return self.mean - self.margin

    @property
    def high(self) -> float:
        """The interval's upper end."""
        return self.mean + self.margin

    @property
    def clear(self) -> bool:
        """Does the whole interval lie above 0?"""
        return self.low > 0

    def at_most(self, limit: float) -> bool | None:
        """Is the true mean at most `limit`?"""
        return True if self.high <= limit else False if self.low > limit else None

    def positive(self, negligible: float = 0.0) -> bool | None:
        """Is the true gap above 0? No, if the interval rules out anything over `negligible`."""
        return True if self.clear else False if self.high <= negligible else None

    def record(self) -> dict[str, float]:
        """The numbers that claims.json holds."""
        return {"value": self.mean, "low": self.low, "high": self.high}

    def __str__(self) -> str:
        return plus_minus(self.mean, self.margin)
