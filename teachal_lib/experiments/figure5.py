"""Figure 5: a network learns two digits under BTAL⁺, three baselines and four controls.

Within a repeat every method has the same split, the same first weights and the same number of
training steps for each label.
"""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from scipy.special import entr, expit

from teachal_lib import data
from teachal_lib.experiments.cnn import CNN
from teachal_lib.experiments.findings import Gap
from teachal_lib.experiments.store import Arrays, Experiment
from teachal_lib.pruning import BlackBoxTrace, Oracle, btal_plus, radius


def variation_ratio(votes: np.ndarray) -> np.ndarray:
    """MVR: for each row of scores, the share that dissents from the majority."""
    share = (votes > 0).mean(axis=1)
    return np.minimum(share, 1 - share)


def entropy(votes: np.ndarray) -> np.ndarray:
    """ME: for each row of scores, the entropy of their mean predicted probability."""
    p = expit(votes.astype(float)).mean(axis=1)
    return entr(p) + entr(1 - p)


BASELINES = {"Random": None, "MVR": variation_ratio, "ME": entropy}


def baseline(
    name: str, net: CNN, X: np.ndarray, oracle: Oracle, keep: list[int], *, sample: int,
    votes: int, seed: Any,
) -> dict[int, CNN]:  # fmt: skip
    """Label, one at a time, the most doubtful of `sample` random rows; for Random, the next row.

    Returns the network after each number of labels in `keep`.
    """
    rng, doubt, net = np.random.default_rng(seed), BASELINES[name], deepcopy(net)
    unlabelled, labels, kept = list(range(len(X))), dict[int, int](), {}
    while len(labels) < max(keep):
        row = unlabelled[0]
        if doubt and len(set(labels.values())) == 2:
            rows = rng.choice(unlabelled, min(sample, len(unlabelled)), replace=False)
            row = rows[doubt(net.votes(X[rows], votes)).argmax()]
        unlabelled.remove(row)
        labels[row] = oracle.label(row)
        if len(set(labels.values())) == 2:  # as in BTAL⁺, training waits for both classes
            net.fit(X[list(labels)], np.array(list(labels.values())))
        if len(labels) in keep:
            kept[len(labels)] = deepcopy(net)
    return kept


class Unweighted(CNN):
    """A network that ignores the importance weights of step 7."""

    def fit(self, X: np.ndarray, y: np.ndarray, sample_weight: np.ndarray | None = None) -> Self:
        return super().fit(X, y)


@dataclass
class Continued:
    """A network that goes on training on its earlier rows, with weight 1, beside the new ones."""

    net: CNN
    X: np.ndarray
    y: np.ndarray

    def fit(self, X: np.ndarray, y: np.ndarray, sample_weight: np.ndarray) -> None:
        weights = np.r_[np.ones(len(self.y)), sample_weight]
        self.net.fit(np.r_[self.X, X], np.r_[self.y, y], weights)

    def __call__(self, X: np.ndarray) -> np.ndarray:
        return self.net(X)


