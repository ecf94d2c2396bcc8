"""Paired repeats: within one, every method gets the same stream, coins and test rows."""

import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from tqdm import tqdm

from teachal_lib import pruning
from teachal_lib.applied.classifier import ActiveClassifier
from teachal_lib.applied.comparison.splits import copies, split
from teachal_lib.applied.tables import Table
from teachal_lib.experiments.parallel import as_finished

MAX_FEATURES = 2_000
SETTINGS = {
    "sample": 20_000,  # rows drawn from a longer table, afresh for each repeat
    "hyperplanes": 2_000,
    "components": 10,  # principal components that the hyperplanes see, as in the paper
    "model_components": MAX_FEATURES,  # the fitted models see every feature
    "teacher_labels": 100,
    "budget": 1_024,
}
FITTED = ["Logistic regression", "Uncertainty", "Staged"]
RULES = ["Passive", "IWAL", "IWAL-D", "BTAL", "Teacher-free", "Betting"]
YOURS = " (yours)"
type Steps = list[tuple[int, int, float]]  # rounds, labels and test error, in order of time


def groups(methods: Iterable[str]) -> dict[str, list[str]]:
    """The methods by the kind of model that they draw on. Each group starts with its baseline."""
    own = [method for method in dict.fromkeys(methods) if method.endswith(YOURS)]
    return {"Fitted models": FITTED, "Random hyperplanes": RULES + own}


def run_repeats(
    table: Table,
    repeats: int = 5,
    seed: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
    rules: Sequence[str | pruning.Rule] = (),
) -> pd.DataFrame:
    """Return learning curves, with the columns method, repeat, rounds, labels and error."""
    if not 2 <= repeats <= 1000:
        raise ValueError(f"--repeats must be from 2, for an interval, to 1000; got {repeats}")
    if seed < 0:
        raise ValueError(f"--seed must be 0 or more; got {seed}")
    if (width := pd.get_dummies(table.features.head(1)).shape[1]) > MAX_FEATURES:
        raise ValueError(
            f"the table has {width:,} features, counting each category as one, and the limit is "
            f"{MAX_FEATURES:,}. Leave out some text columns."
        )
    named, originals = _named(rules), copies(table)

    def draw(repeat: int) -> tuple[object, ...]:
        rng = np.random.default_rng([seed, repeat])
        rows, streamed = split(table.y, originals, SETTINGS["sample"], rng)
        return table.features.iloc[rows], table.y[rows], streamed, named, int(rng.integers(2**31))

    finished = as_finished(_repeat, map(draw, range(repeats)), jobs=jobs, scheduler=scheduler)
    done = dict(tqdm(finished, "Repeats", repeats, leave=False, disable=None))
    rows = [(m, r, *step) for r in range(repeats) for m, steps in done[r].items() for step in steps]
    return pd.DataFrame(rows, columns=["method", "repeat", "rounds", "labels", "error"])


def checkpoints(last: int) -> list[int]:
    """Powers of two from 16, and then `last`."""
    return [n for n in (16 << k for k in range(32)) if n < last] + [last]


def _named(own: Sequence[str | pruning.Rule]) -> dict[str, str | pruning.Rule]:
    """The book's rules and then the user's, under the names that the report gives them."""
    named: dict[str, str | pruning.Rule] = {name: name for name in RULES}
    for count, rule in enumerate(own, 1):
        name = type(rule).__name__
        if isinstance(rule, str):
            # A worker may run in another folder.
            file, _, name = rule.rpartition(":")
            rule = f"{Path(file).expanduser().resolve()}:{name}" if file else name
        elif not isinstance(rule, pruning.Rule):
            raise ValueError(f"each of rules must be a Rule or 'file.py:MyRule', got {rule!r}")
        elif hasattr(rule, "teacher") or hasattr(rule, "pool"):
            raise ValueError(
                f"{name} needs each repeat's teacher or pool: give it as 'file.py:{name}'"
            )
        named[(f"{name} {count}" if name + YOURS in named else name) + YOURS] = rule
    return named


