"""Turn a user's table into features and two classes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from pandas.util import hash_array

from teachal_lib.applied.tables.columns import MAX_CATEGORIES, MISSING, Column, fold
from teachal_lib.applied.tables.grid import HEAD, MIN_ROWS, key, read_grid

MIN_CLASS = 5


@dataclass(frozen=True)
class Table:
    """A table ready to learn from. Rows and columns are in an order set by their contents."""

    features: pd.DataFrame  # floats and categories, with nothing missing
    y: np.ndarray  # -1 or +1
    label: str
    classes: tuple[str, str]  # the names of -1 and +1
    columns_used: dict[str, str]  # name: how it was read, in the file's order
    columns_dropped: dict[str, str]  # name: reason
    notes: list[str]


def read_table(
    path: str | Path,
    label: str | int,
    *,
    positive: str | None = None,
    ignore: Sequence[str] = (),
    sheet: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Table:
    """Read a CSV, TSV or Excel file, with the options of ``teachal compare``."""
    if decimal not in (None, ".", ","):
        raise ValueError(f"--decimal must be '.' or ',', got {decimal!r}")
    notes: list[str] = []
    features, used = dict[str, pd.Series](), dict[str, str]()
    try:
        grid, separator = read_grid(Path(path), str(label), sheet, encoding, notes)
        body = _below_header(grid, str(label), notes)
        name = _find(list(body), str(label), "--label")
        y, classes = _two_classes(body, name, positive, notes)
        dropped = {_find(list(body), str(c), "--ignore"): "left out on request" for c in ignore}
        columns = [Column(c, body[c][y.index]) for c in body if c != name and c not in dropped]
        # A number such as 1.234 follows its column, or else the file. Where no cell settles it, a
        # point is a decimal point, unless semicolons or commas in numbers suggest otherwise.
        commas = separator == ";" or any("," in t for c in columns if c.numeric for t in c.texts)
        marks = {mark for column in columns for mark in column.marks} or set("" if commas else ".")
        for column in columns:
            own = {decimal} if decimal else column.marks or marks
            made, how = column.numbers(own) if column.numeric else column.categories()
            (used if made else dropped)[column.name] = how
            features |= made
        notes += [f"Dropped the column {c!r}: {why}." for c, why in dropped.items()]
        notes += [f"Read the column {c!r} as {how}." for c, how in used.items() if ";" in how]
        if not features:
            raise ValueError("no column is left to learn from.")
    except ValueError as error:
        raise ValueError("\n".join([f"{Path(path).name}: {error}", *notes[:8]])) from error
    for feature, values in features.items():
        share = (y > 0).groupby(values).mean()  # of the positive class, at each value in turn
        simple = len(share) <= MAX_CATEGORIES + 1 or share.diff().abs().sum() <= 2
        if simple and share.isin([0, 1]).all():
            notes.insert(0, f"The column {feature!r} gives the label away; --ignore leaves it out.")
    return Table(*_in_order(features, y.to_numpy()), name, classes, used, dropped, notes)


def _in_order(features: dict[str, pd.Series], y: np.ndarray) -> tuple[pd.DataFrame, np.ndarray]:
    """Sort columns and rows by the values' ranks, which no order and no unit changes."""
    ranks = {c: pd.factorize(v, sort=True)[0].astype(np.uint32) for c, v in features.items()}
    marks = sum((hash_array(rank + 2) for rank in ranks.values()), hash_array(y))
    order = sorted(ranks, key=lambda c: (hash_array(marks + ranks[c]).sum(), c))
    rows = np.lexsort([y, *(ranks[c] for c in order)])
    return pd.DataFrame({c: features[c].iloc[rows] for c in order}), y[rows]


def _position(column: str, width: int) -> int | None:
    number = int(column) if re.fullmatch(r"-?\d+", column) else 0
    return (number - (number > 0)) % width if 1 <= abs(number) <= width else None


def _find(names: list[str], column: str, option: str) -> str:
    """Return the one name that `column` means."""
    if column not in names and (position := _position(column, len(names))) is not None:
        return names[position]
    same = [name for name in names if key(re.sub(r" \(column \d+\)$", "", name)) == key(column)]
    if column in names or len(same) == 1:
        return column if column in names else same[0]
    raise ValueError(
        f"{option} {column!r} matches {len(same) or 'no'} column{'s' * bool(same)}. Give a "
        f"position from 1 to {len(names)}, or one of the names {(same or names)[:40]}."
    )


