"""A scikit-learn classifier that chooses which labels to read."""

import itertools
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.sparse import issparse
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MaxAbsScaler, StandardScaler
from sklearn.utils import check_random_state, check_scalar, indexable
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from teachal_lib.checks import check_count, check_delta
from teachal_lib.pruning import Betting, Hyperplanes, Oracle, ZeroOne, excess_bound, simulate
from teachal_lib.pruning.arrays import take_rows

PILOT = 16  # labels taken before there is a model to choose them
POOL = 1000  # at most this many rows are set aside, to scale features and size the band
LEAST_RATE = 1 / 30  # the band holds at least this share of the rows
SHIFTS = np.array([0, 8, -8, 4, -4, 2, -2, 1, -1]) / 8  # pruning the wider ones narrows the band
TRUST = 0.3  # each mistake multiplies a blend's weight by exp(-TRUST)
PLAUSIBLE = 0.2  # a blend is a candidate if it has this share of the largest weight
COPIES = (1, 5, 25)  # how often each row is repeated for a model that needs more rows
FEW = 2000  # with more labels than this, no row is repeated


def default_models(labels: int, seed: int = 0) -> list[Any]:
    """A linear model, a kernel model and a forest, which tend to err on different rows."""
    kernel = Nystroem(n_components=min(labels, 200), random_state=seed)
    return [
        LogisticRegression(max_iter=1000),
        make_pipeline(kernel, LogisticRegression(alpha=1 / 30, max_iter=1000)),
        ExtraTreesClassifier(40, max_features=0.6, random_state=seed),
    ]


def fitted(model: Any, X: Any, signs: np.ndarray, classes: Any = (-1, 1), seed: int = 0) -> Any:
    """A fitted copy of `model`, or a constant if the labels so far show one class only.

    The copy gets `seed` wherever it has none, and the labels by their names in `classes`. If it
    refuses, it gets them as 0 and 1, which XGBoost needs. If it refuses again, it gets each row
    several times, which a model that cross-validates or counts neighbours needs.
    """
    if len(set(signs)) < 2:
        return _constant(signs)
    seeds = {
        name: seed
        for name, value in model.get_params().items()
        if name.split("__")[-1] == "random_state" and value is None
    }
    codes, refusals = (signs > 0).astype(int), []
    spellings = (np.asarray(classes)[codes], codes)
    for copies, y in itertools.product(COPIES if len(signs) <= FEW else [1], spellings):
        rows = np.tile(np.arange(len(y)), copies)
        try:
            copy = clone(model).set_params(**seeds).fit(take_rows(X, rows), y[rows])
            copy.predict_proba(take_rows(X, rows[:1]))  # some refuse only here
        except ValueError as error:
            refusals.append(error)
        else:
            return copy
    refusals[0].add_note(f"{type(model).__name__} could not be fitted to {len(signs)} labels.")
    raise refusals[0]


def _constant(signs: np.ndarray) -> DummyClassifier:
    """A model that always gives the commoner of `signs`."""
    commoner = 1 if signs.sum() > 0 else -1
    return DummyClassifier(strategy="constant", constant=commoner).fit([[0], [0]], [-1, 1])


def opinions(models: Sequence[Any], X: Any) -> np.ndarray:
    """Each model's P(+1) − P(−1), a column each. A blend of models is a hyperplane in these."""
    return np.column_stack([model.predict_proba(X) @ [-1.0, 1.0] for model in models])


@dataclass(frozen=True)
class Blend:
    """A weighted vote of fitted models, and what had been used up when it was chosen."""

    models: list[Any]
    weights: np.ndarray  # one for each model, then the bias
    labels: int
    rows: int

    def __call__(self, X: Any) -> np.ndarray:
        return opinions(self.models, X) @ self.weights[:-1] + self.weights[-1]


@dataclass(frozen=True)
class Stage:
    """One run of the betting rule, over blends fixed before any of its rows was seen."""

    candidates: Hyperplanes  # over the opinions of leader.models
    leader: Blend
    excess: float  # bounds the leader's error minus that of the best candidate


