"""Read the table, run the repeats, and write the three files."""

import json
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from teachal_lib.applied.comparison.repeats import SETTINGS, run_repeats
from teachal_lib.applied.comparison.report import findings, render
from teachal_lib.applied.comparison.splits import copies
from teachal_lib.applied.comparison.summary import summarise
from teachal_lib.applied.tables import Table, read_table
from teachal_lib.files import replacing
from teachal_lib.pruning import Rule

__all__ = ["compare"]

FORMAT = 1
# How each file starts. Only a file that starts so is taken for an earlier output, and replaced.
OPENINGS = {
    "curves.csv": "method,repeat,rounds,labels,error\n",
    "summary.json": '{\n "generator": "teachal compare"',
    "report.html": "<!doctype html>\n<!-- teachal compare -->",
}


def compare(
    file: str | Path,
    label: str | int,
    out: str | Path,
    *,
    positive: str | None = None,
    ignore: Sequence[str] = (),
    sheet: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    rules: Sequence[str | Rule] = (),
    repeats: int = 5,
    seed: int = 0,
    jobs: int = -1,
    scheduler: str | None = None,
    log: Callable[[str], object] = print,
) -> Path:
    """Write report.html, curves.csv and summary.json into `out`, and return the report's path.

    The options are those of ``teachal compare``. Each of `rules` is a `Rule`, or names one as
    ``"file.py:MyRule"``.
    """
    file, out = Path(file), Path(out)
    _check_destination(file, out)
    table = read_table(
        file,
        label,
        positive=positive,
        ignore=ignore,
        sheet=sheet,
        decimal=decimal,
        encoding=encoding,
    )
    rules = [rules] if isinstance(rules, str) else rules
    if extra := len(table.y) - len(set(copies(table))):
        table.notes.insert(
            0, f"{extra:,} row(s) are copies of others. None is tested after its copy was streamed."
        )
    log(
        f"Read {len(table.y):,} rows and {len(table.columns_used):,} feature column(s). The label "
        f"{table.label!r} sets {table.classes[1]!r} against {table.classes[0]!r}."
    )
    for note in table.notes:
        log(note)
    curves = run_repeats(table, repeats, seed, jobs, scheduler, rules)
    own = [rule if isinstance(rule, str) else type(rule).__name__ for rule in rules]
    summary: dict[str, Any] = {
        "generator": "teachal compare",
        "format": FORMAT,
        "data": _describe(table),
        "settings": {"repeats": repeats, "seed": seed, **SETTINGS, "rules": own},
        "results": summarise(curves),
    }
    texts = {
        "curves.csv": curves.round(6).to_csv(index=False, lineterminator="\n"),
        "summary.json": json.dumps(summary, indent=1, ensure_ascii=False, allow_nan=False) + "\n",
        "report.html": render(file.name, summary),
    }
    with ExitStack() as stack:  # none is moved into place until all are written
        for name, text in texts.items():
            temporary = stack.enter_context(replacing(out / name))
            temporary.write_text(text, encoding="utf-8", errors="replace", newline="\n")
    for finding in findings(summary["results"]):
        log(finding)
    return out / "report.html"


def _describe(table: Table) -> dict[str, Any]:
    return {
        "rows": len(table.y),
        "columns_used": list(table.columns_used),
        "columns_dropped": list(table.columns_dropped),
        "columns": {
            table.label: "the label",
            **table.columns_used,
            **{column: f"dropped: {why}" for column, why in table.columns_dropped.items()},
        },
        "label": table.label,
        "negative": table.classes[0],
        "positive": table.classes[1],
        "positive_rows": int((table.y > 0).sum()),
        "notes": table.notes,
    }


def _check_destination(file: Path, out: Path) -> None:
    nearest = next(folder for folder in (out, *out.absolute().parents) if folder.exists())
    if not nearest.is_dir():
        raise ValueError(f"--out must be a folder, and {nearest} is a file")
    for name, opening in OPENINGS.items():
        if (path := out / name).exists():
            with path.open(encoding="utf-8", errors="replace") as earlier:
                if earlier.read(len(opening)) != opening or path.samefile(file):
                    raise ValueError(f"{path} would be overwritten. Choose another --out.")
