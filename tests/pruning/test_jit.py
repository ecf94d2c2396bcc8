"""Compiling: the cache, threads, and what each loop imports."""

import os
import subprocess
import sys

import numba
import pytest

from teachal_lib.pruning import warm_up
from teachal_lib.pruning._engine import jit


def double(x):
    return 2 * x


def hits():
    function = jit.kept(double, "int64(int64)")
    assert function(21) == 42
    return len(function.stats.cache_hits)


def python(script):
    return subprocess.check_output([sys.executable, "-c", script], text=True).split()


def test_the_cache_survives_damage_and_notices_edits(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    assert [hits(), hits()] == [0, 1]
    for pattern in ("*.nbc", "*.nbi"):
        for path in tmp_path.rglob(pattern):
            path.write_bytes(b"damaged")
        assert [hits(), hits(), hits()] == [0, 0, 1]
    monkeypatch.setattr(jit, "_DIGEST", "another file changed")
    assert hits() == 0


@pytest.mark.parametrize("fault", ["no folder", "full disk"])
def test_a_cache_that_cannot_be_written_costs_only_time(tmp_path, monkeypatch, fault):
    def full(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "cache").touch() if fault == "no folder" else monkeypatch.setattr(
        os, "replace", full
    )
    assert [hits(), hits()] == [0, 0]


def test_first_runs_in_several_threads_load_the_cache_and_no_book_module():
    warm_up()
    script = """
import sys, numpy as np, teachal_lib as tl
from concurrent.futures import ThreadPoolExecutor
X = np.random.default_rng(0).random((500, 2))
def run(k):
    rule = [tl.IWAL, tl.Betting][k % 2]()
    return tl.simulate(rule, tl.Hyperplanes.random(50, 2), X, X[:, 0] > 0.5)
labels = [trace.labels[-1] for trace in ThreadPoolExecutor(8).map(run, range(8))]
assert labels == 4 * [run(0).labels[-1], run(1).labels[-1]]
assert not {"matplotlib", "IPython", "jax", "sklearn", "pandas"} & set(sys.modules)
from teachal_lib.pruning._engine.driver import _entry_points
print(*(len(function.stats.cache_hits) for function in _entry_points()))
"""
    assert python(script) == ["1", "1"]


def test_the_plain_loop_imports_nothing_heavier_than_numpy():
    script = """
import sys, numpy as np
before = set(sys.modules)
from teachal_lib import BTAL, Betting, Teacher, Thresholds, excess_bound, simulate
H, x = Thresholds([0.2, 0.5]), np.linspace(0, 1, 50)
simulate(BTAL(Teacher(H[0], x), n_new=1), H, x, x > 0.5, engine="plain")
excess_bound(simulate(Betting(), H, x, x > 0.5, engine="plain"))
print(*{name.split(".")[0] for name in sys.modules.keys() - before} - sys.stdlib_module_names)
"""
    assert {name for name in python(script) if "cython" not in name} <= {"teachal_lib", "numpy"}
