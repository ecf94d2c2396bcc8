"""The paper's pruning rules and two controls. Each is one decision: how much slack to allow."""

from dataclasses import dataclass, fields
from difflib import get_close_matches
from typing import Any, ClassVar

import numpy as np

from ..checks import check_count, check_delta, check_size, inherits
from .oracle import Teacher
from .run import Run


@dataclass(frozen=True, kw_only=True, eq=False)
class Rule:
    """A pruning rule. A subclass supplies `slack`, and may replace `probability`.

    It may also name a `loss` of its own. For settings of your own, add fields under
    ``@dataclass(frozen=True)``.

    Args:
        delta: the probability δ with which a guarantee may fail.
        scale: multiplies Δ_t. Below 1 prunes sooner, and may lose the best hypothesis.
        n_new: hypotheses generated after each label, by Eq. (8).
        parents: each mixes two of this many best candidates.
    """

    delta: float = 0.1
    scale: float = 1.0
    n_new: int = 0
    parents: int = 20

    memory: ClassVar[int] = 0  # numbers that the rule keeps for each candidate; they start at 0
    settings: ClassVar[Any] = ()  # its constants, as run.settings; may be a property
    least_slack: ClassVar[float] = 0  # claims a proof that the slack is at least this many Δ_t
    asks_all: ClassVar[bool] = False
    replays: ClassVar[bool] = False  # does its trace keep a copy of the labelled rows?

    def __post_init__(self) -> None:
        check_delta(self.delta)
        check_size(self.scale, "scale")
        check_count(self.n_new, "n_new", 0)
        check_count(self.parents, "parents", 1)
        for field in fields(self):
            if getattr(type(self), field.name, field.default) is not field.default:
                raise TypeError(
                    f"{type(self).__name__} sets {field.name} where it has no effect: pass it as "
                    "an argument, or annotate it under @dataclass(frozen=True)"
                )
        if type(self) is not Rule and inherits(self, Rule, "probability"):
            others = [name for name, value in vars(type(self)).items() if callable(value)]
            for name in get_close_matches("probability", others, cutoff=0.75):
                raise TypeError(f"nothing calls the method {name}: did you mean probability?")

    def probability(self, run: Run) -> float:
        """p_t, the chance of asking for this round's label. By default `run.spread`, Eq. (2)."""
        return 1.0 if self.asks_all else run.spread

    @staticmethod
    def slack(run: Run) -> float:
        """How far L_t(h) may exceed L_t(ĥ_t). Called after each label; may also `run.drop`.

        A static method can be compiled. An ordinary one works too, on the plain loop.
        """
        raise NotImplementedError

    def memory_for(self, rounds: int) -> int:
        """The rows of `run.memory` in a run of this length."""
        return self.memory

    @property
    def name(self) -> str:
        """What plots and tables call the rule."""
        base = vars(type(self)).get("title", type(self).__name__)
        return f"{base} with generation" if self.n_new else base

    @property
    def guaranteed(self) -> bool:
        """Is it proved to keep the best hypothesis with probability 1 − δ?"""
        proved = next(kind for kind in type(self).__mro__ if "least_slack" in vars(kind))
        unchanged = inherits(self, proved, "slack", "probability", "memory_for")
        return unchanged and self.n_new == 0 and self.least_slack * self.scale >= 1


class IWAL(Rule):
    """Eq. (4): the slack is 2Δ_t."""

    least_slack = 2

    @staticmethod
    def slack(run: Run) -> float:
        return 2 * run.radius


@dataclass(frozen=True, eq=False)
class IWALD(Rule):
    """Each candidate h has its own slack (1 + 𝓛(h, ĥ_t))Δ_t, with Eq. (1) estimated on `pool`.

    The trace records the largest that this can be, 2Δ_t.
    """

    pool: Any
    title, least_slack = "IWAL-D", 1

    @staticmethod
    def slack(run: Run) -> float:
        i = run.suspects
        if len(i):
            run.drop(i[run.gap(i) > (1 + run.disagreement(i)) * run.radius])
        return 2 * run.radius


@dataclass(frozen=True, eq=False)
class BTAL(Rule):
    """Eq. (7): the slack is (1 + 𝓕(ĥ_t))Δ_t. Steps 9 to 13 run only with ``n_new > 0``."""

    teacher: Teacher
    least_slack = 1

    @staticmethod
    def slack(run: Run) -> float:
        return (1 + run.feedback(run.leader)) * run.radius


class TeacherFree(Rule):
    """A control: the slack Δ_t, which keeps BTAL's guarantee without a teacher."""

    title, least_slack = "Teacher-free", 1

    @staticmethod
    def slack(run: Run) -> float:
        return run.radius


class Passive(Rule):
    """A control: ask for every label and drop nothing."""

    least_slack, asks_all = np.inf, True

    @staticmethod
    def slack(run: Run) -> float:
        return np.inf
