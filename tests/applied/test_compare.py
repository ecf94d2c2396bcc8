import json
from contextlib import suppress

import numpy as np
import pandas as pd
import psutil
import pytest
from scipy import stats

from teachal_lib import compare as command
from teachal_lib import data, pruning
from teachal_lib.applied.comparison import repeats, run_repeats, summarise
from teachal_lib.applied.comparison.repeats import FITTED, RULES
from teachal_lib.applied.comparison.splits import copies, split
from teachal_lib.applied.tables import read_table
from teachal_lib.compare import compare

SCRIPT = "<script>alert(1)</script>"
METHODS = {*FITTED, *RULES}
OWN = """
from teachal_lib import pruning

class Same(pruning.IWAL):
    pass

class Pupil(pruning.BTAL):
    pass
"""


def run(folder, out="out", file="table.csv", **options):
    options = {"repeats": 2, "jobs": 1, "log": lambda line: None} | options
    return compare(folder / file, "class", folder / out, **options).parent


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("données à part")
    rows = data.plane(200, noise=0.05)
    frame = pd.DataFrame(rows.X, columns=[SCRIPT, "{{ 7 * 7 }}"]).assign(id=range(200))
    frame["class"] = np.where(rows.y > 0, "=1+1", "<b>no</b>")
    frame.to_csv(folder / "table.csv", index=False)
    frame[SCRIPT] = (100 * frame[SCRIPT]).map("{} cm".format)
    frame.sort_values("class").iloc[:, ::-1].to_csv(folder / "sorted.tsv", sep="\t", index=False)
    run(folder)
    return folder


def text(folder, name):
    return (folder / name).read_text(encoding="utf-8")


def test_summary(folder):
    summary = json.loads(text(folder, "out/summary.json"))
    assert summary["format"] == 1
    assert summary["data"]["rows"] == 200
    assert summary["data"]["columns_used"] == [SCRIPT, "{{ 7 * 7 }}"]
    assert summary["data"]["columns_dropped"] == ["id"]
    assert summary["data"]["columns"] == {
        "class": "the label",
        SCRIPT: "numbers",
        "{{ 7 * 7 }}": "numbers",
        "id": "dropped: an ID",
    }
    assert summary["data"]["positive"] == "=1+1"
    for rows in summary["results"].values():
        last = {row["method"]: row for row in rows if row["limit"] == 140}
        assert set(last) == METHODS
        assert last["Passive"]["labels"] == 140
        assert last["Staged"]["labels"] <= 64
        assert last["Logistic regression"]["error"] < 0.2
    assert all(row["labels"] <= row["limit"] for row in summary["results"]["equal_labels"])


def test_the_teachers_labels_count(folder):
    curves = pd.read_csv(folder / "out/curves.csv")
    assert curves[curves.method == "BTAL"].labels.min() > 140 // 4
    assert curves[curves.method == "IWAL"].labels.min() <= 16


def test_results_depend_on_the_seed_but_not_on_order_units_or_workers(folder):
    curves = text(folder, "out/curves.csv")
    assert text(run(folder, "sorted", "sorted.tsv", jobs=2), "curves.csv") == curves
    assert text(run(folder, "sorted", seed=1), "curves.csv") != curves  # and replaces its own files


def test_a_dask_cluster_that_loses_a_worker_gives_the_same_curves(folder, monkeypatch):
    from distributed import LocalCluster

    killed, repeat = folder / "killed", repeats._repeat

    def first_one_dies(*arguments):
        with suppress(FileExistsError):
            killed.touch(exist_ok=False)
            psutil.Process().kill()
        return repeat(*arguments)

    monkeypatch.setattr(repeats, "_repeat", first_one_dies)
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster:
        out = run(folder, "cluster", scheduler=cluster.scheduler_address)
    assert killed.exists()
    assert text(out, "curves.csv") == text(folder, "out/curves.csv")


def test_the_report_is_inert_and_self_contained(folder, browser):
    tab, requests = browser.new_page(), []
    tab.on("request", lambda request: requests.append(request.url))
    tab.goto(address := (folder / "out/report.html").as_uri())
    assert tab.locator("script, b").count() == 0
    shown = tab.inner_text("body")
    assert all(part in shown for part in (SCRIPT, "{{ 7 * 7 }}", "=1+1", "<b>no</b>"))
    assert tab.evaluate("[...document.images].map(i => i.naturalWidth > 0)") == [True] * 4
    assert [url for url in requests if not url.startswith("data:")] == [address]
    tab.close()
    assert "=" not in text(folder, "out/curves.csv")


@pytest.mark.parametrize("name", command.OPENINGS)
def test_a_users_file_is_never_overwritten(folder, tmp_path, name):
    (tmp_path / name).write_text("mine", encoding="utf-8")
    with pytest.raises(ValueError, match="would be overwritten"):
        run(folder, tmp_path)
    with pytest.raises(ValueError, match="--out must be a folder"):
        run(folder, tmp_path / name / "below")
    assert text(tmp_path, name) == "mine"


