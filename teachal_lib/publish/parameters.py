"""The parameters that a user gives, and the files that a notebook may read."""

import ast
import contextlib
import html
import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from teachal_lib.files import files_under
from teachal_lib.publish.source import Json, Notebook, text

PATH_KEY = re.compile(r"(\w+_)?(file|filename|path|table|folder|dir|directory)s?")
# What may name a file in code: anything between quotes, and the notebook after a %run.
QUOTED = re.compile(r"""(?<=["'])[^"'\n]+(?=["'])|[\w./-]+\.ipynb""")


def _file(value: str) -> str:
    """The file's part of ``file.py:MyRule``. Any other value is returned whole."""
    return re.sub(r"(?<=\.py):[\w.]+$", "", value)


def _is_path(key: str, name: str, nb: Notebook) -> bool:
    """A bare word, such as a column's name, does not become a path because a file shares it."""
    if not name or "://" in name:
        return False
    if PATH_KEY.fullmatch(key) or name.startswith(("./", "../")):
        return True
    exists = any(map(os.path.exists, (Path(name), nb.folder / name)))
    return exists and bool(Path(name).suffix or Path(name).parent.name)


def _located(key: str, value: Any, nb: Notebook) -> Any:
    """Make the paths in a value absolute, because a notebook runs in its own folder."""
    match value:
        case str() if _is_path(key, name := _file(value), nb):
            nb.given.append(Path(name).absolute())
            return f"{nb.given[-1]}{value.removeprefix(name)}"
        case list() | tuple():
            return [_located(key, item, nb) for item in value]
        case dict():
            return {name: _located(key, item, nb) for name, item in value.items()}
        case str() | int() | float() | None:
            return value
    raise ValueError(f"-p {key}: give text, a number, a list or a dict, not {value!r}")


def parameterize(chosen: Sequence[Notebook], parameters: Mapping[str, str]) -> None:
    """Give each parameter, as typed on a command line, to the notebooks that have it."""
    for key, typed in parameters.items():
        takers = [nb for nb in chosen if key in nb.defaults]
        if not takers:
            known = ", ".join(sorted({key for nb in chosen for key in nb.defaults}))
            raise ValueError(f"unknown parameter {key!r}. The known ones are {known}")
        for nb in takers:
            value, default = typed, nb.defaults[key]
            if not isinstance(default, str):
                with contextlib.suppress(SyntaxError, ValueError):
                    value = ast.literal_eval(typed)
            value = _located(key, value, nb)
            if value != (list(default) if isinstance(default, tuple) else default):
                nb.overrides[key] = value


def as_html(overrides: Json) -> str:
    """Return the settings on one line. Inside a block of HTML, nothing in it is read as markup."""
    return ", ".join(f"<code>{html.escape(f'{k} = {v!r}')}</code>" for k, v in overrides.items())


def _data_under(folder: Path, taken: Collection[Path]) -> Iterator[Path]:
    for path in sorted(folder.glob("[!.]*")):
        if path.is_file() and path.suffix != ".ipynb":
            yield path
        elif path.is_dir() and not (
            path in taken
            or path.name in ("_build", "__pycache__")
            or (path / "pyvenv.cfg").exists()
        ):
            yield from _data_under(path, taken)


def inputs(nb: Notebook, taken: Collection[Path]) -> list[Path]:
    """List the files in a notebook's folder, and those that its code or its parameters name.

    The subfolders in `taken` belong to other pages. A module brings the modules beside it.
    """
    code = "\n".join(text(cell) for cell in nb.content["cells"] if cell["cell_type"] == "code")
    quoted = (nb.folder / _file(name) for name in QUOTED.findall(code))
    named = list(filter(os.path.isfile, [*quoted, *nb.given]))
    modules = (other for p in named if p.suffix == ".py" for other in p.parent.glob("*.py"))
    folders = filter(os.path.isdir, [nb.folder, *nb.given])
    beside = (path for folder in folders for path in _data_under(folder, taken))
    return sorted({*named, *files_under(*modules), *beside})
