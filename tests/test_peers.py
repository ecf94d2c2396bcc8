"""book/results/peers.npz must be what the classifier gives now, from a fair comparison."""

import numpy as np
import pytest

from benchmarks import peers
from teachal_lib.experiments.store import Results
from teachal_lib.files import book_root

STALE = "book/results/peers.npz is stale: run python -m benchmarks.peers --ours"


@pytest.fixture(scope="module")
def stored():
    return Results.load(book_root() / "book" / "results" / "peers.npz")


def test_no_method_overspends(stored):
    assert stored.settings == peers.EXPERIMENT.settings, STALE
    budgets = np.array(stored.settings["budgets"])
    for case in stored.cases.values():
        assert np.all(case["labels: Staged, half"] <= budgets // 2)
        assert all(np.all(case[key] <= budgets) for key in case if key.startswith("labels"))


def test_a_sample_is_recomputed(stored, paper_data):
    settings = stored.settings
    rows = peers.stream("magic04", 0, settings["rows"], settings["test_rows"])
    [(error, _)] = peers.staged(rows, settings["budgets"][:1], 0)
    assert error == pytest.approx(stored["magic04"]["error: Staged"][0, 0, 0], abs=1e-3), STALE
