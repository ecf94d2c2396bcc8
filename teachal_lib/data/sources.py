"""Where each named data set comes from."""

import os
import warnings
import zipfile
import zlib
from functools import lru_cache
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
lazy from sklearn.datasets import load_breast_cancer, load_digits

from teachal_lib.data.dataset import Dataset
from teachal_lib.data.openml import Source, download
from teachal_lib.data.synthetic import plane, threshold

TABLE1 = {
    "skin": Source(245_057, 3, 0.208, openml=1502),
    "magic04": Source(19_020, 10, 0.352, openml=1120),
    "shuttle": Source(43_500, 9, 0.216, openml=40685, first=43_500),
    "covtype": Source(581_012, 54, 0.488, openml=1596, components=10),
    "nomao": Source(34_465, 118, 0.286, openml=1486, components=10),
    "jm1": Source(10_880, 21, 0.193, openml=1053, components=10),
    "mnist35": Source(11_552, 784, 0.469, openml=554, first=60_000, only=("3", "5")),
}
TABULAR = tuple(name for name in TABLE1 if name != "mnist35")
BUNDLED = ("breast_cancer", "digits35")
SYNTHETIC = {"plane": plane, "threshold": threshold}


def load(name: str) -> Dataset:
    """Load a data set by name, with its commonest class as +1.

    A Table 1 set is read from `$TEACHAL_DATA/<name>.npz` if that exists. Otherwise it is
    downloaded from OpenML, once. The other sets need no network.
    """
    if name in SYNTHETIC:
        return SYNTHETIC[name]()
    if name in BUNDLED:
        return _bundled(name)
    if name not in TABLE1:
        known = ", ".join([*TABLE1, *BUNDLED, *SYNTHETIC])
        raise ValueError(f"dataset must be one of {known}; got {name!r}")

    folder = os.environ.get("TEACHAL_DATA")
    if folder and (own := Path(folder, f"{name}.npz")).exists():
        return _read(name, own, own.stat().st_mtime_ns)
    cached = user_cache_path("teachal") / "data" / f"{name}.npz"
    if cached.exists():
        try:
            return _read(name, cached, cached.stat().st_mtime_ns)
        except ValueError as error:
            warnings.warn(f"{error} Downloading it again.", stacklevel=2)
    download(name, TABLE1[name], cached)
    return _read(name, cached, cached.stat().st_mtime_ns)


@lru_cache(maxsize=2)
def _read(name: str, path: Path, modified: int) -> Dataset:
    """Read a Table 1 set. `modified` is there so that a changed file is read afresh."""
    source = TABLE1[name]
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            X, labels = arrays["X"], arrays["y"]
        if X.shape != (source.rows, source.columns) or labels.shape != (source.rows,):
            raise ValueError(f"X has shape {X.shape} and y {labels.shape}")
        return Dataset.from_rows(name, X, labels, components=source.components)
    except (ValueError, TypeError, KeyError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(
            f"{path} is damaged or is not {name}, which has arrays X ({source.rows:,} rows, "
            f"{source.columns} columns) and y: {error}."
        ) from error


def _bundled(name: str) -> Dataset:
    if name == "digits35":
        X, y = load_digits(return_X_y=True)
        keep = np.isin(y, (3, 5))
        return Dataset.from_rows(name, X[keep], y[keep], components=10)
    return Dataset.from_rows(name, *load_breast_cancer(return_X_y=True), components=10)