def run(
    case: str, seed: int, *, dataset: str, checkpoints: list[int], steps: int, teacher_steps: int,
    teacher_labels: int, sample: int, narrow: int, votes: int, size: int, delta: float,
    scale: float,
) -> dict[str, Any]:  # fmt: skip
    """One repeat of a baseline, of "Taught" (BTAL⁺ as in the paper), or of a control.

    "Taught" also runs BTAL⁺ without weights, and trains a pupil on the teacher's predictions.
    Under "Paid" the teacher is Random's network after `teacher_labels` labels, which count.
    "Narrow" is ME choosing among only `narrow` rows for each label.
    """
    X, y, X_test, y_test, pool = data.split(data.load(dataset), seed=seed, pca=False)
    if not 0 < min(checkpoints) <= max(checkpoints) <= len(y):
        raise ValueError(f"checkpoints must lie between 1 and {len(y)}; got {checkpoints}")
    if case == "Narrow":
        case, sample = "ME", narrow
    X, X_test = X.astype(np.float32), X_test.astype(np.float32)
    weights_seed, teacher_seed, query_seed = np.random.SeedSequence(seed).spawn(3)
    net = CNN(X.shape[1], steps=steps, seed=weights_seed)
    options: dict[str, Any] = {"sample": sample, "votes": votes, "seed": query_seed}

    def accuracy(model: Any) -> float:
        return float(np.mean((model(X_test) > 0) == (y_test > 0)))

    if case in BASELINES:
        kept = baseline(case, net, X, Oracle(y), checkpoints, **options)
        return {"accuracy": [accuracy(kept[n]) for n in checkpoints]}

    def curve(trace: BlackBoxTrace, keep: list[int]) -> list[float]:
        # If the stream ends before the budget does, the last model stands for the later points.
        return [accuracy(trace.kept.get(n, trace.model)) for n in keep]

    paid = teacher_labels if case == "Paid" else 0
    keep = [n - paid for n in checkpoints if n > paid]
    teach = partial(
        btal_plus, X=X[paid:], y=y[paid:], pool=pool, budget=max(checkpoints) - paid, keep=keep,
        size=size, delta=delta, scale=scale, shuffle=False, seed=query_seed,
    )  # fmt: skip
    if case == "Paid":
        teacher = baseline("Random", net, X, Oracle(y), [paid], **options)[paid]
        trace, result = teach(Continued(teacher, X[:paid], y[:paid]), teacher), {}
    else:
        teacher = CNN(X.shape[1], steps=teacher_steps, seed=teacher_seed).fit(X, y)
        pupil = CNN(X.shape[1], steps=steps * max(checkpoints), seed=weights_seed)
        unweighted = Unweighted(X.shape[1], steps=steps, seed=weights_seed)
        trace = teach(net, teacher)
        result = {
            "pupil": accuracy(pupil.fit(X, np.where(teacher(X) > 0, 1, -1))),
            "unweighted": curve(teach(unweighted, teacher), keep),
        }
    return {
        "accuracy": curve(trace, keep),
        "teacher": accuracy(teacher),
        "teacher_labels": paid or len(y),
        **result,
        **safeguards(trace, size, delta),
    }


def safeguards(trace: BlackBoxTrace, size: int, delta: float) -> dict[str, Any]:
    """How often backtracking and the teacher update fired, and how near they came."""
    radii = radius(np.arange(1, len(trace.p) + 1), size, delta)
    return {
        "labels": trace.queried.sum(),
        "rounds": len(trace.p),
        "tests": np.isfinite(trace.rise).sum(),  # of Eq. (12)
        "backtracks": trace.backtracked.sum(),
        "promotions": trace.promoted.sum(),
        "rise": np.nanmax(trace.rise[1:] / radii[:-1], initial=0),  # in units of Δ_{t−1}
        "gain": np.nanmax(trace.gain / radii, initial=0),  # in units of Δ_t
        "unbounded": np.sum(trace.largest_term > 1),  # tests with a term above 1
        "largest_term": np.nanmax(trace.largest_term, initial=0),
    }


def leads(accuracy: np.ndarray, cases: Mapping[str, Arrays], at: Any) -> dict[str, Gap]:
    """The lead of `accuracy` on each baseline, in points, averaged over the checkpoints `at`."""
    return {
        name: Gap.of(100 * (accuracy[:, at] - cases[name]["accuracy"][:, at]).mean(axis=1))
        for name in BASELINES
    }


def points(gap: Gap) -> str:
    """A lead in percentage points, with its sign and its margin."""
    return f"{gap.mean:+.2f} ± {gap.margin:.2f}".replace("-", "−")


def verdict(cases: Mapping[str, Arrays]) -> str:
    """Does BTAL⁺ beat every baseline over the whole curve, or at least over its first half?"""
    accuracy = cases["Taught"]["accuracy"]
    repeats, n = accuracy.shape
    if repeats < 2:
        return "untestable"

    def wins(at: range) -> bool:
        return all(gap.clear for gap in leads(accuracy, cases, at).values())

    trails = any(g.mean < -g.margin for i in range(n) for g in leads(accuracy, cases, [i]).values())
    if wins(range(n)) and not trails:
        return "supported"
    return "supported-with-changes" if wins(range((n + 1) // 2)) else "not-reproduced"


EXPERIMENT = Experiment(
    "figure5",
    run,
    cases={"Taught": 10, "MVR": 3.6, "ME": 3.6, "Paid": 2.4, "Narrow": 2.1, "Random": 1.8},
    seeds=range(20),
    settings={
        "dataset": "mnist35",
        "checkpoints": [25, 50, 75, 100, 125, 150, 175, 200],
        "steps": 2,
        "teacher_steps": 750,  # about three passes over the training rows
        "teacher_labels": 100,
        "sample": 256,
        "narrow": 18,  # about as many rows as BTAL⁺ sees for each label
        "votes": 10,
        "size": 10_000,
        "delta": 0.1,
        "scale": 1.0,
    },
    datasets=["mnist35"],
    packages=["jax", "optax"],
    tolerance=0.01,  # of accuracy: single-precision training rounds differently on each processor
)
