"""An experiment, its results, and the file that holds them (see book/manual/results.md)."""

import json
import platform
import zipfile
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

import numpy as np
lazy import pandas as pd

from teachal_lib import data
from teachal_lib.files import book_root, replacing

FORMAT = 1
AXES = ("by_label", "by_round")
type Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class Results:
    """`results[case][key]` is an array whose first axis runs over `seeds`."""

    name: str
    settings: dict[str, Any]
    seeds: list[int]
    fingerprints: dict[str, str]
    versions: dict[str, str]
    cases: dict[str, Arrays]

    def __getitem__(self, case: str) -> Arrays:
        return self.cases[case]

    def to_frame(self) -> pd.DataFrame:
        """Every value in a row of its own, with its `case`, `seed`, `method` and `quantity`.

        A point of a curve also has its `by_label` or `by_round`. An entry of any other array has
        its position in `index_1`, `index_2` and so on.
        """
        parts = []
        for case, arrays in self.cases.items():
            for key, values in arrays.items():
                if key in AXES:
                    continue
                method, _, quantity = key.rpartition("/")
                run, *inner = np.indices(values.shape).reshape(values.ndim, -1)
                curve = {a: arrays[a].ravel() for a in AXES if key.endswith(a) and a in arrays}
                place = curve or {f"index_{n}": at for n, at in enumerate(inner, 1)}
                names = {"method": method, "quantity": quantity, "value": values.ravel()}
                seed = np.array(self.seeds)[run]
                parts.append(pd.DataFrame({"case": case, "seed": seed, **names, **place}))
        frame = pd.concat(parts, ignore_index=True)
        return frame.astype(dict.fromkeys(frame.columns[5:], "Int64"))

    def save(self, path: Path) -> None:
        about = {f.name: getattr(self, f.name) for f in fields(self) if f.name != "cases"}
        arrays = {f"{c}/{key}": a for c, case in self.cases.items() for key, a in case.items()}
        save_arrays(path, {"about": np.array(json.dumps({"format": FORMAT, **about})), **arrays})

    @classmethod
    def load(cls, path: Path) -> Self:
        arrays = load_arrays(path)
        about = json.loads(str(arrays.pop("about", "{}")))
        if (found := about.pop("format", None)) != FORMAT:
            raise ValueError(f"{path} has format {found}, but this teachal reads format {FORMAT}.")
        cases: dict[str, Arrays] = {}
        for name, array in arrays.items():
            case, key = name.split("/", 1)
            cases.setdefault(case, {})[key] = array
        return cls(**about, cases=cases)


@dataclass(frozen=True)
class Experiment:
    """One call `run(case, seed, **settings)` for each case and seed.

    `run` is a module-level function. It returns named numbers or arrays, with the same names
    and shapes for every seed of a case, and takes all its randomness from `seed`.
    """

    name: str
    run: Callable[..., Mapping[str, Any]]
    cases: Mapping[str, float]  # each with the rough seconds that one run takes, for the time left
    seeds: Sequence[int]
    settings: Mapping[str, Any]  # JSON values
    datasets: Sequence[str] = ()  # named data sets that the runs load, besides the cases' own
    packages: Sequence[str] = ()  # packages whose versions matter, besides NumPy and Numba
    tolerance: float = 1e-6  # how far a recomputed value may lie from the stored one

    def once(self, case: str | data.Dataset, seed: int) -> Arrays:
        return {key: np.asarray(a) for key, a in self.run(case, seed, **self.settings).items()}

    def live(
        self,
        case: str | data.Dataset,
        *more: str | data.Dataset,
        repeats: int,
        seed: int = 0,
        **settings: Any,
    ) -> Results:
        """Run cases here and now with some settings changed, as a page does at a small size."""
        if repeats < 1:
            raise ValueError(f"repeats must be at least 1, got {repeats}")
        seeds = range(seed * repeats, (seed + 1) * repeats)
        named = {c if isinstance(c, str) else c.name: c for c in (case, *more)}
        small = replace(
            self, cases=dict.fromkeys(named, 1), seeds=seeds, settings={**self.settings, **settings}
        )
        runs = {(name, s): small.once(c, s) for name, c in named.items() for s in seeds}
        return small.gather(runs, fingerprints={})

    def fingerprints(self) -> dict[str, str]:
        """The fingerprint of each data set in use. This downloads those that are missing."""
        named = [case for case in self.cases if case in (*data.TABLE1, *data.BUNDLED)]
        return {name: data.load(name).fingerprint for name in (*named, *self.datasets)}

    def gather(
        self, runs: Mapping[tuple[str, int], Arrays], fingerprints: dict[str, str]
    ) -> Results:
        """Stack the runs, given by (case, seed), in the order of the seeds."""
        cases = {}
        for case in self.cases:
            own = [runs[case, seed] for seed in self.seeds]
            cases[case] = {key: np.stack([run[key] for run in own]) for key in own[0]}
        versions = {name: version(name) for name in ("teachal", "numpy", "numba", *self.packages)}
        versions["python"] = platform.python_version()
        settings = json.loads(json.dumps(dict(self.settings)))
        return Results(self.name, settings, list(self.seeds), fingerprints, versions, cases)

    def stored(self) -> Results:
        """The results that `teachal reproduce` last saved."""
        path = book_root() / "book" / "results" / f"{self.name}.npz"
        try:
            return Results.load(path)
        except (FileNotFoundError, ValueError) as error:
            raise ValueError(
                f"{error} Remake it with: teachal reproduce --only {self.name}"
            ) from error


def save_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    with replacing(path) as temporary:
        np.savez_compressed(temporary, allow_pickle=False, **arrays)


def load_arrays(path: Path) -> Arrays:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            return dict(arrays)
    except (ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(f"{path} is damaged: {error}.") from error
