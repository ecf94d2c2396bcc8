"""Test error at equal labels: ActiveClassifier beside other libraries, on the same streams.

Needs the `peers` extra. ``python -m benchmarks.peers`` rewrites book/results/peers.npz, which
notebooks/beyond/peers.ipynb shows. For each method the file holds the test error and the labels
used, with the axes (seed, setting, budget). The page picks each peer's best setting.
With ``--ours`` it remakes the classifier's entries alone, and needs no extra.
"""

import argparse
import itertools
import re
import tempfile
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.ensemble import VotingClassifier
from sklearn.preprocessing import StandardScaler
lazy from river import active, linear_model, optim
lazy from skactiveml.classifier import SklearnClassifier
lazy from skactiveml.pool import UncertaintySampling
lazy from vowpalwabbit import Workspace

from teachal_lib import data
from teachal_lib.applied.classifier import PILOT, ActiveClassifier, default_models, fitted, opinions
from teachal_lib.experiments.parallel import as_finished
from teachal_lib.experiments.store import Experiment
from teachal_lib.files import book_root

Outcomes = list[tuple[float, int]]  # test error and labels used, at each budget
_VW_BIAS = 116060  # where Vowpal Wabbit keeps the constant's weight, with 18 bits


def stream(name: str, seed: int, rows: int, test_rows: int) -> data.Split:
    """The start of a shuffled training set, and test rows, with standardised features."""
    X, y, X_test, y_test, pool = data.split(data.load(name), seed=seed, pca=False)
    scale = StandardScaler().fit(X[:rows]).transform
    return data.Split(
        scale(X[:rows]), y[:rows], scale(X_test[:test_rows]), y_test[:test_rows], pool
    )


def error(scores: np.ndarray, rows: data.Split) -> float:
    return float(np.mean((scores > 0) != (rows.y_test > 0)))


def staged(rows: data.Split, budgets: Sequence[int], seed: int) -> Outcomes:
    learners = [
        ActiveClassifier(budget=budget, shuffle=False, random_state=seed).fit(*rows[:2])
        for budget in budgets
    ]
    return [(error(m.decision_function(rows.X_test), rows), len(m.queried_)) for m in learners]


def passive(rows: data.Split, budgets: Sequence[int], seed: int) -> list[Outcomes]:
    """The first labels, given to each of ActiveClassifier's models and to their equal vote."""
    outcomes = []
    for n in budgets:
        models = [fitted(m, rows.X_train[:n], rows.y_train[:n]) for m in default_models(n, seed)]
        votes = opinions(models, rows.X_test)
        outcomes.append([(error(scores, rows), n) for scores in (*votes.T, votes.sum(axis=1))])
    return [list(setting) for setting in zip(*outcomes, strict=True)]


