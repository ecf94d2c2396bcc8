import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from teachal_lib import PaperLoss, radius
from teachal_lib.experiments.figure2 import FIGURE2, best_so_far
from teachal_lib.experiments.figures import RULES
from teachal_lib.experiments.open_settings import OPEN_SETTINGS
from teachal_lib.experiments.trials import DRAWS, FULL, Trial, as_dataset

SMALL = {"hypotheses": 200, "rounds": 6000}


def test_rules_share_their_coins():
    trial = Trial.make("plane", 1, **SMALL)
    traces = [trial.run(name) for name in ("IWAL", "Teacher-free", "BTAL with generation")]
    # One coin explains a round only if every rule that asked had a larger p than any that did not.
    asked = np.min([np.where(t.queried, t.p, 1) for t in traces], axis=0)
    declined = np.max([np.where(t.queried, 0, t.p) for t in traces], axis=0)
    assert (asked > declined).all()
    assert (traces[0].queried != traces[1].queried).sum() > 100


@pytest.mark.parametrize("rounds", [100, 2800, 5000, None])
def test_teacher_is_best_on_all_training_rows(rounds):
    trial = Trial.make("plane", 0, hypotheses=300, rounds=rounds)
    X, y = trial.rows.X_train, trial.rows.y_train
    assert len(y) == 2800 and len(trial.y) == (rounds or DRAWS)
    assert trial.teacher == PaperLoss()(trial.H.scores(X), y[:, None]).mean(axis=0).argmin()


def test_measurements_match_the_trace():
    runs = RULES.live("plane", repeats=1, seed=2, cap=1000, **SMALL)["plane"]
    found = {key: values[0] for key, values in runs.items()}
    trial = Trial.make("plane", 2, cap=1000, **SMALL)
    X, y = trial.rows.X_test, trial.rows.y_test

    def error(trace, t):
        return np.mean((trace.hypotheses[trace.leader[t]](X) > 0) != (y > 0))

    for name in ("BTAL", "Betting", "IWAL with generation"):
        trace = trial.run(name)
        labels = trace.labels.tolist()
        assert len(labels) == (1000 if "generation" in name else 6000)
        rounds = [labels.index(n) if n in labels else None for n in found["by_label"]]
        expected = {
            "candidates_by_label": [np.nan if t is None else trace.n_candidates[t] for t in rounds],
            "error_by_label": [np.nan if t is None else error(trace, t) for t in rounds],
            "labels_by_round": [
                labels[int(t) - 1] if t <= len(labels) else np.nan for t in found["by_round"]
            ],
            "labels_to_tenth": next(
                (n for n, left in zip(labels, trace.n_candidates, strict=True) if left <= 20),
                np.nan,
            ),
            "labels": labels[-1],
            "error": error(trace, -1),
            "loss": PaperLoss()(trace.hypotheses[trace.best](X), y).mean(),
            "passive_error": error(trial.passive, labels[-1] - 1),
        }
        for key, value in expected.items():
            np.testing.assert_allclose(found[f"{name}/{key}"], value, rtol=1e-6, err_msg=key)


def test_logistic_baselines_match_a_scikit_learn_pipeline():
    rules = ["Logistic regression", "Teacher's pupil"]
    runs = RULES.live("breast_cancer", repeats=1, hypotheses=200, rounds=256, rules=rules)
    runs, trial = runs["breast_cancer"], Trial.make("breast_cancer", 0, hypotheses=200, rounds=256)
    model, rows = make_pipeline(StandardScaler(), LogisticRegression(tol=1e-8)), trial.rows
    errors = [
        1 - model.fit(X, y).score(rows.X_test, rows.y_test)
        for X, y in [(trial.X, trial.y), (rows.pool, np.sign(trial.H[trial.teacher](rows.pool)))]
    ]
    found = runs["Logistic regression/error_by_label"][0, -1], runs["Teacher's pupil/error"][0]
    np.testing.assert_allclose(found, errors, atol=1e-6)


