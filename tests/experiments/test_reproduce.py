import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
import pytest
from filelock import FileLock
lazy from distributed import LocalCluster

from teachal_lib.experiments import reproduce, store
from teachal_lib.experiments.figures import RULES
from teachal_lib.experiments.reproduce import run_all
from teachal_lib.experiments.store import Experiment, Results

SMALL = replace(
    RULES,
    cases={"plane": 1, "digits35": 2},
    seeds=range(3),
    settings={
        **RULES.settings,
        "hypotheses": 100,
        "rounds": 1500,
        "rules": ["IWAL-D", "BTAL with generation", "Betting"],
    },
)


def same(a, b):
    a, b = (store.load_arrays(path) for path in (a, b))
    return list(a) == list(b) and all(a[key].tobytes() == b[key].tobytes() for key in a)


@pytest.fixture(scope="module")
def serial(tmp_path_factory):
    folder = tmp_path_factory.mktemp("serial")
    run_all([SMALL], folder, folder / "work", jobs=1)
    return folder / "rules.npz"


def test_file_records_how_it_was_made(serial):
    results = Results.load(serial)
    assert results.settings == SMALL.settings and results.seeds == [0, 1, 2]
    assert list(results.fingerprints) == ["digits35"]
    assert results.versions["numpy"] == np.__version__
    assert results["plane"]["Betting/labels"][2] == SMALL.once("plane", 2)["Betting/labels"]
    assert list((serial.parent / "work").iterdir()) == []


def test_two_workers_equal_one(serial, tmp_path):
    run_all([SMALL], tmp_path, tmp_path / "work", jobs=2)
    assert same(tmp_path / "rules.npz", serial)


def test_dask_cluster_that_loses_a_worker_equals_serial(serial, tmp_path):
    killed = tmp_path / "killed"

    def run(case, seed, **settings):
        if (case, seed) == ("digits35", 2) and not killed.exists():
            killed.write_text(str(os.getpid()), encoding="utf-8")
            psutil.Process().kill()
        return RULES.run(case, seed, **settings)

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster:
        workers = {worker.pid for worker in cluster.workers.values()}
        address = cluster.scheduler_address
        run_all([replace(SMALL, run=run)], tmp_path, tmp_path / "work", scheduler=address)
    assert int(killed.read_text(encoding="utf-8")) in workers
    assert same(tmp_path / "rules.npz", serial)


def test_a_first_run_on_a_dask_worker_with_several_threads_equals_serial(serial, tmp_path):
    """The worker is new and has no compiled code to load, so its threads all want to compile."""
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 4}
    cache = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    with LocalCluster(n_workers=1, env=cache, **options) as cluster:
        run_all([SMALL], tmp_path, tmp_path / "work", scheduler=cluster.scheduler_address)
    assert any((tmp_path / "cache").rglob("*.nbi"))
    assert same(tmp_path / "rules.npz", serial)


def logged(case, seed, *, folder, factor=1):
    """A run that leaves a line in a log, and hangs at seed 3 while a file says so."""
    with Path(folder, "log").open("a", encoding="utf-8") as log:
        log.write(f"{seed}\n")
    while seed == 3 and Path(folder, "hang").exists():
        time.sleep(0.02)
    return {"value": factor * seed}


def toy(folder, **settings):
    return Experiment("toy", logged, {"a": 1}, range(6), {"folder": str(folder), **settings})


def take_log(folder):
    seeds = (folder / "log").read_text(encoding="utf-8").split()
    (folder / "log").unlink()
    return [int(seed) for seed in seeds]


@contextmanager
def hanging(folder, jobs):
    """A reproduction that is stuck at seed 3, and is killed on leaving."""
    (folder / "hang").touch()
    (folder / "log").touch()
    script = (
        "import sys; from tests.experiments.test_reproduce import Path, run_all, toy;"
        f"folder = Path(sys.argv[1]); run_all([toy(folder)], folder, folder / 'work', {jobs})"
    )
    root = Path(__file__).parents[2]
    with subprocess.Popen([sys.executable, "-c", script, folder], cwd=root) as process:
        try:
            while "3" not in (folder / "log").read_text(encoding="utf-8"):
                assert process.poll() is None
                time.sleep(0.02)
            yield process
        finally:
            process.kill()


@pytest.fixture
def killed_midway(tmp_path):
    """A folder in which a reproduction was killed during its fourth run."""
    (tmp_path / "toy.npz").write_bytes(b"earlier results")
    with hanging(tmp_path, jobs=1):
        pass
    (tmp_path / "hang").unlink()
    assert take_log(tmp_path) == [0, 1, 2, 3]
    assert (tmp_path / "toy.npz").read_bytes() == b"earlier results"
    return tmp_path