def activeml(rows: data.Split, budgets: Sequence[int], seed: int, model: str) -> Outcomes:
    """Margin sampling within successive blocks of the stream, with a refit after each."""
    X, y = rows[:2]
    strategy = UncertaintySampling(method="margin_sampling", random_state=seed)

    def learn(asked: list[int]) -> Any:
        linear, _, forest = models = default_models(len(asked), seed)
        vote = VotingClassifier([(str(i), m) for i, m in enumerate(models)], voting="soft")
        chosen = {"linear": linear, "forest": forest, "vote": vote}[model]
        return SklearnClassifier(chosen, classes=[-1, 1], random_state=seed).fit(X[asked], y[asked])

    outcomes = []
    for budget in budgets:
        asked, start = list(range(PILOT)), PILOT
        while len(asked) < budget:
            quota = min(round(0.41 * len(asked)), budget - len(asked))
            block = X[start : start + (len(X) - start) * quota // (budget - len(asked))]
            unknown = np.full(len(block), np.nan)
            picks = strategy.query(block, unknown, learn(asked), fit_clf=False, batch_size=quota)
            asked += (start + picks).tolist()
            start += len(block)
        outcomes.append((error(learn(asked).predict(rows.X_test), rows), budget))
    return outcomes


def river(
    rows: data.Split, budgets: Sequence[int], seed: int, discount: float, rate: float
) -> Outcomes:
    """Online logistic regression that asks with a chance of entropy to the power `discount`."""
    model = linear_model.LogisticRegression(optim.AdaGrad(rate))
    sampler = active.EntropySampler(model, discount_factor=discount, seed=seed)
    remaining, labels, outcomes = zip(rows.X_train, rows.y_train, strict=True), 0, []
    for budget in budgets:
        for row, label in remaining:
            x = dict(enumerate(row.tolist()))
            if sampler.query_one(x)[1]:
                sampler.learn_one(x, bool(label > 0))
                if (labels := labels + 1) == budget:
                    break
        weights = [model.weights.get(j, 0) for j in range(rows.X_test.shape[1])]
        outcomes.append((error(rows.X_test @ weights + model.intercept, rows), labels))
    return outcomes


def write_vw(path: Path, X: np.ndarray, y: np.ndarray) -> None:
    """Save rows in Vowpal Wabbit's text format."""
    line = "%d |" + "".join(f" {j}:%.5g" for j in range(X.shape[1]))
    np.savetxt(path, np.column_stack([y, X]), fmt=line)


def wabbit(
    rows: data.Split, budgets: Sequence[int], file: Path, mellowness: float, rate: float, loss: str
) -> Outcomes:
    """Vowpal Wabbit has no budget: find the row of each last label, and run again up to it."""
    options = ["-d", str(file), "--cache", "--active", "--simulation", "--loss_function", loss]
    options += ["--mellowness", str(mellowness), "--learning_rate", str(rate)]
    whole = Workspace(arg_list=[*options, "--progress", "1"], enable_logging=True)
    whole.finish()
    lines = (line.split() for line in whole.get_driver_output())
    queries = [int(line[2]) for line in lines if len(line) == 7 and line[2].isdigit()]

    def up_to(last: int, budget: int) -> tuple[float, int]:
        run = Workspace(arg_list=[*options, "--examples", str(last)], enable_logging=True)
        weights = [run.get_weight(j) for j in range(rows.X_test.shape[1])]
        scores = rows.X_test @ weights + run.get_weight(_VW_BIAS)
        run.finish()
        [labels] = map(int, re.findall(r"total queries = (\d+)", " ".join(run.get_driver_output())))
        if labels > budget:  # the log leaves out some queries
            return up_to(last - (labels - budget), budget)
        return error(scores, rows), labels

    return [up_to(queries[:budget][-1], budget) for budget in budgets]


def ours(case: str, seed: int, *, budgets: list[int], grids: Any, **sizes: int) -> dict[str, Any]:
    rows = stream(case, seed, **sizes)
    with warnings.catch_warnings(action="ignore"):
        whole, half = (staged(rows, [n // part for n in budgets], seed) for part in (1, 2))
    return _arrays({"Staged": [whole], "Staged, half": [half]})


def run(case: str, seed: int, *, budgets: list[int], grids: Any, **sizes: int) -> dict[str, Any]:
    rows = stream(case, seed, **sizes)
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        write_vw(file := Path(folder) / "stream.vw", *rows[:2])
        each_model = passive(rows, budgets, seed)
        methods = {
            "Passive, linear": each_model[:1],
            "Passive, same models": each_model,
            "scikit-activeml, linear": [activeml(rows, budgets, seed, "linear")],
            "scikit-activeml, same models": [
                activeml(rows, budgets, seed, model) for model in ("forest", "vote")
            ],
            "river": [river(rows, budgets, seed, *s) for s in _grid(grids["river"])],
            "Vowpal Wabbit": [wabbit(rows, budgets, file, *s) for s in _grid(grids["wabbit"])],
        }
    return ours(case, seed, budgets=budgets, grids=grids, **sizes) | _arrays(methods)


def _arrays(methods: dict[str, list[Outcomes]]) -> dict[str, np.ndarray]:
    return {
        f"{measure}: {method}": np.array(outcomes)[..., i].astype(np.float32)
        for method, outcomes in methods.items()
        for i, measure in enumerate(("error", "labels"))
    }


def _grid(values: dict[str, list[Any]]) -> list[tuple[Any, ...]]:
    return list(itertools.product(*values.values()))


EXPERIMENT = Experiment(
    "peers",
    run,
    cases=dict.fromkeys(data.TABULAR, 20),
    seeds=range(4),
    settings={
        "budgets": [100, 500, 2000],
        "rows": 20_000,
        "test_rows": 10_000,
        "grids": {
            "river": {"discount": [3, 30, 300], "rate": [0.1, 0.5]},
            "wabbit": {
                "mellowness": [1, 1e-2, 1e-3, 1e-4, 1e-5],
                "rate": [0.5, 4],
                "loss": ["squared", "logistic"],
            },
        },
    },
    packages=["scikit-learn", "scikit-activeml", "river", "vowpalwabbit"],
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ours", action="store_true", help="keep the other methods' entries")
    only_ours, fingerprints = parser.parse_args().ours, EXPERIMENT.fingerprints()
    experiment = (
        replace(EXPERIMENT, run=ours, packages=["scikit-learn"]) if only_ours else EXPERIMENT
    )
    if only_ours:
        old, now = experiment.stored(), (fingerprints, experiment.settings, list(experiment.seeds))
        if (old.fingerprints, old.settings, old.seeds) != now:
            parser.error("the stored runs had other data, settings or seeds: leave out --ours")
    calls, runs = list(itertools.product(experiment.cases, experiment.seeds)), {}
    for i, result in as_finished(experiment.once, calls, jobs=1):
        runs[calls[i]] = result
        print("Finished {}, seed {}".format(*calls[i]), flush=True)
    new = experiment.gather(runs, fingerprints)
    if only_ours:
        versions = old.versions | {f"{name}, for ours": v for name, v in new.versions.items()}
        new = replace(old, cases={c: old[c] | new[c] for c in new.cases}, versions=versions)
    new.save(book_root() / "book" / "results" / "peers.npz")


if __name__ == "__main__":
    main()
