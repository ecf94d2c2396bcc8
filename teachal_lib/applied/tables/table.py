"""Turn a user's table into features and two classes, and say what was dropped or filled."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from pandas.util import hash_pandas_object

from teachal_lib.applied.tables.cells import MISSING, Numbers, fold
from teachal_lib.applied.tables.features import MAX_CATEGORIES, read_features
from teachal_lib.applied.tables.grid import MIN_ROWS, read_grid

MIN_CLASS = 5
HEAD = 50  # rows in which the header is sought


@dataclass(frozen=True)
class Table:
    """A table ready to learn from. Rows and columns are in an order set by their contents."""

    features: pd.DataFrame  # floats and categories, with nothing missing
    y: np.ndarray  # -1 or +1
    label: str
    classes: tuple[str, str]  # the names of -1 and +1
    columns_used: list[str]  # in the file's order
    columns_dropped: dict[str, str]  # name: reason
    notes: list[str]


def read_table(
    path: str | os.PathLike[str],
    label: str | int,
    *,
    positive: str | None = None,
    ignore: Sequence[str] = (),
    sheet: str | None = None,
    decimal: str | None = None,
) -> Table:
    """Read a CSV, TSV or Excel file.

    Args:
        label: The label column: its name, or its position from 1 (-1 is the last).
        positive: The class to set against the rest, if the label has more than two values.
        ignore: Columns to leave out, by name or position.
        sheet: The sheet of a workbook. By default, the first that is long enough.
        decimal: The decimal mark, "." or ",", for a file that leaves it in doubt.

    Raises:
        ValueError: If the file is ambiguous or unusable. The message names the cause.
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f"--decimal must be '.' or ',', got {decimal!r}")
    notes: list[str] = []
    try:
        grid, separator = read_grid(Path(path), sheet, notes)
        body, name = _below_header(grid, str(label), notes)
        labels = _labels(body, name, notes)
        y, classes = _two_classes(labels, body, name, positive)
        body = body.loc[labels.index] if len(labels) < len(body) else body
        dropped = {_find(list(body), str(c), "--ignore"): "left out on request" for c in ignore}
        cells = {c: body[c] for c in body if c != name and c not in dropped}
        columns = read_features(cells, separator, decimal, dropped, notes)
    except ValueError as error:
        raise ValueError(f"{Path(path).name}: {error}") from error
    for reason in dict.fromkeys(dropped.values()):
        these = [column for column, why in dropped.items() if why == reason]
        notes.append(f"Dropped the column{'s' * (len(these) > 1)} {_some(these)}: {reason}.")
    for column, values in columns.items():
        if values.nunique() <= MAX_CATEGORIES and values.groupby(y).unique().explode().is_unique:
            notes.append(f"The column {column!r} gives the label away; --ignore leaves it out.")
    # A file sorted another way, by rows or by columns, must give the same results.
    order = sorted(columns, key=lambda c: hash_pandas_object(columns[c], index=False).values.sum())
    features = pd.DataFrame({column: columns[column] for column in order})
    rows = np.lexsort([y, hash_pandas_object(features, index=False).to_numpy()])
    return Table(features.iloc[rows], y[rows], name, classes, list(columns), dropped, notes)


def _key(name: str) -> str:
    return re.sub(r"[ _#-]", "", fold(name))


def _some(items: Sequence[object], most: int = 12) -> str:
    shown = [repr(item[:40] if isinstance(item, str) else item) for item in items[:most]]
    return ", ".join(shown) + (f" and {len(items) - most:,} more" if len(items) > most else "")


def _position(column: str, width: int) -> int | None:
    if re.fullmatch(r"-?\d+", column) and 1 <= abs(int(column)) <= width:
        return int(column) - 1 if int(column) > 0 else width + int(column)
    return None


def _find(names: list[str], column: str, option: str) -> str:
    """Return the one name that `column` means."""
    if column not in names and (position := _position(column, len(names))) is not None:
        return names[position]
    same = [name for name in names if _key(re.sub(r" \(column \d+\)$", "", name)) == _key(column)]
    if same.count(column) == 1 or len(same) == 1:
        return column if column in same else same[0]
    raise ValueError(
        f"{option} {column!r} matches {len(same) or 'no'} column{'s' * bool(same)}. Give a "
        f"position from 1 to {len(names)}, or one of the names {_some(same or names, 40)}."
    )


