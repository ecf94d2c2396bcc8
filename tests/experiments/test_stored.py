"""The results in book/results/ must be what the code computes now."""

from dataclasses import replace

import numpy as np
import pytest

from teachal_lib.experiments.reproduce import EXPERIMENTS, find
from teachal_lib.experiments.store import AXES
from teachal_lib.files import book_root


def differing(experiment, stored, case, place):
    """The keys whose stored value for the seed at `place` is not what a new run gives."""
    fresh = experiment.once(case, experiment.seeds[place])
    kept = {key: values[place] for key, values in stored[case].items()}
    return sorted(
        key
        for key in fresh.keys() | kept.keys()
        if key not in fresh.keys() & kept.keys()
        or fresh[key].shape != kept[key].shape
        or not np.allclose(fresh[key], kept[key], 0, experiment.tolerance, equal_nan=True)
    )


def stale(name):
    return f"book/results/{name}.npz is stale: run teachal reproduce --only {name}"


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_settings_and_seeds_are_current(name):
    experiment = find(name)
    stored = experiment.stored()
    assert stored.name == experiment.name == name
    assert stored.settings == replace(experiment, cases={}).gather({}, {}).settings, stale(name)
    assert stored.seeds == list(experiment.seeds), stale(name)
    assert list(stored.cases) == list(experiment.cases), stale(name)


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_a_frame_holds_every_value(name):
    stored = find(name).stored()
    sizes = [a.size for case in stored.cases.values() for k, a in case.items() if k not in AXES]
    frame = stored.to_frame()
    assert len(frame) == sum(sizes) and not frame.drop(columns="value").duplicated().any()


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_a_sample_is_recomputed(name, paper_data):
    experiment = find(name)
    stored = experiment.stored()
    assert stored.fingerprints == experiment.fingerprints(), stale(name)
    cheapest = min(experiment.cases, key=experiment.cases.get)
    assert differing(experiment, stored, cheapest, 0) == [], stale(name)


def test_a_run_that_prunes_deeply_is_recomputed(paper_data):
    """The cheapest data set is too short for the paper's rules to prune much."""
    rules = find("rules")
    assert differing(rules, rules.stored(), "magic04", -1) == [], stale("rules")


def test_a_small_change_is_noticed(paper_data):
    experiment = find("figure2")
    changed = replace(experiment, settings={**experiment.settings, "delta": 0.09})
    assert differing(changed, experiment.stored(), "jm1", 0) != []


def test_results_are_small_and_all_accounted_for():
    files = list((book_root() / "book" / "results").glob("*.npz"))
    assert {file.stem for file in files} == {*EXPERIMENTS, "peers"}  # see benchmarks/peers.py
    assert sum(file.stat().st_size for file in files) < 5e6
