"""Make each column a feature, unless it is certainly of no use, and say what was done with it."""

import re
import unicodedata
from contextlib import suppress

import numpy as np
import pandas as pd

MAX_CATEGORIES = 20  # per column; rarer ones are merged
MISSING = {"", "?", "-", "--", "–", "—", ".", "na", "n/a", "n.a.", "nan", "null", "<na>", "\\n"}
MISSING |= {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?"}
_NO_NUMBER = MISSING | {"none", "inf", "-inf"}
_SCALES = {"%", "k", "m", "mn", "b", "bn"}  # Beside these, a bare number is of another size.
_ID_NAME = re.compile(r"(.*[ _.-])?(id|uuid)|id[ _.-].*|index|row|unnamed: \d+")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"(?:[a-z]+day,? )?(?:\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}|\d\d?[-/. ]+{_MONTH}[-, ]+\d\d"
    rf"|{_MONTH} \d\d?,? \d\d|\d\d?:\d\d)"
)
_BOUND = re.compile(r"^([<>≤≥]=?|over|under|(more|less) than)|(?<=\d)\+|or (more|less)$")
_AMOUNT = re.compile(r"(\D*?)((?:(?<![a-z])[.,])?\d(?:[\d.,'’ ]*\d)?)(e[-+]?\d+)?(\D*|\D*m[23])")
_DIGITS = {  # with each decimal mark, and perhaps with the other mark between their groups
    ".": re.compile(r"([1-9]\d{0,2}(,\d\d)*([,'’ ]\d{3})+|\d*)(\.\d+)?"),
    ",": re.compile(r"([1-9]\d{0,2}([.'’ ]\d{3})+|\d*)(,\d+)?"),
}


