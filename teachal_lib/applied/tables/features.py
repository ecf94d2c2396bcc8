"""Decide which columns of a table are numbers, which are categories, and which are of no use."""

import re

import numpy as np
import pandas as pd

from teachal_lib.applied.tables.cells import MISSING, Numbers, fold, is_date

MAX_CATEGORIES = 20  # per column; rarer ones are merged
_ID_NAME = re.compile(r"(.*[ _.-])?(id|uuid)|id[ _.-].*|index|row|unnamed: \d+")


class _Column:
    """A column's cells. Each distinct text is read once."""

    def __init__(self, name: str, cells: pd.Series) -> None:
        self.name, self.cells = name, cells
        self.codes, self.texts = pd.factorize(cells.to_numpy())
        self.numbers = Numbers.read(self.texts)
        good, bad = ~np.isnan(self.numbers.values(".")), self.numbers.unreadable
        # A few words among many numbers are slips. Among few numbers they are categories.
        margin = 1 if good.sum() > MAX_CATEGORIES else 20
        self.numeric = good[self.codes].sum() > margin * bad[self.codes].sum()
        self.notes: list[str] = []

    def as_numbers(self, marks: set[str]) -> tuple[pd.Series, str]:
        """The values, and any reason to drop them. `marks` are the possible decimal marks."""
        name, cells, numbers = self.name, self.cells, self.numbers
        if len(marks) != 1 and numbers.doubtful.any():
            row = cells.index[np.argmax(numbers.doubtful[self.codes])]
            raise ValueError(
                f"in row {row}, column {name!r}, {cells[row]!r} may have a decimal mark or a "
                "thousands separator. Give the decimal mark: --decimal . or --decimal ,"
            )
        read = numbers.values(max(marks, default="."))[self.codes]
        values = pd.Series(read + 0.0, cells.index)  # -0.0 becomes 0.0
        if len(slips := cells.index[numbers.unreadable[self.codes]]):
            self.notes.append(
                f"Took {len(slips):,} cell(s) of {name!r} as missing because they are not "
                f"numbers, such as {cells[slips[0]][:40]!r} in row {slips[0]}."
            )
        if gaps := values.isna().sum():
            self.notes.append(f"Filled {gaps:,} missing value(s) of {name!r} with its median.")
        return values.fillna(values.median()), "an ID" if _is_id(name, values) else ""

    def as_categories(self) -> tuple[pd.Series, str]:
        """The values, and any reason to drop them."""
        folded = np.array(["" if t in MISSING else t for t in map(fold, self.texts)], object)
        values = pd.Series(folded[self.codes], self.cells.index, object)
        counts = values.value_counts().sort_index().sort_values(ascending=False, kind="stable")
        if sum(map(is_date, folded)) > np.count_nonzero(folded) / 2:
            return values, "dates or times"
        if len(counts) > len(values) / 2:
            return values, "an ID or free text"
        if gaps := counts.get("", 0):
            self.notes.append(f"Made a category of {gaps:,} missing value(s) of {self.name!r}.")
        if len(rare := counts.index[MAX_CATEGORIES:]):
            self.notes.append(f"Merged the {len(rare):,} rarest categories of {self.name!r}.")
        return values.mask(values.isin(rare), "?").astype("category"), ""


def read_features(
    cells: dict[str, pd.Series],
    separator: str,
    decimal: str | None,
    dropped: dict[str, str],
    notes: list[str],
) -> dict[str, pd.Series]:
    """Return the usable columns, and add the others to `dropped`."""
    columns = [_Column(name, column) for name, column in cells.items()]
    numeric = [column for column in columns if column.numeric]
    # A doubtful number follows its own column, or else the file. Where no cell settles it, a point
    # is a decimal point, unless a semicolon between cells or a comma within one suggests otherwise.
    marks = {mark for column in numeric for mark in column.numbers.marks}
    if not marks and separator != ";" and not any("," in t for c in numeric for t in c.texts):
        marks = {"."}

    features = {}
    for column in columns:
        if column.numeric:
            values, why = column.as_numbers({decimal} if decimal else column.numbers.marks or marks)
        else:
            values, why = column.as_categories()
        if why or values.nunique() < 2:
            dropped[column.name] = why or "empty or constant"
        else:
            features[column.name] = values
            notes += column.notes
    if not features:
        reasons = "".join(f"; {name!r} is {why}" for name, why in list(dropped.items())[:8])
        raise ValueError(f"no column is left to learn from{reasons}")
    return features


def _is_id(name: str, values: pd.Series) -> bool:
    """Whole numbers that are named as an ID, rise from row to row, or count the rows."""
    if not (values == values.round()).all():
        return False
    if _ID_NAME.fullmatch(fold(re.sub(r"(?<=[a-z])(?=I[dD]$)", " ", name))):
        return values.nunique() > len(values) / 2
    dense = values.max() - values.min() < 1.25 * len(values)
    return values.is_unique and (dense or values.is_monotonic_increasing)
