"""The book's source: its pages, and each notebook with its parameters."""

import ast
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

lazy import yaml  # `teachal init` works without the book's packages

from teachal_lib.files import files_under

type Json = dict[str, Any]


def book_files(root: Path) -> Iterator[Path]:
    """Yield every file that the book is made from."""
    return files_under(*(root / name for name in ("_config.yml", "_toc.yml", "book", "notebooks")))


def pages(root: Path) -> list[str]:
    """List the pages of _toc.yml in reading order, as paths without a suffix."""

    def walk(node: Any) -> Iterator[str]:
        if isinstance(node, list):
            for item in node:
                yield from walk(item)
        elif isinstance(node, dict):
            yield from (node[key] for key in ("root", "file") if key in node)
            yield from walk(list(node.values()))

    try:
        toc = yaml.safe_load((root / "_toc.yml").read_text(encoding="utf-8"))
    except yaml.YAMLError as error:
        raise ValueError(f"_toc.yml is not valid YAML: {error}") from None
    return [name.removesuffix(".ipynb").removesuffix(".md") for name in walk(toc)]


def tags(cell: Json) -> list[str]:
    """Return a cell's tags."""
    return cell["metadata"].get("tags", [])


def text(cell: Json) -> str:
    """Return a cell's source, which a notebook file stores line by line."""
    return "".join(cell["source"])


@dataclass
class Notebook:
    """A page that is computed."""

    name: str
    folder: Path
    content: Json
    defaults: Json
    overrides: Json = field(default_factory=dict)  # the parameters that differ from `defaults`
    given: list[Path] = field(default_factory=list)  # the paths among them

    @classmethod
    def read(cls, root: Path, name: str) -> Notebook:
        """Read the notebook `name`, refusing one that papermill could not parameterize."""
        try:
            content = json.loads((root / f"{name}.ipynb").read_text(encoding="utf-8"))
            cells = [cell for cell in content["cells"] if "parameters" in tags(cell)]
        except (ValueError, KeyError, TypeError) as error:
            raise ValueError(f"{name}.ipynb is not a notebook: {error}") from None
        if len(cells) != 1:
            raise ValueError(f"{name}.ipynb needs one cell tagged 'parameters', has {len(cells)}")
        defaults = {}
        try:
            for line in ast.parse(text(cells[0])).body:
                match line:
                    case ast.Assign([ast.Name(key)], v) | ast.AnnAssign(ast.Name(key), _, v) if v:
                        defaults[key] = ast.literal_eval(v)
                    case _:
                        raise ValueError
        except SyntaxError, ValueError:
            raise ValueError(
                f"the parameters cell of {name}.ipynb may hold only `name = literal` lines"
            ) from None
        return cls(name, (root / name).absolute().parent, content, defaults)


def notebooks(root: Path) -> list[Notebook]:
    """Read the notebooks of the book at `root`, in reading order."""
    return [Notebook.read(root, name) for name in pages(root) if (root / f"{name}.ipynb").exists()]


def select(book: Sequence[Notebook], only: Sequence[str]) -> list[Notebook]:
    """Return the notebooks with one of the names or folders in `only`; all if it is empty."""
    chosen = {}
    for wanted in only:
        part = Path(wanted).as_posix().removesuffix(".ipynb")
        found = {nb.name: nb for nb in book if f"/{part}/" in f"/{nb.name}/"}
        if not found:
            known = ", ".join(Path(nb.name).name for nb in book)
            raise ValueError(f"--only {wanted}: no such notebook. The notebooks are {known}")
        chosen.update(found)
    return list(chosen.values() or book)
