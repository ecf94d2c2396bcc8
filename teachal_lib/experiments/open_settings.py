"""The stored experiment that repeats Figures 1 to 4 with one setting changed at a time."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from teachal_lib.experiments.figure2 import FIGURE2
from teachal_lib.experiments.figures import PAPERS_RULES, SETTINGS


def vary(change: str, seed: int, *, dataset: str, **settings: Any) -> Mapping[str, Any]:
    """A trial with one setting changed, as in "norm=4", or with none for "default"."""
    if change != "default":
        name, _, value = change.partition("=")
        if name not in SETTINGS or not value:
            raise ValueError(
                f"a change is NAME=VALUE, NAME one of {list(SETTINGS)}; got {change!r}"
            )
        settings[name] = int(value) if value.isdigit() else float(value)
    return FIGURE2.run(dataset, seed, **settings)


OPEN_SETTINGS = replace(
    FIGURE2,
    name="open_settings",
    run=vary,
    cases={
        "default": 0.8,
        "delta=0.001": 0.8,
        "delta=0.5": 0.8,
        "norm=2": 0.8,
        "norm=64": 0.8,
        "n_new=3": 2,
        "parents=2": 0.6,
        "parents=200": 1,
        "scale=0.1": 0.5,
        "scale=0.01": 0.3,
    },
    seeds=range(10),
    settings={**SETTINGS, "dataset": "magic04", "rules": PAPERS_RULES},
    datasets=["magic04"],
)