def test_resumes_after_a_kill_and_repeats_only_a_damaged_run(killed_midway, capsys):
    folder = killed_midway
    (damaged,) = folder.glob("work/toy/*/a-1.npz")
    damaged.write_bytes(damaged.read_bytes()[:30])
    run_all([toy(folder)], folder, folder / "work", jobs=1)
    assert take_log(folder) == [1, 3, 4, 5]
    assert Results.load(folder / "toy.npz")["a"]["value"].tolist() == [0, 1, 2, 3, 4, 5]
    printed = capsys.readouterr()
    assert "2 runs are done and 4 remain" in printed.out and "left" in printed.err


def test_runs_with_other_settings_are_not_resumed(killed_midway):
    folder = killed_midway
    run_all([toy(folder, factor=2)], folder, folder / "work", jobs=1)
    assert Results.load(folder / "toy.npz")["a"]["value"].tolist() == [0, 2, 4, 6, 8, 10]


@pytest.mark.parametrize(
    ("edited", "runs_again"),
    [("queries/cutting.py", True), ("applied/selection.py", True), ("plots/style.py", False)],
)
def test_runs_of_other_code_are_not_resumed(edited, runs_again, tmp_path, monkeypatch):
    source = tmp_path / "library" / edited
    source.parent.mkdir(parents=True)
    monkeypatch.setattr(reproduce, "PACKAGE", tmp_path / "library")
    monkeypatch.setattr(reproduce.shutil, "rmtree", lambda folder: None)  # as if interrupted
    for code in ("a = 1", "a = 2"):
        source.write_text(code, encoding="utf-8")
        run_all([toy(tmp_path)], tmp_path, tmp_path / "work", jobs=1)
    assert len(take_log(tmp_path)) == (12 if runs_again else 6)


def test_workers_end_when_the_command_is_killed(tmp_path):
    with hanging(tmp_path, jobs=2) as process:
        workers = psutil.Process(process.pid).children()
    assert len(workers) >= 2
    deadline = time.monotonic() + 60
    for worker in workers:
        with suppress(psutil.NoSuchProcess):
            while worker.status() != psutil.STATUS_ZOMBIE:
                assert time.monotonic() < deadline, "a worker outlived its parent"
                time.sleep(0.05)


def test_full_disk_loses_no_finished_run(tmp_path, monkeypatch):
    def full(results, path):
        raise OSError("No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(Results, "save", full)
        run_all([toy(tmp_path)], tmp_path, tmp_path / "work", jobs=1)
    run_all([toy(tmp_path)], tmp_path, tmp_path / "work", jobs=1)
    assert take_log(tmp_path) == [0, 1, 2, 3, 4, 5]
    assert Results.load(tmp_path / "toy.npz").seeds == [0, 1, 2, 3, 4, 5]


def test_only_one_experiment_and_only_one_process_at_a_time(tmp_path, monkeypatch):
    with pytest.raises(ValueError, match=r"one of table1, rules, .*'figure9'"):
        reproduce.reproduce(tmp_path, ["figure9"])
    monkeypatch.setattr(reproduce, "find", {"toy": toy(tmp_path)}.get)
    reproduce.reproduce(tmp_path, ["toy"], jobs=1)
    assert [path.name for path in (tmp_path / "book" / "results").iterdir()] == ["toy.npz"]
    lock = FileLock(tmp_path / "_build" / "reproduce" / "toy.lock")
    with lock, pytest.raises(ValueError, match="Another process is reproducing toy"):
        reproduce.reproduce(tmp_path, ["toy"], jobs=1)


@pytest.mark.parametrize("fault", ["No such file", "damaged", "format 2", "allow_pickle"])
def test_unreadable_results_say_how_to_remake_them(fault, tmp_path, monkeypatch):
    monkeypatch.setattr(store, "book_root", lambda: tmp_path)
    path = tmp_path / "book" / "results" / "toy.npz"
    path.parent.mkdir(parents=True)
    if fault == "damaged":
        path.write_bytes(b"PK\x03\x04")
    if fault == "format 2":
        np.savez(path, about='{"format": 2}')
    if fault == "allow_pickle":
        np.savez(path, about=np.array({"format": 1}))
    with pytest.raises(ValueError, match=f"{fault}.*teachal reproduce --only toy"):
        toy(tmp_path).stored()