def _below_header(grid: pd.DataFrame, label: str, notes: list[str]) -> pd.DataFrame:
    """Return the data rows under their column names."""
    if len(grid) < MIN_ROWS or grid.shape[1] < 2:
        raise ValueError(f"a table needs at least {MIN_ROWS} rows and 2 columns, not {grid.shape}.")
    head = grid.head(HEAD).map(key).to_numpy(object)
    filled = (head != "").sum(axis=1)
    wide = filled > max(1, np.median(filled[filled > 0]) / 2)  # unlike a title
    above = wide & (np.cumsum(wide) == 1)  # where the header may be
    if (position := _position(label, grid.shape[1])) is None:
        above = named if (named := wide & (head == key(label)).any(axis=1)).any() else above
    elif head[np.argmax(wide), :-1].tolist() != [str(i) for i in range(grid.shape[1] - 1)]:
        # A class comes back further down its column, and a name, pandas' 0, 1, 2 apart, does not.
        values = _classes(grid.iloc[:, position])
        known = wide & ~values.head(HEAD).isin(MISSING).to_numpy()
        data = known & (values.head(HEAD).map(values.value_counts()).to_numpy() >= MIN_CLASS)
        above = known & (np.cumsum(data) == 0) & data.any()
    start, names = int(np.argmax(filled * above if above.any() else wide)), [""] * grid.shape[1]
    body = grid.iloc[start + above.any() :]
    if skipped := np.count_nonzero(filled[:start]):
        notes.append(f"Skipped {skipped} row(s) above the table.")
    if above.any():
        names = [" ".join(cell.split()) for cell in grid.iloc[start]]
        again = body[body.iloc[:, -1] == grid.iloc[start, -1]]  # Joined files repeat their header.
        body = body.drop(again.index[(again == grid.iloc[start]).all(axis=1)])
        if not names[-1] and (extra := body.iloc[:, -1].map(str.strip) != "").any():
            raise ValueError(
                f"row {extra.idxmax()} has more cells than the header. Put quotes around a cell "
                "that holds the separator, or name every column, row names included."
            )
    else:
        notes.append("Found no header, so columns go by their positions.")
    body.columns = [
        f"column {i}" if not name else f"{name} (column {i})" if names.count(name) > 1 else name
        for i, name in enumerate(names, 1)
    ]
    return body


def _classes(cells: pd.Series) -> pd.Series:
    """Labels in one spelling, so that "Yes" is "yes" and "+1.0" is "1"."""
    same = {c: re.sub(r"^\+?(-?\d+)(?:[.,]0+)?$", r"\1", fold(c)) for c in cells.unique()}
    return cells.map(same).astype(object)


def _two_classes(
    body: pd.DataFrame, name: str, positive: str | None, notes: list[str]
) -> tuple[pd.Series, tuple[str, str]]:
    """Return -1 or +1 for each row that has a label, and the names of the two."""
    labels = _classes(body[name])
    lone = len({*labels.unique()} - MISSING) == 1  # "-" beside "+", or "NA" beside "EU", is a class
    missing = labels.isin(MISSING - {"-", "na"} if lone else MISSING)
    if rows := [row for row, *cells in body[missing].itertuples() if any(map(str.strip, cells))]:
        notes.append(f"Dropped {len(rows):,} row(s) with no label, the first in row {rows[0]}.")
    if len(labels := labels[~missing]) < MIN_ROWS:
        raise ValueError(f"{name!r} has {len(labels)} label(s), and needs at least {MIN_ROWS}.")
    counts, row = labels.value_counts(), {v: i for i, v in labels.drop_duplicates().items()}
    spelt = dict(zip(row, body.loc[list(row.values()), name].map(str.strip), strict=True))
    seen = ", ".join(
        f"{spelt[value][:40]!r} ({f'{n:,} rows' if n > 1 else f'only row {row[value]}'})"
        for value, n in counts.head(8).items()
    )
    if len(counts) == 1:
        raise ValueError(f"the label {name!r} has only one class: {seen}. It needs two.")
    if positive is None and len(counts) > 2:
        if len(counts) > MAX_CATEGORIES and Column(name, labels).numeric:
            raise ValueError(f"the label {name!r} looks continuous. Cut it into two classes.")
        advice = "Correct any slip, or set one class against the rest with --positive."
        raise ValueError(f"the label {name!r} has {len(counts):,} classes: {seen}. {advice}")
    chosen = max(spelt) if positive is None else _classes(pd.Series([positive]))[0]
    if chosen not in spelt:
        raise ValueError(f"--positive {positive!r} is not in the column {name!r}. It has {seen}.")
    y = 2 * (labels == chosen) - 1
    if y.value_counts().min() < MIN_CLASS:
        raise ValueError(f"each class needs at least {MIN_CLASS} rows, and {name!r} has {seen}.")
    others = [text for value, text in spelt.items() if value != chosen]
    return y, (others[0] if len(others) == 1 else "the rest", spelt[chosen])
