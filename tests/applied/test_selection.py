import json

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from teachal_lib import Betting, Hinge, Hyperplanes, Models, Scores, Selection, simulate

rng = np.random.default_rng(0)
table = pd.DataFrame(rng.random((3000, 2)), [f"é{i}" for i in range(3000)], ["a", "b"])
truth = (table.a + table.b + 0.2 * rng.standard_normal(3000) > 1).map({True: "yes", False: "no"})
models = [
    DecisionTreeClassifier(max_depth=depth, random_state=0).fit(table[:300], truth[:300])
    for depth in range(1, 9)
]
X, y = table[300:], truth[300:]


def answer(selection, labels=y, most=10**9):
    asked = []
    while len(asked) < most and (row := selection.ask()) is not None:
        asked.append(row)
        selection.tell(row, labels[row])
    return asked


def test_it_asks_what_simulate_asks_by_row_id():
    selection = Selection(models, X, seed=3)
    asked = answer(selection)
    order = np.random.default_rng([3, 1]).permutation(len(X))[: len(selection.trace.p)]
    trace = simulate(Betting(), Models(models), X.iloc[order], y.iloc[order], seed=3)
    assert asked == X.index[order[trace.queried]].tolist()
    assert selection.survivors == trace.survivors.tolist() and selection.best == trace.best
    assert selection.labels == y[asked].to_dict()


def test_it_stops_at_the_tolerance():
    selection = Selection(models, X, tolerance=0.05)
    assert len(answer(selection)) < len(answer(Selection(models, X)))
    assert 0 < selection.bound <= 0.05


def test_draws_with_replacement_ask_for_no_row_twice():
    selection = Selection(models, X[:400], draws=50_000)
    asked = answer(selection)
    assert len(asked) == len(set(asked)) < selection.trace.labels[-1]
    accuracy = [model.score(X[:400], y[:400]) for model in models]
    assert accuracy[selection.best] == max(accuracy)


@pytest.mark.parametrize("draws", [None, 5000])
@pytest.mark.parametrize("hyperplanes", [False, True])
def test_a_saved_selection_resumes(tmp_path, draws, hyperplanes):
    H, loss = (Hyperplanes.random(99, 2, norm=3), Hinge(6)) if hyperplanes else (models, None)
    settings = dict(classes=("no", "yes"), draws=draws, loss=loss, seed=2, delta=0.05)
    first = Selection(H, X, **settings)
    asked = answer(first, most=40)
    first.save(tmp_path / "state.json")
    asked += answer(Selection.load(tmp_path / "state.json", H, X), most=60)
    assert asked == answer(Selection(H, X, **settings), most=100) and len(asked) == 100


def test_version_1_opens(tmp_path):
    (tmp_path / "state.json").write_text(
        """{"format": "teachal-selection", "version": 1,
        "settings": {"classes": ["no", "yes"], "delta": 0.1, "tolerance": 0.0, "draws": null,
                     "seed": 0},
        "loss": {"name": "ZeroOne"}, "checks": [[2, 2, 0.105661, 0.693147], [1, 1, 1.0, 0.0]],
        "labels": [{"row": 1, "id": "1", "label": "no"}]}""",
        encoding="utf-8",
    )
    H = Scores([[1, -1], [-1, 1]])
    assert Selection.load(tmp_path / "state.json", H, [0, 1]).labels == {1: "no"}


def test_rescaled_rows_are_refused(tmp_path):
    H = Hyperplanes.random(9, 2)
    Selection(H, X, loss=Hinge(np.float32(30))).save(tmp_path / "state.json")
    with pytest.raises(ValueError, match="other rows"):
        Selection.load(tmp_path / "state.json", H, X / 100)


def test_a_wrong_label_can_be_corrected():
    right, slipped = Selection(models, X), Selection(models, X)
    row = slipped.ask()
    slipped.tell(row, "no" if y[row] == "yes" else "yes")
    slipped.tell(row, y[row])
    assert answer(right, most=50)[1:] == answer(slipped, most=49)
    np.testing.assert_array_equal(right.trace.final_loss, slipped.trace.final_loss)


def test_mistakes_are_refused(tmp_path):
    selection, path = Selection(models, X), tmp_path / "state.json"
    asked = answer(selection, most=5)
    selection.save(path)
    state = json.loads(path.read_bytes())
    (tmp_path / "new.json").write_text(json.dumps(state | {"version": 2}), encoding="utf-8")
    (tmp_path / "cut.json").write_bytes(path.read_bytes()[:99])
    other = next(row for row in X.index if row not in [*asked, selection.ask()])
    for call, message in [
        (lambda: selection.tell(selection.ask(), "maybe"), "label must be one of"),
        (lambda: selection.tell(other, "no"), "was not asked for"),
        (lambda: Selection(models, X.set_axis([0] * len(X))), "ids"),
        (lambda: Selection(models, X, classes=("yes", "no")), "classes"),
        (lambda: Selection.load(path, models, X[::-1].set_axis(X.index)), "another row order"),
        (lambda: Selection(Hyperplanes.random(9, 2), X, loss=Hinge(1)), "bound"),
        (lambda: Selection.load(path, models[::-1], X), "other models"),
        (lambda: Selection.load(path, models, X, ids=range(len(X))), "same ids"),
        (lambda: Selection.load(tmp_path / "new.json", models, X), "version 2"),
        (lambda: Selection.load(tmp_path / "cut.json", models, X), "cut.json is not"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
    assert len(selection.labels) == 5