def test_teacher_measurements_match_the_trace():
    settings = {"hypotheses": 30, "rounds": 1500}
    runs = FIGURE2.live("plane", repeats=1, seed=1, scale=0.1, **settings)["plane"]
    trial = Trial.make("plane", 1, train=0.5, scale=0.1, **settings)
    trace = trial.run(FULL)
    assert runs["Teacher/updates"] == len(set(trace.teacher) - {-1}) > 0
    last = trace.hypotheses[trace.teacher[-1]](trial.rows.X_test)
    assert runs["Teacher/last_error"][0] == pytest.approx(
        np.mean((last > 0) != (trial.rows.y_test > 0))
    )
    losses = [
        PaperLoss()(s, trial.rows.y_test).mean()
        for s in (trial.H[trial.teacher](trial.rows.X_test), last)
    ]
    assert runs["Promoted by Eq. (9)/last_change"][0] == pytest.approx(
        losses[1] - losses[0], abs=1e-6
    )
    ratios = trace.gain / (0.1 * radius(np.arange(1, 1501), 30, 0.1))
    assert runs["Teacher/nearest"][0] == pytest.approx(np.nanmax(ratios))


def test_a_change_of_setting_reaches_the_run():
    small = {"hypotheses": 50, "rounds": 300, "rules": ["IWAL"], "repeats": 1}
    changed = OPEN_SETTINGS.live("norm=2", dataset="plane", **small)["norm=2"]
    assert changed["IWAL/labels"] == RULES.live("plane", norm=2, **small)["plane"]["IWAL/labels"]
    assert changed["IWAL/labels"] < RULES.live("plane", **small)["plane"]["IWAL/labels"]
    with pytest.raises(ValueError, match="NAME=VALUE"):
        OPEN_SETTINGS.live("nrom=2", dataset="plane", **small)


def test_section_6_teacher_is_the_best_of_all_that_have_been_candidates():
    trial = Trial.make("plane", 1, hypotheses=30, rounds=600, train=0.5)
    trace, (X, y) = trial.run(FULL), trial.rows[:2]
    losses = PaperLoss()(trace.hypotheses.scores(X), y[:, None]).mean(axis=0)
    teachers, rounds = best_so_far(trial, trace), np.arange(1, 601)
    assert (trace.born[teachers] <= rounds).all() and len(set(teachers)) > 2
    least = [losses[trace.born <= t].min() for t in rounds]
    np.testing.assert_allclose(losses[teachers], least, atol=1e-5)


RULE = """
from dataclasses import dataclass
from teachal_lib import BTAL

class Twin(BTAL):
    pass

@dataclass(frozen=True, kw_only=True, eq=False)
class Bold(BTAL):
    scale: float = 0.1
"""


def test_her_rule_is_paired_with_the_books_and_keeps_its_own_settings(tmp_path):
    (file := tmp_path / "mine.py").write_text(RULE, encoding="utf-8")
    twin, bold = f"{file}:Twin", f"{file}:Bold"
    small = {"repeats": 2, "delta": 0.3, **SMALL}
    runs = RULES.live("plane", rules=["BTAL", twin, bold], **small)["plane"]
    alone, scaled = (RULES.live("plane", rules=["BTAL"], scale=s, **small) for s in (1, 0.1))
    for name, same in (("BTAL", alone), (twin, alone), (bold, scaled)):
        expected = same["plane"]["BTAL/labels_by_round"]
        np.testing.assert_array_equal(runs[f"{name}/labels_by_round"], expected)


def test_her_table_gives_the_same_results_in_any_row_order_and_units():
    rng = np.random.default_rng(0)
    features = pd.DataFrame(rng.normal(size=(300, 12))).assign(kind=rng.choice(["a", "b"], 300))
    y = np.where(features[0] + (features.kind == "a") > 0.5, 1, -1)
    other, order = features.copy(), np.argsort(y)
    other[3] *= 2.0**40
    tables = as_dataset("a", features, y), as_dataset("b", other.iloc[order], y[order])
    results = RULES.live(*tables, repeats=2, hypotheses=50, rounds=300, rules=["IWAL"])
    assert Trial.make(tables[0], 0, hypotheses=5).X.shape == (DRAWS, 10)
    for key, values in results["a"].items():
        np.testing.assert_array_equal(results["b"][key], values)
