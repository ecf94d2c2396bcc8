"""A paired trial, as in Section 8: its rules share hypotheses, stream and coin flips."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
lazy import pandas as pd
lazy from sklearn.preprocessing import maxabs_scale, scale

from teachal_lib import data
from teachal_lib.experiments.store import Arrays
from teachal_lib.pruning import (
    Hyperplanes,
    Hypotheses,
    Oracle,
    Teacher,
    Trace,
    ZeroOne,
    named_rule,
    risks,
    simulate,
)

DRAWS = 32_768  # least rounds for a table outside Table 1: a short stream prunes nothing
FULL = "BTAL with generation"  # the paper's Algorithm 1


@dataclass(frozen=True, eq=False)
class Trial:
    """One split of a data set, a class `H` of random hyperplanes, and a stream `X`, `y`."""

    rows: data.Split
    H: Hyperplanes
    X: np.ndarray
    y: np.ndarray
    seed: int
    cap: int | None
    options: dict[str, Any]

    @classmethod
    def make(
        cls,
        dataset: str | data.Dataset,
        seed: int,
        *,
        hypotheses: int = 10_000,
        norm: float = 16.0,
        train: float = 0.7,
        rounds: int | None = None,
        cap: int | None = None,
        **options: Any,
    ) -> Self:
        """By default each training row is streamed once, or `DRAWS` rows from a small table.

        A stream that is longer than the training set is drawn from it with replacement. A run with
        generation stops after `cap` rounds, since its cost is quadratic in the labels. `options`
        are those of `Rule`.
        """
        rows = data.split(data.load(dataset) if isinstance(dataset, str) else dataset, train, seed)
        X, y = rows.X_train, rows.y_train
        if rounds is None:
            rounds = len(y) if dataset in data.TABLE1 else max(len(y), DRAWS)
        X, y = (X[:rounds], y[:rounds]) if 0 < rounds <= len(y) else data.draw(X, y, rounds, seed)
        H = Hyperplanes.random(hypotheses, X.shape[1], norm=norm, seed=[seed, 1])
        return cls(rows, H, X, y, seed, cap, options)

    @cached_property
    def passive(self) -> Trace:
        """The run that labels the whole stream."""
        return simulate(named_rule("Passive"), self.H, self.X, self.y, shuffle=False)

    @cached_property
    def teacher(self) -> int:
        """The index of the paper's teacher: the least loss over all training rows."""
        if len(self.y) == len(self.rows.y_train):
            return self.passive.best
        return int(risks(self.H, self.rows.X_train, self.rows.y_train).argmin())

    def run(self, name: str) -> Trace:
        """Run the rule of this name, such as "BTAL with generation" or "file.py:MyRule"."""
        if name == "Passive":
            return self.passive
        options = self.options
        if name == "Betting" or ":" in name:  # these keep their own settings, but for δ
            options = {key: value for key, value in options.items() if key == "delta"}
        pool = self.rows.pool
        rule = named_rule(name, teacher=Teacher(self.H[self.teacher], pool), pool=pool, **options)
        end = self.cap if rule.n_new else None
        X, y = self.X[:end], self.y[:end]
        return simulate(rule, self.H, X, y, seed=[self.seed, 2], shuffle=False)

    def test(self, H: Hypotheses, indices: Any) -> tuple[np.ndarray, np.ndarray]:
        """The test error and test loss of the hypotheses at `indices`; NaN without test rows."""
        X, y = self.rows.X_test, Oracle(self.rows.y_test, classes=(-1, 1))
        distinct, back = np.unique(indices, return_inverse=True)
        if len(y) == 0:
            return np.full(len(back), np.nan), np.full(len(back), np.nan)
        chosen = H.take(distinct)
        return risks(chosen, X, y, ZeroOne())[back], risks(chosen, X, y)[back]

    @cached_property
    def axes(self) -> Arrays:
        """The counts of labels, and of rounds, at which curves are recorded."""
        labels = np.round(2 ** np.arange(0, np.log2(len(self.y)) + 1e-9, 0.25))
        rounds = np.ceil(np.linspace(0, len(self.y), 65)[1:])
        return {
            "by_label": np.unique(labels.astype(int)),
            "by_round": np.unique(rounds.astype(int)),
        }

    def curve(self, trace: Trace, values: np.ndarray, axis: str = "by_label") -> np.ndarray:
        """From a value for each round, those at the points of an axis; NaN after the run's end."""
        spent = trace.labels if axis == "by_label" else np.arange(1, len(values) + 1)
        return np.append(values, np.nan)[np.searchsorted(spent, self.axes[axis])]

    def progress(self, trace: Trace, who: np.ndarray, last: str = "") -> dict[str, Any]:
        """The test error and loss of hypothesis `who[t]`: curves, and under `last` their ends."""
        chosen = np.append(self.curve(trace, who), who[-1])
        known, found = np.isfinite(chosen), np.full((2, len(chosen)), np.nan)
        found[:, known] = self.test(trace.hypotheses, chosen[known].astype(int))
        errors, losses = found
        ends = {f"{last}error": errors[-1], f"{last}loss": losses[-1]}
        return {"error_by_label": errors[:-1], "loss_by_label": losses[:-1], **ends}

    def succession(self, trace: Trace, teachers: np.ndarray) -> dict[str, Any]:
        """The `progress` of a teacher who is `teachers[t]` after each round."""
        found = self.progress(trace, teachers, "last_")
        _, (first,) = self.test(self.H, [self.teacher])
        changed = teachers != self.teacher  # elsewhere the change is 0, whatever the rounding
        return found | {
            "change_by_label": (found["loss_by_label"] - first) * self.curve(trace, changed),
            "last_change": (found["last_loss"] - first) * changed[-1],
            "updates": np.count_nonzero(np.diff(teachers, prepend=self.teacher)),
        }


def as_dataset(name: str, features: pd.DataFrame, y: np.ndarray) -> data.Dataset:
    """A user's table, to be prepared as Section 8 prepares its own: ten components at most."""
    X = pd.get_dummies(features).to_numpy(float)
    # Units are the user's, so they must not decide which directions count as principal.
    X = scale(maxabs_scale(X))
    return data.Dataset.from_rows(
        name, X, y, positive=1, components=10 if min(X.shape) > 10 else None
    )