class ActiveClassifier(ClassifierMixin, BaseEstimator):
    """Pass once over the rows, and read a label only where plausible models disagree.

    After a pilot of 16 labels it works in stages. Each fits the models to all labels so far,
    makes a class of their blends, and runs `Betting` over fresh rows until the labels have grown
    by a factor √2. The class holds the blends that have erred least, their weighted mean, and
    that mean shifted both ways within a band, sized to spread the budget over the stream.

    If the rows are independent draws then, with probability 1 − δ and in every stage at once, the
    best candidate of the stage survives and the stage's leader is within its `excess` of it.
    Nothing compares a stage with other models, and nothing covers the final refit.

    Args:
        estimators: classifiers with ``predict_proba``, at most six. They get X as it is given,
            and your class labels. With only one, this is uncertainty sampling. By default,
            `default_models` on scaled features.
        budget: the most labels to read, the pilot's included. Easy data may leave some unspent.
            With None, or enough for every row, the labels that the stages skipped are read last.
        delta: the probability δ that the guarantee fails.
        refit: predict with models refitted to all labels, which is usually more accurate. If
            false, predict with the last stage's leader, for which the guarantee holds.
        shuffle: shuffle the rows first. Turn it off only if their order is already random.
        random_state: fixes the shuffle, and seeds each model that has no seed of its own.

    Attributes:
        queried_: the rows of X whose labels were read, in order. Other labels serve only to
            name the two classes.
        stages_: a `Stage` for each run of the betting rule.
        blends_: the refitted `Blend` after the pilot and after each stage.
        scaler_: turns X into what the blends take. With your own models it changes nothing.
    """

    def __init__(
        self,
        estimators: Sequence[Any] | None = None,
        *,
        budget: int | None = None,
        delta: float = 0.1,
        refit: bool = True,
        shuffle: bool = True,
        random_state: Any = 0,
    ) -> None:
        self.estimators = estimators
        self.budget = budget
        self.delta = delta
        self.refit = refit
        self.shuffle = shuffle
        self.random_state = random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.sparse = True
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from the rows of `X`, reading only some entries of `y`."""
        self._check_options()
        X, y = self._rows(X, reset=True), self._codes(y)
        check_consistent_length(X, y)
        n, rng = len(y), check_random_state(self.random_state)
        order = rng.permutation(n) if self.shuffle else np.arange(n)
        seed, budget = rng.randint(2**31 - 1), min(self.budget or n, n)
        oracle = Oracle(y[order], classes=(0, 1))

        signs: list[int] = []
        while len(signs) < budget and (len(signs) < PILOT or len(set(signs)) < 2):
            signs.append(oracle.label(len(signs)))
        if len(set(signs)) < 2:
            warnings.warn(f"all {budget} labels were of one class: raise budget", stacklevel=2)
        asked, start = list(range(len(signs))), max(len(signs), min(n // 10, POOL))
        scaler = MaxAbsScaler() if issparse(X) else StandardScaler()
        self.scaler_ = FunctionTransformer() if self.estimators else scaler
        X, y = take_rows(X, order), y[order]
        self.scaler_.fit(take_rows(X, np.arange(start)))
        X = self.scaler_.transform(X)
        pool = take_rows(X, np.arange(start))

        count = len(self.estimators or default_models(PILOT))
        quarters = [w for w in itertools.product(range(5), repeat=count) if sum(w) == 4]
        blends = Hyperplanes(np.pad(np.array(quarters) / 4, [(0, 0), (0, 1)]))
        mistakes = np.zeros(len(blends))
        self.stages_: list[Stage] = []
        self.blends_: list[Blend] = []
        while True:
            if start == n == budget:
                skipped = np.setdiff1d(np.arange(n), asked).tolist()
                asked, signs = asked + skipped, signs + [oracle.label(i) for i in skipped]
            last = len(asked) == budget or start == n
            models = self._models(take_rows(X, np.array(asked)), np.array(signs), seed, last)
            trust = softmax(-TRUST * mistakes)
            mean = Blend(models, trust @ blends.W, len(asked), start)
            self.blends_.append(mean)
            if last:
                break

            rate = min(max(1.2 * (budget - len(asked)) / (n - start), LEAST_RATE), 1)
            # Just past a row's own value, or on discrete data rounding would decide that row.
            shift = np.eye(count + 1)[-1] * (np.quantile(np.abs(mean(pool)), rate) + 1e-9)
            plausible = blends.W[trust >= PLAUSIBLE * trust.max()]
            H = Hyperplanes([*(mean.weights + step * shift for step in SHIFTS), *plausible])
            quota = _next_goal(len(asked), budget) - len(asked)
            rows = np.arange(start, min(start + round(3 * quota / rate), n))
            Z, k = opinions(models, take_rows(X, rows)), len(self.blends_)
            rule = Betting(delta=self.delta / (k * (k + 1)))  # these sum to less than δ
            stream = Oracle(y[rows], classes=(0, 1))
            trace = simulate(rule, H, Z, stream, shuffle=False, loss=ZeroOne(), budget=quota)

            new = np.flatnonzero(trace.queried)
            mistakes += trace.loss(blends.scores(Z)[new], trace.signs[new, None]).sum(axis=0)
            asked += (start + new).tolist()
            signs += trace.signs[new].tolist()
            start += len(trace.p)
            leader = Blend(models, H.W[trace.best], len(asked), start)
            self.stages_.append(Stage(H, leader, excess_bound(trace)))

        if not self.refit and not self.stages_:
            raise ValueError(f"refit=False needs a stage, but the pilot took all {budget} labels")
        self.queried_ = order[asked]
        return self

    def _models(self, X: Any, signs: np.ndarray, seed: int, last: bool) -> list[Any]:
        """Fit each model. One that needs more labels sits the stage out, unless it is the last."""
        models = []
        for model in self.estimators or default_models(len(signs), seed):
            try:
                models.append(fitted(model, X, signs, self.classes_, seed))
            except ValueError:
                if last:
                    raise
                models.append(_constant(signs))
        return models

    def _check_options(self) -> None:
        if self.budget is not None:
            check_count(self.budget, "budget", 2)
        check_delta(self.delta)
        for name in ("refit", "shuffle"):
            check_scalar(getattr(self, name), name, (bool, np.bool_))
        if self.estimators is not None and not (
            isinstance(self.estimators, list | tuple)
            and 1 <= len(self.estimators) <= 6
            # A stack shows predict_proba on its class alone, until it is fitted.
            and all(
                hasattr(m, "predict_proba") or "predict_proba" in dir(type(m))
                for m in self.estimators
            )
        ):
            raise ValueError(
                f"estimators must list 1 to 6 classifiers with predict_proba; got {self.estimators}"
            )

    def _rows(self, X: Any, reset: bool) -> Any:
        """Numbers for the default models. A user's models judge X for themselves."""
        if self.estimators:
            return validate_data(self, *indexable(X), reset=reset, skip_check_array=True)
        return validate_data(
            self, X, reset=reset, dtype=float, accept_sparse="csr", accept_large_sparse=False
        )

    def _codes(self, y: Any) -> np.ndarray:
        """Set `classes_`, and return each label's place in it."""
        y = column_or_1d(y, warn=True)
        check_classification_targets(y)
        self.classes_, y = np.unique(y, return_inverse=True)
        if (found := len(self.classes_)) != 2:
            raise ValueError(
                f"Only binary classification is supported. y has {found} class{'es' * (found > 1)}."
            )
        return y

    def decision_function(self, X: Any) -> np.ndarray:
        """The vote on each row: above 0 for ``classes_[1]``. It is not a calibrated chance."""
        X = self._scaled(X)
        return (self.blends_[-1] if self.refit else self.stages_[-1].leader)(X)

    def predict(self, X: Any) -> np.ndarray:
        """The class of each row."""
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]

    def staged_predict(self, X: Any) -> Iterator[np.ndarray]:
        """The predictions of each of `blends_` in turn, for a learning curve."""
        X = self._scaled(X)
        for blend in self.blends_:
            yield self.classes_[(blend(X) > 0).astype(int)]

    def _scaled(self, X: Any) -> Any:
        check_is_fitted(self)
        return self.scaler_.transform(self._rows(X, reset=False))


def _next_goal(labels: int, budget: int) -> int:
    """The next of 16·√2ᵏ, or the budget if that would leave too little for another stage."""
    goals = (round(PILOT * 2 ** (k / 2)) for k in itertools.count())
    goal = next(goal for goal in goals if goal > labels)
    return budget if budget < 1.2 * goal else goal