def test_a_failed_write_leaves_nothing(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(command, "run_repeats", lambda *_: pd.read_csv(folder / "out/curves.csv"))
    monkeypatch.setattr(command, "render", lambda *_: None)  # the last file cannot be written
    with pytest.raises(TypeError):
        run(folder, tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_the_smallest_table_with_the_rarest_class(tmp_path):
    lines = [f"{1e300 * (i % 7)},{i < 5}\n" for i in range(30)]
    (tmp_path / "table.csv").write_text("x,class\n" + "".join(lines), encoding="utf-8")
    assert set(pd.read_csv(run(tmp_path) / "curves.csv").method) == METHODS


def test_own_rules_run_in_workers_and_change_nothing_else(folder, tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(OWN, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    out = run(folder, tmp_path, rules=["mine.py:Same", "mine.py:Pupil", pruning.Betting()], jobs=2)
    curves = pd.read_csv(out / "curves.csv", index_col="method")
    for own, book in (("Same", "IWAL"), ("Pupil", "BTAL"), ("Betting", "Betting")):
        assert np.array_equal(curves.loc[f"{own} (yours)"], curves.loc[book])
        assert f"Your rule {own} asks for" in text(out, "report.html")
    without = pd.read_csv(folder / "out/curves.csv", index_col="method")
    assert curves[curves.index.isin(METHODS)].equals(without)
    with pytest.raises(ValueError, match="Absent"):
        run(folder, "never", rules=["mine.py:Absent"])
    with pytest.raises(ValueError, match="teacher or pool"):
        run(folder, "never", rules=[pruning.IWALD(np.eye(2))])
    assert not (folder / "never").exists()


def table_of(folder, X, y):
    pd.DataFrame(X).add_prefix("x").assign(label=y).to_csv(folder / "made.csv", index=False)
    return read_table(folder / "made.csv", "label")


def last_errors(table):
    return run_repeats(table, 2).groupby(["method", "repeat"]).error.last().groupby("method").mean()


def test_fitted_models_see_every_column(tmp_path, monkeypatch):
    monkeypatch.setitem(repeats.SETTINGS, "budget", 16)
    rng = np.random.default_rng(0)
    X = np.c_[rng.normal(size=800), np.tile(rng.normal(size=(800, 55)), 2)].round(2)
    assert last_errors(table_of(tmp_path, X, X[:, 0] > 0))["Logistic regression"] < 0.15


def test_copies_do_not_help_with_random_labels(tmp_path):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(70, 8)).round(2), rng.random(70) < 0.5
    assert last_errors(table_of(tmp_path, np.tile(X, (5, 1)), np.tile(y, 5)))["Staged"] > 0.35


@pytest.mark.parametrize(("levels", "width"), [(2, 14), (100, 2), (100, 6)])
def test_copies_stay_on_one_side(tmp_path, levels, width):
    rng = np.random.default_rng(0)
    X = np.repeat(rng.integers(levels, size=(100, width)), rng.integers(2, 6, 100), axis=0)
    table = table_of(tmp_path, X, X.sum(axis=1) % 2)
    rows, streamed = split(table.y, copies(table), 1000, rng)
    stream, test = np.split(table.features.to_numpy()[rows], [streamed])
    assert not {*map(tuple, stream)} & {*map(tuple, test)}
    assert len(test) > len(X) / 4


@pytest.mark.parametrize("kind", ["binary", "correlated", "sparse", "one-hot"])
def test_rows_that_repeat_by_chance_are_no_copies(tmp_path, kind):
    rng = np.random.default_rng(0)
    X = {
        "binary": rng.random((600, 7)) < 0.5,
        "correlated": (rng.random((600, 14)) < 0.1) ^ (rng.random((600, 1)) < 0.5),
        "sparse": rng.random((600, 30)) < 0.03,
        "one-hot": np.hstack([np.eye(6)[rng.integers(6, size=600)] for _ in range(3)]),
    }[kind].astype(int)
    assert len(set(copies(table_of(tmp_path, X, X[:, 0])))) == 600


@pytest.mark.parametrize("most", [100, 5000])
def test_a_rare_class_is_in_every_stream_and_test(most):
    y = np.where(np.arange(3000) < 5, 1, -1)
    for seed in range(50):
        rows, streamed = split(y, np.arange(3000), most, np.random.default_rng(seed))
        assert [(part > 0).sum() for part in np.split(y[rows], [streamed])] == [4, 1]


def test_differences_are_paired():
    passive, active = np.array([0.1, 0.5, 0.3]), np.array([0.08, 0.47, 0.29])
    rows = [("Passive", r, 16, 16, e) for r, e in enumerate(passive)]
    rows += [("IWAL", r, 16, 9, 0.9) for r in range(3)]
    rows += [("IWAL", r, 32, 16, e) for r, e in enumerate(active)]
    results = summarise(
        pd.DataFrame(rows, columns=["method", "repeat", "rounds", "labels", "error"])
    )
    expected = stats.ttest_rel(active, passive).confidence_interval()
    assert results["equal_labels"][1]["difference_interval"] == pytest.approx(expected, abs=1e-6)
    assert results["equal_rounds"][1]["error"] == 0.9
    assert results["equal_rounds"][1]["labels_saved_interval"] == [7, 7]


@pytest.mark.parametrize("options", [{"repeats": 1}, {"seed": -1}])
def test_bad_options(folder, options):
    with pytest.raises(ValueError, match=f"--{next(iter(options))} must be"):
        run_repeats(read_table(folder / "table.csv", "class"), **options)
