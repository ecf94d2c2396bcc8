"""The two black boxes of Algorithm 2, behind one interface, and the record of its run."""

from copy import copy, deepcopy
from dataclasses import dataclass
from functools import partial
from inspect import signature
from typing import Any, Self

import numpy as np

from ..checks import finite
from .arrays import Bools, Floats, Ints, count_rows
from .hypotheses import Hypothesis, scorer

Classes = tuple[Any, Any]


@dataclass(frozen=True, eq=False, repr=False)
class BlackBoxTrace:
    """What `btal_plus` did. Entry t − 1 of an array is round t, and NaN means no test was made.

    Attributes:
        rows: the row of X that the round used.
        p: the query probability of Eq. (11).
        queried: whether the round asked for its label.
        rise: L_{t−1}(new fit) − L_{t−1}(ĥ_{t−1}), which Eq. (12) limits.
        largest_term: the largest term of that sum, in size; Lemma 7 needs at most 1.
        backtracked: whether the new fit was rejected.
        gain: L_t(teacher) − L_t(best mixture), which Eq. (9) tests.
        promoted: whether a mixture became the teacher.
        model: ĥ_T, a fitted copy of the learner or, until one is accepted, a constant function.
        kept: the model after each number of labels in `keep` that the run reached.
        teacher: the last teacher, as a function from rows to scores.
    """

    rows: Ints
    p: Floats
    queried: Bools
    rise: Floats
    largest_term: Floats
    backtracked: Bools
    gain: Floats
    promoted: Bools
    model: Any
    kept: dict[int, Any]
    teacher: Hypothesis

    def __repr__(self) -> str:
        return (
            f"BlackBoxTrace({len(self.p):,} rounds, {self.queried.sum():,} labels, "
            f"{self.backtracked.sum():,} backtracks, {self.promoted.sum():,} teacher updates)"
        )


class Pupil:
    """The learner's hypothesis ĥ_t, as a function from rows to scores. It starts as 0."""

    def __init__(self, learner: Any, classes: Classes) -> None:
        self._start, self._classes, self._keyword = learner, classes, _weight_keyword(learner)
        self.model: Any = partial(_constant, 0.0)

    def __call__(self, X: Any) -> Floats:
        return _scores(self.model, X, self._classes)

    def refitted(self, X: Any, signs: Ints, weights: Floats) -> Self:
        """A new pupil, fitted onward from this one; a constant if there is only one class."""
        new = copy(self)
        if signs.min() == signs.max():
            new.model = partial(_constant, float(signs[0]))
        else:
            new.model = new._start = deepcopy(self._start)
            labels = np.asarray(self._classes)[(signs > 0).astype(int)]
            new.model.fit(X, labels, **{self._keyword: weights / weights.mean()})
        return new


class Guide:
    """The teacher: a mixture of models, with its scores on the stream and on the pool."""

    def __init__(self, model: Any, classes: Classes, X: Any, pool: Any) -> None:
        if count_rows(pool) == 0:
            raise ValueError("pool is empty: Eq. (1) needs at least one row")
        self._parts = [(1.0, model)]
        self.on_stream, self.on_pool = _scores(model, X, classes), _scores(model, pool, classes)

    def __call__(self, X: Any) -> Floats:
        return np.sum([share * scorer(model)(X) for share, model in self._parts], axis=0)

    def mixed(self, share: float, pupil: Pupil, X: Any, pool: Any) -> Self:
        """The next teacher, by Eq. (13) with λ = `share`."""
        new = copy(self)
        new._parts = [(share * old, h) for old, h in self._parts] + [(1 - share, pupil.model)]
        new.on_stream = share * self.on_stream + (1 - share) * pupil(X)
        new.on_pool = share * self.on_pool + (1 - share) * pupil(pool)
        return new


def _constant(score: float, X: Any) -> Floats:
    return np.full(count_rows(X), score)


def _scores(model: Any, X: Any, classes: Classes) -> Floats:
    name, function = type(model).__name__, scorer(model)
    if (own := tuple(np.asarray(getattr(model, "classes_", classes)).tolist())) != classes:
        raise ValueError(f"y has the labels {classes}, but {name} has {own}")
    scores = finite(function(X), f"the output of {name}", 1)
    if len(scores) != count_rows(X):
        raise ValueError(f"{name} gave {len(scores)} scores for {count_rows(X)} rows")
    return scores


def _weight_keyword(learner: Any) -> str:
    """The name under which the learner's `fit` takes weights."""
    if hasattr(learner, "named_steps"):
        name, last = learner.steps[-1]
        return f"{name}__{_weight_keyword(last)}"
    taken = signature(learner.fit).parameters.values() if hasattr(learner, "fit") else ()
    if not any(one.name == "sample_weight" or one.kind is one.VAR_KEYWORD for one in taken):
        raise TypeError(f"learner must have fit(X, y, sample_weight); {learner!r} has not")
    return "sample_weight"
