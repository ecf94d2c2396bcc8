"""Download a Table 1 set from OpenML."""

import socket
import sys
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
lazy from http.client import HTTPException

import numpy as np
lazy from sklearn.datasets import fetch_openml

from teachal_lib.files import replacing

TIMEOUT = 60.0  # seconds of silence after which a download is given up
# Read nominal columns as the numbers they are. As categories, fetch_openml fails with pandas 3.1.
_CSV = {"dtype": None, "quotechar": "'"}


class Source(NamedTuple):
    """A row of the paper's Table 1, and how to get that table from OpenML."""

    rows: int
    columns: int
    minority: float
    openml: int
    components: int | None = None  # Section 8 keeps ten for the three wide tables
    first: int | None = None  # use only this many of OpenML's rows: the original training file
    only: tuple[str, ...] = ()  # use only these labels


def download(name: str, source: Source, path: Path) -> None:
    """Save the set as arrays `X` and `y` in `path`, or raise and leave `path` as it was."""
    print(f"Downloading {name} from OpenML, once…", file=sys.stderr)
    previous = socket.getdefaulttimeout()
    socket.setdefaulttimeout(TIMEOUT)  # fetch_openml sets none, and takes none
    try:
        with TemporaryDirectory() as folder:
            found = fetch_openml(
                data_id=source.openml,
                data_home=folder,
                as_frame=True,
                n_retries=1,
                read_csv_kwargs=_CSV,
            )
    except (OSError, HTTPException, EOFError, ValueError, zlib.error) as error:
        raise ConnectionError(
            f"Could not download {name} (OpenML id {source.openml}): {error}. Check the "
            f"connection and try again, or set TEACHAL_DATA to a folder that holds {name}.npz. "
            "The sets breast_cancer, digits35 and plane need no network."
        ) from error
    finally:
        socket.setdefaulttimeout(previous)

    # Counting columns from the right drops magic04's ID, which gives the label away.
    X = found.data.iloc[: source.first, -source.columns :].astype(np.float32).to_numpy()
    y = found.target.iloc[: source.first].to_numpy(dtype=str)
    keep = np.isfinite(X).all(axis=1) & (np.isin(y, source.only) if source.only else True)
    X, y = X[keep], y[keep]
    if X.shape != (source.rows, source.columns):
        raise ValueError(
            f"OpenML id {source.openml} gave a table of shape {X.shape}, but {name} has shape "
            f"{source.rows, source.columns}. Set TEACHAL_DATA to a folder that holds {name}.npz."
        )
    with replacing(path) as temporary, temporary.open("wb") as file:
        np.savez_compressed(file, X=X, y=y)
