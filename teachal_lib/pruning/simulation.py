"""Run Algorithm 1: on the compiled loop where that can do all that is asked, else on the plain."""

__lazy_modules__ = ["teachal_lib.pruning._engine.driver"]

from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal

import numpy as np

from ..checks import check_count, inherits
from ._engine.driver import Engine, engine_for
from .algorithm1 import algorithm1
from .arrays import Floats, Ints
from .hypotheses import Hypotheses
from .losses import Loss
from .oracle import Oracle, as_oracle, ask
from .rules import Passive, Rule
from .run import Run
from .task import Task
from .trace import Trace, collect


def simulate(
    rule: Rule,
    H: Hypotheses,
    X: Any,
    y: Any,
    *,
    shuffle: bool | None = None,
    coins: Any = None,
    seed: Any = 0,
    loss: Loss | None = None,
    budget: int | None = None,
    engine: Literal["compiled", "plain"] = "compiled",
) -> Trace:
    """Run Algorithm 1 with `rule`, visiting each row of `X` once.

    Args:
        rule: decides which candidates to drop.
        H: the initial class of hypotheses.
        X: the rows, one for each round.
        y: their labels, any two values, of which the later in sorted order is +1; or an `Oracle`.
        shuffle: visit the rows in an order drawn from `seed`, as the guarantees assume. This is
            the default unless `coins` is given. `trace.rows` records the order.
        coins: round t asks for its label when ``coins[t - 1] < p_t``. By default drawn from `seed`.
        seed: fixes the order, the coins and the generated hypotheses.
        loss: by default the rule's own, if it has one; else the paper's for hyperplanes, and the
            0-1 loss for models and scores.
        budget: stop after this many labels.
        engine: "plain" runs algorithm1.py. "compiled" is many times faster, makes the same
            decisions, and leaves to the plain loop whatever it cannot honour.
    """
    if engine not in ("compiled", "plain"):
        raise ValueError(f'engine must be "compiled" or "plain"; got {engine!r}')
    if budget is not None:
        check_count(budget, "budget", 0)
    task = Task(_checked(rule), H, X, loss, coins, shuffle, seed)
    oracle, budget = as_oracle(y, len(task.rows)), len(task.rows) if budget is None else int(budget)
    if (classes := getattr(H, "classes", None)) not in (None, oracle.classes or classes):
        raise ValueError(f"y has the labels {oracle.classes}, but H's models have {classes}")

    if engine == "compiled" and inherits(oracle, Oracle, "label") and (fast := engine_for(task)):
        oracle.count += fast.play(oracle.signs.take(task.rows), budget)
        return fast.trace()
    return _plain(task, lambda t: ask(oracle, task.rows[t - 1]), budget)


def risks(H: Hypotheses, X: Any, y: Any, loss: Loss | None = None) -> Floats:
    """Each hypothesis's mean loss over all rows. The least of them picks the paper's teacher."""
    return simulate(Passive(), H, X, y, shuffle=False, loss=loss).final_loss


class _Unanswered(Exception):
    """The run has come to a label that nobody has given yet."""


class Learner:
    """A run on the rows of `X` in their order, whose labels arrive a few at a time."""

    def __init__(self, rule: Rule, H: Hypotheses, X: Any, *, seed: Any, loss: Loss | None) -> None:
        self._task = Task(_checked(rule), H, X, loss, None, False, seed)
        self._fast: Engine | None = engine_for(self._task)
        self.rounds = len(self._task.rows)
        self.play(np.zeros(self.rounds, np.int8))

    def play(self, answers: Ints) -> None:
        """Go on to round `t` + 1, the first query whose answer is 0 and not ±1, or to the end."""

        def label(t: int) -> int:
            if answers[t - 1] == 0:
                raise _Unanswered
            return int(answers[t - 1])

        if self._fast:
            self._fast.play(answers, self.rounds)
        else:  # the plain loop can't wait for a label, so it starts again
            self._trace = _plain(self._task, label, self.rounds)
        self.t: int = self._fast.t if self._fast else len(self._trace.p)

    def trace(self) -> Trace:
        """The rounds played so far."""
        return self._fast.trace() if self._fast else self._trace


def _checked(rule: Rule) -> Rule:
    if not isinstance(rule, Rule):
        raise TypeError(f"rule must be a Rule, such as IWAL() with its brackets; got {rule!r}")
    if inherits(rule, Rule, "slack"):
        raise TypeError(f"rule must have a method slack(run), and {rule.name} has none")
    return rule


def _plain(task: Task, label: Callable[[int], int], budget: int) -> Trace:
    run, after, labels = Run(task), [], 0
    with suppress(_Unanswered):
        for _ in algorithm1(task.rule, run, label) if budget else ():
            after.append((run.n, run.index[run.leader], run.teacher))
            if run.y[run.t - 1] and (labels := labels + 1) == budget:
                break
    n_candidates, leaders, teachers = np.array(after, np.int32).reshape(-1, 3).T
    record = {"n_candidates": n_candidates, "leaders": leaders, "teachers": teachers}
    return collect(task, vars(run) | record | {"t": len(after)})
