"""Figure 5: a network learns two digits under BTAL⁺, three baselines and four controls.

Within a repeat every method has the same split, the same first weights and the same rule for
training. The paper gives no such rule, and its step 7 minimises the loss on the labelled rows. So
after each label the network trains until it gives every labelled row's label a probability of
0.9, or for 50 steps. The rule looks at no test row and at no other method.
"""

import math
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy.special import entr, expit

from teachal_lib import data
from teachal_lib.experiments.cnn import CNN
from teachal_lib.experiments.store import Experiment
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

    @property
    def taken(self) -> int:
        return self.net.taken


def cropped(X: np.ndarray, border: int) -> np.ndarray:
    """Square images, one a row, without `border` pixels on each side."""
    side = math.isqrt(X.shape[1])
    inner = slice(border, side - border)
    return X.reshape(-1, side, side)[:, inner, inner].reshape(len(X), -1).astype(np.float32)


def run(
    case: str, seed: int, *, dataset: str, checkpoints: list[int], steps: int, fitted: float | None,
    teacher_steps: int, teacher_labels: int, passes: int, sample: int, narrow: int, votes: int,
    border: int, size: int, delta: float, scale: float,
) -> dict[str, Any]:  # fmt: skip
    """One repeat of a baseline, of "Taught" (BTAL⁺ as in the paper), or of a control.

    "Unweighted" is BTAL⁺ without weights, and "Pupil" trains on the teacher's predictions. Under
    "Paid" the teacher is Random's network after `teacher_labels` labels, which count. "Narrow" is
    ME choosing among only `narrow` rows for each label.
    """
    X, y, X_test, y_test, pool = data.split(data.load(dataset), seed=seed, pca=False)
    if not 0 < min(checkpoints) <= (budget := max(checkpoints)) <= len(y):
        raise ValueError(f"checkpoints must lie between 1 and {len(y)}; got {checkpoints}")
    if case == "Narrow":
        case, sample = "ME", narrow
    X, X_test, pool = (cropped(rows, border) for rows in (X, X_test, pool))
    weights_seed, teacher_seed, query_seed = np.random.SeedSequence(seed).spawn(3)
    kind = Unweighted if case == "Unweighted" else CNN
    net = kind(X.shape[1], steps=steps, fitted=fitted, seed=weights_seed)
    options: dict[str, Any] = {"sample": sample, "votes": votes, "seed": query_seed}

    def accuracy(model: Any) -> float:
        return float(np.mean((model(X_test) > 0) == (y_test > 0)))

    if case in BASELINES:
        kept = baseline(case, net, X, Oracle(y), checkpoints, **options)
        return {"accuracy": [accuracy(kept[n]) for n in checkpoints], "steps": kept[budget].taken}

    learner: Any = net
    if paid := teacher_labels if case == "Paid" else 0:
        teacher = baseline("Random", net, X, Oracle(y), [paid], **options)[paid]
        learner = Continued(teacher, X[:paid], y[:paid])
    else:
        teacher = CNN(X.shape[1], steps=teacher_steps, seed=teacher_seed).fit(X, y)
    if case == "Pupil":
        pupil = CNN(X.shape[1], steps=teacher_steps, seed=weights_seed)
        return {"accuracy": accuracy(pupil.fit(X, np.where(teacher(X) > 0, 1, -1)))}

    # A good learner seldom asks, so one pass over the rows may not spend the budget.
    stream, keep = np.tile(np.arange(paid, len(y)), passes), [n - paid for n in checkpoints]
    trace = btal_plus(
        learner, teacher, X[stream], y[stream], pool=pool, budget=budget - paid, keep=keep,
        size=size, delta=delta, scale=scale, seed=query_seed, shuffle=False,
    )  # fmt: skip
    return {
        # If the stream still ends first, the last model stands for the later points.
        "accuracy": [accuracy(trace.kept.get(n, trace.model)) for n in keep if n > 0],
        "steps": getattr(trace.model, "taken", 0),
        "teacher": accuracy(teacher),
        "teacher_labels": paid or len(y),
        **safeguards(trace, size, delta),
    }


def on_schedule(case: str, seed: int, **settings: Any) -> dict[str, Any]:
    """The four curves of the figure when every label is followed by `case` steps, fitted or not."""
    settings |= {"steps": int(case), "fitted": None}
    return {name: run(name, seed, **settings)["accuracy"] for name in ("Taught", *BASELINES)}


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


EXPERIMENT = Experiment(
    "figure5",
    run,
    cases={
        "Taught": 12,
        "Unweighted": 9,
        "MVR": 7,
        "ME": 7,
        "Paid": 6,
        "Narrow": 5,
        "Random": 4,
        "Pupil": 3,
    },
    seeds=range(20),
    settings={
        "dataset": "mnist35",
        "border": 4,  # MNIST draws each digit in 20 × 20 pixels, and pads it to 28 × 28
        "checkpoints": [25, 50, 75, 100, 125, 150, 175, 200],
        "steps": 50,
        "fitted": 0.9,
        "teacher_steps": 1500,  # about three passes over the training rows
        "teacher_labels": 100,
        "passes": 3,
        "sample": 256,
        "narrow": 60,  # about as many rows as BTAL⁺ sees for each label
        "votes": 10,
        "size": 10_000,
        "delta": 0.1,
        "scale": 1.0,
    },
    datasets=["mnist35"],
    packages=["jax", "optax"],
    tolerance=0.01,  # of accuracy: single-precision training rounds differently on each processor
)
SCHEDULES = replace(
    EXPERIMENT,
    name="figure5_schedules",
    run=on_schedule,
    cases={"2": 9, "10": 16, "30": 33},
    seeds=range(8),
)
