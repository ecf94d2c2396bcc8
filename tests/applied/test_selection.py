import copy
import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.tree import DecisionTreeClassifier

from teachal_lib import (
    Betting,
    Hinge,
    Hyperplanes,
    Models,
    Selection,
    Thresholds,
    ZeroOne,
    simulate,
)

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
    trace = simulate(Betting(), Models(models), X.iloc[order], y.iloc[order], seed=3, shuffle=False)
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


def test_a_file_of_release_0_1_opens_whole_and_is_added_to(tmp_path):
    text = """{"format": "teachal-selection", "version": 1,
        "settings": {"classes": ["no", "sí"], "delta": 0.05, "tolerance": 0.01, "draws": 200,
                     "seed": 3},
        "loss": {"name": "Hinge", "bound": 1.0},
        "checks": [[40, 1, 0.27075549991205533, 1.301503095611628],
                   [3, 2, 0.5296588672601723, 0.6843197129405849]],
        "labels": [{"row": 10, "id": "é10", "label": "no"}, {"row": 13, "id": "é13", "label": "no"},
                   {"row": 33, "id": "é33", "label": "sí"}, {"row": 39, "id": "é39", "label": "sí"}]
    }"""
    (path := tmp_path / "state.json").write_text(text, encoding="utf-8")
    H, ids = Thresholds([0.2, 0.5, 0.8]), [f"é{i}" for i in range(40)]
    selection = Selection.load(path, H, np.linspace(0, 1, 40), ids=ids)
    assert selection.labels == {"é10": "no", "é13": "no", "é33": "sí", "é39": "sí"}
    assert (selection.ask(), len(selection.trace.p)) == ("é21", 9)
    selection.tell("é21", "sí")
    selection.save(path)
    state = json.loads(path.read_bytes())
    assert state["labels"].pop(2) == {"row": 21, "id": "é21", "label": "sí"}
    old = json.loads(text)
    np.testing.assert_allclose(state.pop("checks"), old.pop("checks"))
    assert state == old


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


def other(label):
    return "no" if label == "yes" else "yes"


def reopened(path):
    return Selection.load(path, models, X)


@pytest.fixture
def path(tmp_path):
    """A file with 30 labels."""
    selection = Selection(models, X)
    answer(selection, most=30)
    selection.save(tmp_path / "labels.json")
    return tmp_path / "labels.json"


def test_starting_afresh_loses_no_label(path):
    before, fresh = reopened(path), Selection(models, X)
    answer(fresh, most=1)
    fresh.save(path)
    assert reopened(path).labels == fresh.labels == before.labels and len(fresh.labels) == 30
    assert fresh.ask() == before.ask()
    assert [file.name for file in path.parent.iterdir()] == [path.name]


def test_other_settings_keep_the_labels(path):
    before, fresh = reopened(path).labels, Selection(models, X, seed=1, tolerance=0.01)
    asked = answer(fresh, most=10)
    fresh.save(path)
    assert reopened(path).labels == before | y[asked].to_dict()
    assert reopened(path).tolerance == 0.01 and reopened(path).ask() == fresh.ask()


def test_a_correction_outlives_stale_copies(path):
    first, second = reopened(path), reopened(path)
    row = next(iter(first.labels))
    first.tell(row, other(y[row]))
    first.save(path)
    answer(second, most=3)
    second.save(path)
    assert reopened(path).labels == second.labels and second.labels[row] == other(y[row])
    np.testing.assert_array_equal(reopened(path).trace.final_loss, second.trace.final_loss)
    assert json.loads(path.read_bytes())["labels"][0]["overruled"] == [y[row]]


def test_in_a_dispute_both_labels_are_kept_and_the_first_stands(path):
    first, second = reopened(path), reopened(path)
    [row] = answer(first, most=1)
    second.tell(row, other(y[row]))
    answer(second, most=4)
    first.save(path)
    with pytest.warns(UserWarning, match=f"another label for the rows .*{row}"):
        second.save(path)
    first.save(path)
    [entry] = [entry for entry in json.loads(path.read_bytes())["labels"] if "overruled" in entry]
    assert (entry["id"], entry["label"], entry["overruled"]) == (row, y[row], [other(y[row])])
    assert first.labels == second.labels and len(first.labels) == 35
    second.tell(row, other(y[row]))
    second.save(path)
    assert reopened(path).labels[row] == other(y[row])


