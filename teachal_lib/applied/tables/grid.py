"""A text file or a workbook as a grid of strings, within stated limits."""

import csv
import io
import re
from collections import Counter
from pathlib import Path
from typing import Any

import pandas as pd
lazy import chardet
lazy import python_calamine

from teachal_lib.applied.tables.columns import fold

MAX_BYTES = 250_000_000
MAX_ROWS = 2_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 50_000_000
MIN_ROWS = 30
HEAD = 50  # rows in which the header is sought
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1251", "cp932", "gb18030"]
_LIBSVM = re.compile(r"(?m)^[-+\d.]+(?:[ \t]+(?:qid|\d+):[-+\d.e]+)+[ \t]*(?:#.*)?$")


def key(name: object) -> str:
    """What two spellings of a column's name have in common."""
    return re.sub(r"[ _#-]", "", fold(str(name)))


def read_grid(
    path: Path, label: str, sheet: str | None, encoding: str | None, notes: list[str]
) -> tuple[pd.DataFrame, str]:
    """Return the cells, indexed by row number from 1, and the separator ("" for a workbook)."""
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"the file is over the limit of {MAX_BYTES // 10**6} MB. Save a sample.")
    if path.suffix.lower() in WORKBOOKS:
        grid, separator = _read_workbook(path, label, sheet, notes), ""
    elif sheet is not None:
        raise ValueError(f"--sheet is for workbooks ({', '.join(WORKBOOKS)}), not text files")
    else:
        grid, separator = _read_text(_decode(path, encoding, notes), notes)
    grid.index += 1
    return grid[[c for c in grid if any(map(str.strip, grid[c].to_numpy()))]], separator


def _check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise ValueError(
            f"the table has {rows:,} rows and {columns:,} columns, and the limits are "
            f"{MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells. Save a part."
        )


def _decode(path: Path, encoding: str | None, notes: list[str]) -> str:
    if encoding is None:
        found = chardet.detect(path.read_bytes(), max_bytes=MAX_BYTES, include_encodings=ENCODINGS)
        if (encoding := found["encoding"]) is None:
            raise ValueError("this is not a text file. Save the table as CSV or as .xlsx.")
        if not encoding.lower().startswith(("ascii", "utf")):
            notes.append(f"Read the text as {encoding}; --encoding names another.")
    try:
        return path.read_text(encoding).replace("\0", "").replace("\ufeff", "")
    except (UnicodeError, LookupError) as error:
        raise ValueError(f"{error}. Name the file's encoding with --encoding.") from error


def _read_text(text: str, notes: list[str]) -> tuple[pd.DataFrame, str]:
    if not text.strip():
        raise ValueError("the file is empty")
    # Comments at the top are blanked, except the last: NumPy writes its header as one.
    text = re.sub(r"\A(?:#.*\n)+(?=#)", lambda lines: "\n" * lines[0].count("\n"), text, count=1)
    head = "\n".join(text[:100_000].split("\n")[:200])
    if len(_LIBSVM.findall(head)) > 0.9 * head.count("\n"):
        raise ValueError("this is LIBSVM's sparse format (index:value). Save the table as CSV.")
    quote = max("\"'", key=lambda q: len(re.findall(rf"(?m)(^|[,;\t|]){q}.*?{q}([,;\t|]|$)", head)))
    escape = "\\" if re.search(r'\\"[^",;\t|\n]|\\""[,;\t|]', head) else None
    style: dict[str, Any] = {"quotechar": quote, "escapechar": escape, "skipinitialspace": True}
    # The separator gives the most rows one width. Spaces are common within cells, so count half.
    rows = {s: csv.reader(io.StringIO(head), delimiter=s, **style) for s in "\t;|, "}
    widths = {s: Counter(len(row) for row in rows[s] if len(row) > 1) for s in rows}
    sep = max(widths, key=lambda s: max(widths[s].values(), default=0) / (1 + (s == " ")))
    lines, width = text.count("\n") + (not text.endswith("\n")), max(widths[sep], default=1)
    _check_size(lines, width)
    names = range(width + 1)  # One to spare, for a stray separator at the end of a line.
    verbatim = {"dtype": object, "na_filter": False, "skip_blank_lines": False, "index_col": False}
    try:
        grid = pd.read_csv(io.BytesIO(text.encode()), sep=sep, names=names, **style, **verbatim)
    except pd.errors.ParserError as error:
        advice = f"Put quotes around a cell that holds {sep!r}, and close every quote."
        raise ValueError(f"{str(error).split('error: ')[-1].strip()}. {advice}") from error
    if joined := lines - len(grid):
        notes.append(f"Took {joined:,} line break(s) as part of a cell, since a quote was open.")
    return grid, sep


def _read_workbook(path: Path, label: str, sheet: str | None, notes: list[str]) -> pd.DataFrame:
    def merit(found: Any) -> tuple[bool, bool]:
        _check_size(found.height, found.width)
        top = (key(cell) for row in found.to_python(nrows=HEAD) for cell in row)
        return found.height >= MIN_ROWS, key(label) in top

    try:
        with python_calamine.load_workbook(path) as book:
            if sheet not in (None, *(names := book.sheet_names)):
                raise ValueError(f"--sheet must be one of {names}, got {sheet!r}")
            wanted = [sheet] if sheet else names
            sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in wanted)
            best = max(sheets, key=merit)
    except python_calamine.CalamineError as error:
        raise ValueError(f"cannot open the workbook ({error}). Save it again.") from error
    if len(names) > 1:
        notes.append(f"Read the sheet {best.name!r} of {names}; --sheet picks another.")
    cells = pd.DataFrame(best.to_python(skip_empty_area=False), dtype=object)
    return cells.map(lambda c: str(c).removesuffix(".0" * isinstance(c, float))).astype(object)
