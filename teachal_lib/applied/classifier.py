"""A scikit-learn classifier that chooses which labels to read."""

import itertools
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import Interval
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from teachal_lib.pruning import Betting, Hyperplanes, Oracle, ZeroOne, excess_bound, simulate

PILOT = 16  # labels taken before there is a model to choose them
POOL = 1000  # at most this many rows are set aside, to scale features and size the band
LEAST_RATE = 1 / 30  # the band holds at least this share of the rows
SHIFTS = np.array([0, 8, -8, 4, -4, 2, -2, 1, -1]) / 8  # pruning the wider ones narrows the band
TRUST = 0.3  # each mistake multiplies a blend's weight by exp(-TRUST)
PLAUSIBLE = 0.2  # a blend is a candidate if it has this share of the largest weight


def default_models(labels: int, seed: int = 0) -> list[Any]:
    """A linear model, a kernel model and a forest, which tend to err on different rows."""
    kernel = Nystroem(n_components=min(labels, 200), random_state=seed)
    return [
        LogisticRegression(max_iter=1000),
        make_pipeline(kernel, LogisticRegression(alpha=1 / 30, max_iter=1000)),
        ExtraTreesClassifier(40, max_features=0.6, random_state=seed),
    ]


def fitted(model: Any, X: np.ndarray, signs: np.ndarray) -> Any:
    """A fitted copy of `model`, or a constant if the labels so far show one class only."""
    return (clone(model) if len(set(signs)) == 2 else DummyClassifier()).fit(X, signs)


def opinions(models: Sequence[Any], X: np.ndarray) -> np.ndarray:
    """Each model's P(+1) − P(−1), a column each. A blend of models is a hyperplane in these."""
    return np.column_stack([model.predict_proba(X) @ model.classes_ for model in models])


@dataclass(frozen=True)
class Blend:
    """A weighted vote of fitted models, and what had been used up when it was chosen."""

    models: list[Any]
    weights: np.ndarray  # one for each model, then the bias
    labels: int
    rows: int

    def __call__(self, X: np.ndarray) -> np.ndarray:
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
        estimators: classifiers with ``predict_proba``, at most six; by default `default_models`.
            They are given standardised features. With only one, this is uncertainty sampling.
        budget: the most labels to read, the pilot's included. None sets no limit. Easy data
            may leave some unspent.
        delta: the probability δ that the guarantee fails.
        refit: predict with models refitted to all labels, which is usually more accurate. If
            false, predict with the last stage's leader, for which the guarantee holds.
        shuffle: shuffle the rows first. Turn it off only if their order is already random.
        random_state: fixes the shuffle and the default models.

    Attributes:
        queried_: the rows of X whose labels were read, in order. Other labels serve only to
            name the two classes.
        stages_: a `Stage` for each run of the betting rule.
        blends_: the refitted `Blend` after the pilot and after each stage.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "estimators": [list, tuple, None],
        "budget": [Interval(Integral, 2, None, closed="left"), None],
        "delta": [Interval(Real, 0, 1, closed="neither")],
        "refit": ["boolean"],
        "shuffle": ["boolean"],
        "random_state": ["random_state"],
    }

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
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from the rows of `X`, reading only some entries of `y`."""
        X, y = self._checked(X, y)
        rng = check_random_state(self.random_state)
        order = rng.permutation(len(X)) if self.shuffle else np.arange(len(X))
        seed, budget = rng.randint(2**31 - 1), min(self.budget or len(X), len(X))
        oracle = Oracle(y[order], classes=(0, 1))

        signs: list[int] = []
        while len(signs) < budget and (len(signs) < PILOT or len(set(signs)) < 2):
            signs.append(oracle.label(len(signs)))
        if len(set(signs)) < 2:
            warnings.warn(f"all {budget} labels were of one class: raise budget", stacklevel=2)
        asked, start = list(range(len(signs))), max(len(signs), min(len(X) // 10, POOL))
        self.scaler_ = StandardScaler().fit(X[order[:start]])
        X, y = self.scaler_.transform(X[order]), y[order]
        pool = X[:start]

        count = len(self.estimators or default_models(PILOT))
        quarters = [w for w in itertools.product(range(5), repeat=count) if sum(w) == 4]
        blends = Hyperplanes(np.pad(np.array(quarters) / 4, [(0, 0), (0, 1)]))
        mistakes = np.zeros(len(blends))
        self.stages_: list[Stage] = []
        self.blends_: list[Blend] = []
        while True:
            unfitted = self.estimators or default_models(len(asked), seed)
            models = [fitted(model, X[asked], np.array(signs)) for model in unfitted]
            trust = softmax(-TRUST * mistakes)
            mean = Blend(models, trust @ blends.W, len(asked), start)
            self.blends_.append(mean)
            if len(asked) == budget or start == len(X):
                break

            rate = 1.2 * (budget - len(asked)) / (len(X) - start) if self.budget else 0
            rate = min(max(rate, LEAST_RATE), 1)
            # Just past a row's own value, or on discrete data rounding would decide that row.
            shift = np.eye(count + 1)[-1] * (np.quantile(np.abs(mean(pool)), rate) + 1e-9)
            plausible = blends.W[trust >= PLAUSIBLE * trust.max()]
            H = Hyperplanes([*(mean.weights + step * shift for step in SHIFTS), *plausible])
            quota = _next_goal(len(asked), budget) - len(asked)
            rows = slice(start, start + round(3 * quota / rate))
            Z, k = opinions(models, X[rows]), len(self.blends_)
            rule = Betting(delta=self.delta / (k * (k + 1)))  # these sum to less than δ
            stream = Oracle(y[rows], classes=(0, 1))
            trace = simulate(rule, H, Z, stream, loss=ZeroOne(), budget=quota)

            new = np.flatnonzero(trace.queried)
            mistakes += trace.loss(blends.scores(Z)[new], trace.signs[new, None]).sum(axis=0)
            asked += (start + new).tolist()
            signs += trace.signs[new].tolist()
            start += len(trace.p)
            leader = Blend(models, H.W[trace.best], len(asked), start)
            self.stages_.append(Stage(H, leader, excess_bound(trace, Z)))

        if not self.refit and not self.stages_:
            raise ValueError(f"refit=False needs a stage, but the pilot took all {budget} labels")
        self.queried_ = order[asked]
        return self

    def _checked(self, X: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
        self._validate_params()
        if self.estimators is not None and not (
            1 <= len(self.estimators) <= 6
            and all(hasattr(model, "predict_proba") for model in self.estimators)
        ):
            raise ValueError(
                f"estimators must be 1 to 6 classifiers with predict_proba; got {self.estimators}"
            )
        X, y = validate_data(self, X, y, dtype=float)
        check_classification_targets(y)
        self.classes_, y = np.unique(y, return_inverse=True)
        if (found := len(self.classes_)) != 2:
            raise ValueError(
                f"Only binary classification is supported. y has {found} class{'es' * (found > 1)}."
            )
        return X, y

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

    def _scaled(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self.scaler_.transform(validate_data(self, X, dtype=float, reset=False))


def _next_goal(labels: int, budget: int) -> int:
    """The next of 16·√2ᵏ, or the budget if that would leave too little for another stage."""
    goals = (round(PILOT * 2 ** (k / 2)) for k in itertools.count())
    goal = next(goal for goal in goals if goal > labels)
    return budget if budget < 1.2 * goal else goal