WRITER = """
import sys, numpy as np
from teachal_lib import Scores, Selection
H = Scores(np.tile([[1, -1], [-1, 1]], (500, 1)))
selection = Selection(H, np.arange(1000), delta=1e-30, seed=int(sys.argv[2]))
print(flush=True), input()
for _ in range(40):
    selection.tell(row := selection.ask(), 1)
    selection.save(sys.argv[1])
    print(row)
"""


def test_processes_that_save_at_once_lose_nothing(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = [sys.executable, "-c", WRITER, tmp_path / "labels.json"]
    writers = [subprocess.Popen([*command, seed], **pipes) for seed in "01"]
    for writer in writers:
        writer.stdout.readline()
    with ThreadPoolExecutor() as pool:
        told = " ".join(pool.map(lambda writer: writer.communicate("\n")[0], writers)).split()
    saved = json.loads((tmp_path / "labels.json").read_bytes())["labels"]
    assert len(told) == 80 and {entry["id"] for entry in saved} == set(told)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda state: {"my": "notes"}, "is not teachal-selection"),
        (lambda state: [1, 2], "is not teachal-selection"),
        (lambda state: state | {"version": 2}, "version 2"),
        (lambda state: state | {"labels": state["labels"] * 2}, "a row twice"),
        (lambda state: state | {"labels": [{"row": 9999, "id": "", "label": "no"}]}, "row 9999"),
        (lambda state: state | {"checks": [[1, 2, 3, 4]] * 2}, "other models, other rows"),
        (lambda state: state | {"settings": state["settings"] | {"classes": [0, 1]}}, "classes"),
    ],
)
def test_saving_onto_another_file_is_refused(path, change, message):
    text = json.dumps(change(json.loads(path.read_bytes())))
    path.write_text(text, encoding="utf-8")
    with pytest.raises(ValueError, match=message):
        Selection(models, X).save(path)
    assert path.read_text(encoding="utf-8") == text


def test_saving_keeps_the_mode_and_the_link(path):
    path.chmod(0o640)
    (link := path.with_name("link.json")).symlink_to(path)
    answer(selection := reopened(link), most=2)
    selection.save(link)
    assert link.is_symlink() and path.stat().st_mode & 0o777 == 0o640
    assert len(reopened(path).labels) == 32


def test_an_empty_file_or_a_new_folder_will_do(path):
    (empty := path.with_name("empty.json")).touch()
    for target in (empty, path.parent / "new" / "labels.json"):
        reopened(path).save(target)
        assert len(reopened(target).labels) == 30


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s))]
)
def test_a_copy_goes_on_alone(path, duplicate):
    original = reopened(path)
    asked = answer(duplicate(original), most=10)
    assert len(original.labels) == 30 and answer(original, most=10) == asked


def test_a_loss_of_ones_own_is_used_and_asked_for(tmp_path):
    class Halved(ZeroOne):
        def __call__(self, scores, y):
            return super().__call__(scores, y) / 2

    selection = Selection(models, X, loss=Halved())
    answer(selection, most=20)
    assert set(selection.trace.p) == {0, 0.5}
    selection.save(tmp_path / "labels.json")
    with pytest.raises(ValueError, match=r"your own loss, .*Halved: pass it as loss="):
        reopened(tmp_path / "labels.json")
    resumed = Selection.load(tmp_path / "labels.json", models, X, loss=Halved())
    assert answer(resumed, most=10) == answer(selection, most=10)


def test_models_may_take_sparse_rows_or_always_give_one_class():
    rows, labels = sparse.csr_array(table.to_numpy()), truth.to_numpy()
    trees = [DecisionTreeClassifier(max_depth=3), DecisionTreeClassifier(ccp_alpha=1)]
    for share in (labels, np.where(labels == "no", "z", labels)):  # either class as the constant
        selection = Selection([tree.fit(rows[:300], share[:300]) for tree in trees], rows[300:])
        answer(selection, share[300:])
        assert selection.survivors == [0]