def _repeat(
    features: pd.DataFrame,
    y: np.ndarray,
    streamed: int,
    rules: dict[str, str | pruning.Rule],
    seed: int,
) -> dict[str, Steps]:
    X = pd.get_dummies(features).to_numpy(float)
    X = X / np.maximum(np.abs(X).max(axis=0), np.finfo(float).tiny)  # so that squares stay finite
    # Units must decide nothing: not the principal directions, nor a tie by their rounding errors.
    X = np.round(StandardScaler().fit(X[:streamed]).transform(X) * 2**24) / 2**24
    rows = X[:streamed], y[:streamed], X[streamed:], y[streamed:]
    pruned = _hyperplanes(*rows, rules, seed)
    with warnings.catch_warnings(action="ignore"):  # few labels make for noisy solvers
        return _fitted_models(*rows, seed) | pruned


def _fitted_models(
    X: np.ndarray, y: np.ndarray, X_test: np.ndarray, y_test: np.ndarray, seed: int
) -> dict[str, Steps]:
    def passive(t: int) -> float:
        model = LogisticRegression(max_iter=1000) if np.ptp(y[:t]) else DummyClassifier()
        return 1 - model.fit(X[:t], y[:t]).score(X_test, y_test)

    curves = {"Logistic regression": [(t, t, passive(t)) for t in checkpoints(len(y))]}
    budget = min(SETTINGS["budget"], max(checkpoints(len(y) // 2 + 1)[:-1], default=16))
    for name, models in (("Uncertainty", [LogisticRegression(max_iter=1000)]), ("Staged", None)):
        learner = ActiveClassifier(models, budget=budget, shuffle=False, random_state=seed)
        predictions = learner.fit(X, y).staged_predict(X_test)
        curves[name] = [
            (blend.rows, blend.labels, np.mean(predicted != y_test))
            for blend, predicted in zip(learner.blends_, predictions, strict=True)
        ]
    return curves


def _hyperplanes(
    X: np.ndarray,
    y: np.ndarray,
    X_test: np.ndarray,
    y_test: np.ndarray,
    rules: dict[str, str | pruning.Rule],
    seed: int,
) -> dict[str, Steps]:
    wide = X.shape[1] > SETTINGS["components"]
    reduce = PCA(SETTINGS["components"], svd_solver="covariance_eigh") if wide else "passthrough"
    scale = make_pipeline(reduce, MinMaxScaler(clip=True)).fit(X)
    X, X_test = scale.transform(X), scale.transform(X_test)
    H = pruning.Hyperplanes.random(SETTINGS["hyperplanes"], X.shape[1], seed=seed)
    rng = np.random.default_rng([seed, 1])
    coins, pool = rng.random(len(y)), rng.choice(X, len(X) // 10, replace=False)

    def run(rule: pruning.Rule, start: int, stop: int | None = None) -> pruning.Trace:
        oracle = pruning.Oracle(y[start:stop], classes=(-1, 1))
        return pruning.simulate(rule, H, X[start:stop], oracle, coins=coins[start:stop])

    # The paper's teacher has seen every label. This one gets the first few rows, which its pupil
    # pays for.
    taught = min(SETTINGS["teacher_labels"], len(y) // 4)
    teacher = pruning.Teacher(H[run(pruning.Passive(), 0, taught).best], pool)
    curves, marks = {}, np.array(checkpoints(len(y)))
    for name, rule in rules.items():
        if isinstance(rule, str):
            rule = pruning.named_rule(rule, teacher=teacher, pool=pool)
        start = taught if getattr(rule, "teacher", None) is teacher else 0
        trace = run(rule, start)
        labels = start + trace.labels
        at_labels = np.searchsorted(labels, marks[(marks > start) & (marks <= labels[-1])])
        at = np.union1d(marks[marks > start] - start - 1, at_labels)
        scores = trace.hypotheses.take(trace.leader[at]).scores(X_test)
        errors = np.mean((scores > 0) != (y_test[:, None] > 0), axis=0)
        curves[name] = list(zip(start + at + 1, labels[at], errors, strict=True))
    return curves