def _below_header(grid: pd.DataFrame, label: str, notes: list[str]) -> tuple[pd.DataFrame, str]:
    """Return the data rows under their column names, and the name of the label column."""
    if len(grid) < MIN_ROWS or grid.shape[1] < 2:
        raise ValueError(
            f"found {len(grid)} row(s) and {grid.shape[1]} column(s), and needs at least "
            f"{MIN_ROWS} rows and 2 columns"
        )
    head = np.vectorize(_key, otypes=[object])(grid.iloc[:HEAD].to_numpy())
    filled = (head != "").sum(axis=1)
    wide = filled > max(1, np.median(filled[filled > 0]) / 2 if filled.any() else 1)
    first = wide & (np.cumsum(wide) == 1)
    if (position := _position(label, grid.shape[1])) is None:
        named = wide & (head == _key(label)).any(axis=1)
        above = named if named.any() else first
    elif head[np.argmax(first), :-1].tolist() == [str(i) for i in range(grid.shape[1] - 1)]:
        above = first  # 0, 1, 2, ..., as pandas names columns
    else:  # A class comes back further down its column, and a column's name does not.
        values = _folded(grid.iloc[:, position])
        known = wide & ~values.isin(MISSING).to_numpy()[:HEAD]
        number = ~Numbers.read(values.to_numpy()[:HEAD]).unreadable
        recurs = values.head(HEAD).map(values.value_counts()).to_numpy() >= MIN_CLASS
        data = known & (recurs | number & (values.nunique() > MAX_CATEGORIES))
        above = known & (np.cumsum(data) == 0)
    if above.any():
        start = int(np.argmax(filled * above))
        names, body = [" ".join(cell.split()) for cell in grid.iloc[start]], grid.iloc[start + 1 :]
        # Files that were joined end to end repeat their header.
        body = body.drop(_rows_like(body, grid.iloc[start]))
    else:
        start = int(np.argmax(wide))
        names, body = [""] * grid.shape[1], grid.iloc[start:]
        notes.append("Found no header, so columns go by their positions.")
    if skipped := np.count_nonzero(filled[:start]):
        notes.append(f"Skipped {skipped} row(s) above the table.")
    last = body.iloc[:, -1].map(str.strip) != ""
    if above.any() and not names[-1] and last.any():
        raise ValueError(
            f"row {last.idxmax()} has more cells than the header. Put quotes around a cell that "
            "holds the separator, or name every column, row names included."
        )
    names = [
        f"column {i}" if not name else f"{name} (column {i})" if names.count(name) > 1 else name
        for i, name in enumerate(names, 1)
    ]
    return body.set_axis(names, axis=1), _find(names, label, "--label")


def _rows_like(body: pd.DataFrame, row: pd.Series) -> pd.Index:
    alike = body[body.iloc[:, -1] == row.iloc[-1]]
    return alike.index[(alike == row).all(axis=1)]


def _class_name(text: str) -> str:
    return re.sub(r"^\+?(-?\d+)(?:[.,]0+)?$", r"\1", fold(text).replace("−", "-"))


def _folded(cells: pd.Series) -> pd.Series:
    return cells.map({cell: _class_name(cell) for cell in cells.unique()}).astype(object)


def _labels(body: pd.DataFrame, name: str, notes: list[str]) -> pd.Series:
    """Return the labels of the rows that have one."""
    labels = _folded(body[name])
    # "-" beside "+", or "NA" beside "EU", is a class.
    marks = MISSING - {"-", "na"} if len(set(labels.unique()) - MISSING) == 1 else MISSING
    missing = labels.isin(marks)
    rows = body.index[missing][[any(map(str.strip, row)) for row in body[missing].to_numpy()]]
    if len(rows):
        notes.append(f"Dropped {len(rows):,} row(s) with no label: {_some(rows.tolist(), 5)}.")
    if (~missing).sum() < MIN_ROWS:
        raise ValueError(
            f"the column {name!r} has {(~missing).sum()} label(s), and needs at least {MIN_ROWS}"
        )
    return labels[~missing]


def _two_classes(
    labels: pd.Series, body: pd.DataFrame, name: str, positive: str | None
) -> tuple[np.ndarray, tuple[str, str]]:
    counts = labels.value_counts()
    first = labels.drop_duplicates()
    row = pd.Series(first.index, index=first.to_numpy())
    spelt = dict(zip(first, body.loc[first.index, name].map(str.strip), strict=True))
    seen = ", ".join(
        f"{spelt[value][:40]!r} ({f'{n:,} rows' if n > 1 else f'only row {row[value]}'})"
        for value, n in counts.head(8).items()
    )
    if len(counts) == 1:
        raise ValueError(f"the label column {name!r} has only one class: {seen}. It needs two.")
    if positive is None and len(counts) > 2:
        numeric = Numbers.read(counts.index.to_numpy(object)).unreadable.mean() < 0.5
        if numeric and len(counts) > MAX_CATEGORIES:
            raise ValueError(
                f"the label column {name!r} looks continuous: it has {len(counts):,} different "
                "numbers. These rules classify, so cut it into two classes or name another column."
            )
        raise ValueError(
            f"the label column {name!r} has {len(counts):,} classes, not two: {seen}. Correct any "
            "slip, or set one class against the rest with --positive."
        )
    chosen = max(spelt) if positive is None else _class_name(positive)
    if chosen not in spelt:
        raise ValueError(f"--positive {positive!r} is not in the column {name!r}. It has {seen}.")
    y = np.where(labels == chosen, 1, -1)
    if min((y > 0).sum(), (y < 0).sum()) < MIN_CLASS:
        raise ValueError(f"each class needs at least {MIN_CLASS} rows, and {name!r} has {seen}")
    others = [text for value, text in spelt.items() if value != chosen]
    return y, (others[0] if len(others) == 1 else "the rest", spelt[chosen])