def fold(text: str) -> str:
    """Return `text` without differences of letter case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("−", "-").split())


def _amount(text: str) -> tuple[float, float, str, bool]:
    """The number under each decimal mark (NaN if it doesn't fit), its unit, and if it's a bound."""
    bare, bounds = _BOUND.subn("", fold(text))
    if bare in MISSING or not (match := _AMOUNT.fullmatch(bare.strip())):
        return np.nan, np.nan, "", False
    before, digits, power, after = match.groups("")
    sign = "-" if "-" in before or "(" in before or after.strip() == "-" else ""
    unit = re.sub(r"[-+() ]|(?<=\w\w)s$", "", before + after)  # "year" and "years" are one
    point, comma = (
        float(sign + re.sub(rf"[^\d{mark}]", "", digits).replace(",", ".") + power)
        if style.fullmatch(digits)
        else np.nan
        for mark, style in _DIGITS.items()
    )
    return point, comma, unit[:40], bounds > 0


def _amounts(texts: np.ndarray) -> list[np.ndarray]:
    with suppress(ValueError):  # Nearly every column is plain, and needs no pattern.
        point = np.where(texts == "", "nan", texts).astype(float)
        dotted, size = np.array(["." in text for text in texts]), len(texts)
        if not dotted.any() or any(text.rstrip()[-4:-3] != "." for text in texts[dotted]):
            return [point, np.where(dotted, np.nan, point), np.full(size, ""), np.zeros(size, bool)]
    return [np.array(part) for part in zip(*map(_amount, texts), strict=True)]


class Column:
    """A column's cells. Each distinct text is read once."""

    def __init__(self, name: str, cells: pd.Series) -> None:
        self.name, self.cells = name, cells
        self.codes, self.texts = pd.factorize(cells.to_numpy())
        point, comma, unit, self.bounds = _amounts(self.texts)
        number = np.isfinite(value := np.fmin(point, comma))
        units, counts = np.unique(unit[number], return_counts=True)
        self.unit = main = str(units[counts.argmax()]) if number.any() else ""
        sign = next((u for u in units if len(u) == 1 and unicodedata.category(u) == "Sc"), "")
        bare = (unit == "") & ((main not in _SCALES) | (value == 0))
        good = number & (bare | (unit == (main or sign)))
        if number.sum() > MAX_CATEGORIES and len(units) <= 4 and np.mean(number > good) > 0.1:
            advice = "Convert the column to one unit, or leave it out with --ignore."
            raise ValueError(f"in {self._first(number > good)} has another unit. {advice}")
        self.point, self.comma = np.where(good, [point, comma], np.nan)
        self.words = ~good
        self.words[~good] = [fold(text) not in _NO_NUMBER for text in self.texts[~good]]
        # Among many numbers a word is a gap. Among few it is a category, as are codes such as A11.
        count = len(np.unique(value[good]))
        coded = all(re.fullmatch(r"\s*[^\W\d]+-?\d+\s*", text) for text in self.texts[number])
        plain = count > 1 and not (self.words.any() or self.bounds.any() or coded)
        padded = coded and any(re.search(r"\D0\d", text) for text in self.texts)
        self.numeric = plain or (count > max(MAX_CATEGORIES, self.words.sum()) and not padded)
        rivals = {".": comma[good], ",": point[good]}  # A mark is sure if its rival fails.
        self.marks = {mark for mark in rivals if self.numeric and np.isnan(rivals[mark]).any()}

    def _first(self, which: np.ndarray) -> str:
        row = self.cells.index[np.argmax(which[self.codes])]
        return f"row {row}, column {self.name!r}, {self.cells[row][:40]!r}"

    def numbers(self, marks: set[str]) -> tuple[dict[str, pd.Series], str]:
        """The features, and how they were read or why there are none."""
        first, second = (self.comma, self.point) if marks == {","} else (self.point, self.comma)
        if len(marks) != 1 and (doubtful := abs(first - second) > 0).any():
            advice = "Give the decimal mark: --decimal . or --decimal ,"
            raise ValueError(f"in {self._first(doubtful)} can be read in two ways. {advice}")
        values = pd.Series(np.where(np.isnan(first), second, first)[self.codes], self.cells.index)
        named = _ID_NAME.fullmatch(fold(re.sub(r"(?<=[a-z])(?=I[dD]$)", " ", self.name)))
        counter = values.is_unique and values.max() - values.min() < 1.25 * len(values)
        if (counter or (named and values.nunique() > len(values) / 2)) and (values % 1 == 0).all():
            return {}, "an ID"
        gaps, features = values.isna(), {self.name: values.fillna(values.median())}
        how = "numbers" + f" in {self.unit!r}" * bool(self.unit)
        if self.bounds.any():
            how += f"; a bound counts as its number ({self._first(self.bounds)})"
        if self.words.any():
            how += f"; what is not a number is a gap ({self._first(self.words)})"
        if gaps.any():
            how += f"; the median fills {gaps.sum():,} gap(s)"
        if gaps.mean() >= 0.05:  # That a value is missing may say more than the value.
            features[f"{self.name} (missing)"] = gaps.astype(float)
            how += ", and a second feature marks them"
        return features, how

    def categories(self) -> tuple[dict[str, pd.Series], str]:
        """The features, and how they were read or why there are none."""
        folded = np.array(["" if t in MISSING else t for t in map(fold, self.texts)], object)
        values = pd.Series(folded[self.codes], self.cells.index, object)
        counts = values.value_counts().sort_index().sort_values(ascending=False, kind="stable")
        if sum(bool(_DATE.match(text)) for text in folded) > np.count_nonzero(folded) / 2:
            return {}, "dates or times"
        if not 2 <= len(counts) <= len(values) / 2:
            return {}, "empty or constant" if len(counts) < 2 else "an ID or free text"
        how = f"{len(counts):,} categories"
        if gaps := counts.get("", 0):
            how += f"; one of them holds {gaps:,} gap(s)"
        if len(rare := counts.index[MAX_CATEGORIES:]):
            how += f"; the {len(rare):,} rarest are merged"
        return {self.name: values.mask(values.isin(rare), "?").astype("category")}, how
