"""A text file or a workbook as a grid of strings, within stated limits."""

import io
import re
from pathlib import Path

import chardet
import clevercsv
import pandas as pd
import python_calamine

MAX_BYTES = 250_000_000
MAX_ROWS = 2_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 50_000_000
MIN_ROWS = 30
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def read_grid(path: Path, sheet: str | None, notes: list[str]) -> tuple[pd.DataFrame, str]:
    """Return the cells, indexed by row number from 1, and the separator ("" for a workbook)."""
    if (size := path.stat().st_size) > MAX_BYTES:
        raise ValueError(
            f"the file has {size / 1e6:,.0f} MB, and the limit is {MAX_BYTES // 10**6} MB. "
            "Save a random sample of its rows."
        )
    if path.suffix.lower() in WORKBOOKS:
        grid, separator = _read_workbook(path, sheet, notes), ""
    elif sheet is not None:
        raise ValueError(f"--sheet is for workbooks ({', '.join(WORKBOOKS)}), not text files")
    else:
        grid, separator = _read_text(path, notes)
    grid.index += 1
    return grid[[c for c in grid if any(map(str.strip, grid[c].to_numpy()))]], separator


def _check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise ValueError(
            f"the table has {rows:,} rows and {columns:,} columns, and the limits are "
            f"{MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells. Save a part."
        )


def _read_text(path: Path, notes: list[str]) -> tuple[pd.DataFrame, str]:
    encoding = chardet.detect(path.read_bytes(), max_bytes=MAX_BYTES)["encoding"]
    if encoding is None:
        raise ValueError("this is not a text file. Save the table as CSV or as .xlsx.")
    text = path.read_text(encoding, errors="replace").replace("\0", "")
    if not text.strip():
        raise ValueError("the file is empty")
    # Comments at the top are blanked, except the last: NumPy writes its header as one.
    text = re.sub(r"\A(?:#.*\n)+(?=#)", lambda lines: "\n" * lines[0].count("\n"), text, count=1)
    head = "\n".join(text[:100_000].split("\n", 200)[:-1]) or text[:100_000]
    dialect = clevercsv.Detector().detect(head, delimiters=[",", ";", "\t", "|", " "])
    if dialect is None or not dialect.delimiter:
        raise ValueError(
            "found no columns. Separate them by commas, semicolons, tabs, bars or spaces."
        )
    width = max(map(len, clevercsv.reader(io.StringIO(head), dialect)))
    lines = text.count("\n") + (not text.endswith("\n"))
    _check_size(lines, width)
    try:
        grid = pd.read_csv(
            io.BytesIO(text.encode()),
            sep=dialect.delimiter,
            quotechar=dialect.quotechar or '"',
            escapechar=dialect.escapechar or None,
            names=range(width + 1),  # One to spare, for a stray separator at the end of a line.
            index_col=False,
            dtype=object,
            na_filter=False,
            skipinitialspace=True,
            skip_blank_lines=False,
        )
    except pd.errors.ParserError as error:
        raise ValueError(
            f"{str(error).split('error: ')[-1].strip()}. Put quotes around a cell that holds "
            f"{dialect.delimiter!r}, and close every quote."
        ) from error
    if lines > len(grid):
        notes.append(
            f"Took {lines - len(grid):,} line break(s) as part of a quoted cell. If rows are "
            "missing, look for a stray quote."
        )
    return grid, dialect.delimiter


def _as_typed(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _read_workbook(path: Path, sheet: str | None, notes: list[str]) -> pd.DataFrame:
    try:
        with python_calamine.load_workbook(path) as book:
            names = book.sheet_names
            if sheet is not None and sheet not in names:
                raise ValueError(f"--sheet must be one of {names}, got {sheet!r}")
            for name in names if sheet is None else [sheet]:
                found = book.get_sheet_by_name(name, load_merged_cells=False)
                if found.height >= MIN_ROWS:
                    _check_size(found.height, found.width)
                    if len(names) > 1:
                        notes.append(f"Read the sheet {name!r} of {names}; --sheet picks another.")
                    rows = found.to_python(skip_empty_area=False)
                    return pd.DataFrame([list(map(_as_typed, row)) for row in rows], dtype=object)
    except python_calamine.CalamineError as error:
        raise ValueError(f"cannot open the workbook ({error}). Save it again.") from error
    raise ValueError(f"found no sheet with at least {MIN_ROWS} rows among {sheet or names}")
