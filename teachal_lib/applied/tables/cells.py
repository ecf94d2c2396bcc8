"""What the text in a column of a table means: numbers, dates, categories or nothing."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np

MISSING = frozenset({
    "", "?", "-", "--", "–", "—", ".", "na", "n/a", "n.a.", "nan", "null", "<na>", "\\n",
    "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?",
})  # fmt: skip
_AMOUNT = re.compile(
    r"(?P<before>[-+($€£¥ ]*)(?P<digits>[.,]?\d(?:[\d.,'’ ]*\d)?)(?P<power>e[-+]?\d+)?"
    r"[$€£¥ ]*(?P<after>[-)]?) ?(?P<unit>\D*)"
)
# Digits with each decimal mark, and perhaps with the other mark between groups of three.
_STYLES = {
    mark: re.compile(rf"(?:[1-9]\d{{0,2}}(?:[{group}'’ ]\d{{3}})+|\d*)(?:[{mark}]\d+)?")
    for mark, group in (".,", ",.")
}
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"(?:[a-z]+day,? )?(?:\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}|\d\d?[-/. ]+{_MONTH}[-, ]+\d\d"
    rf"|{_MONTH} \d\d?,? \d\d|\d\d?:\d\d)"
)


def fold(text: str) -> str:
    """Return `text` without differences of letter case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def is_date(text: str) -> bool:
    """Tell whether folded `text` starts with a date or a time of day."""
    return _DATE.match(text) is not None


def amount(text: str) -> tuple[float, float, str]:
    """Read folded `text` with a decimal point, then with a decimal comma, and give its unit.

    A reading that does not fit is NaN.

    >>> amount("1.234 kg"), amount("(0,5)")
    ((1.234, 1234.0, 'kg'), (nan, -0.5, ''))
    """
    match = _AMOUNT.fullmatch(text.replace("−", "-"))
    if match is None:
        return np.nan, np.nan, ""
    sign = "-" if match["after"] or "-" in match["before"] or "(" in match["before"] else ""
    point, comma = (
        float(sign + re.sub(rf"[^\d{mark}]", "", match["digits"]).replace(",", ".") + power)
        if style.fullmatch(match["digits"])
        else np.nan
        for power in [match["power"] or ""]
        for mark, style in _STYLES.items()
    )
    return point, comma, match["unit"]


@dataclass
class Numbers:
    """Both readings of some cells. Which one is meant may show only in another column."""

    point: np.ndarray
    comma: np.ndarray
    unreadable: np.ndarray  # neither a number nor a mark for a missing one

    @classmethod
    def read(cls, cells: np.ndarray) -> Numbers:
        """Read an array of strings. Infinity counts as missing."""
        try:  # Nearly every column is plain, and needs no pattern.
            point = np.where(cells == "", "nan", cells).astype(float)
        except ValueError:
            return cls._read_each([fold(cell) for cell in cells])
        point[~np.isfinite(point)] = np.nan
        comma = np.where(point == np.round(point), point, np.nan)
        for i in np.flatnonzero((np.abs(point) >= 1) & (np.abs(point) < 1000)):
            if cells[i].rstrip()[-4:-3] == ".":
                comma[i] = amount(fold(cells[i]))[1]
        return cls(point, comma, np.zeros(len(cells), bool))

    @classmethod
    def _read_each(cls, texts: list[str]) -> Numbers:
        points, commas, units = zip(*map(amount, texts), strict=True)
        readings = np.array([points, commas])
        # One unit throughout is a unit. Beside other units it changes the value, as in "5k".
        if len(set(np.array(units, object)[~np.isnan(readings).all(0)])) > 1:
            readings[:, [bool(unit) for unit in units]] = np.nan
        marked = np.array([text in MISSING or text == "none" for text in texts])
        unreadable = np.isnan(readings).all(0) & ~marked
        readings[np.isinf(readings)] = np.nan
        return cls(readings[0], readings[1], unreadable)

    @property
    def marks(self) -> set[str]:
        """The decimal marks that some cell leaves no doubt about."""
        point, comma = ~np.isnan(self.point), ~np.isnan(self.comma)
        return {mark for mark, only in [(".", point > comma), (",", comma > point)] if only.any()}

    @property
    def doubtful(self) -> np.ndarray:
        """Which cells read differently with the two marks, as 1.234 does."""
        return (self.point < self.comma) | (self.point > self.comma)

    def values(self, mark: str) -> np.ndarray:
        """Return each cell's only reading, or the one with `mark` if it has two."""
        first, second = (self.point, self.comma) if mark == "." else (self.comma, self.point)
        return np.where(np.isnan(first), second, first)
