"""Where the book's files are, how to fingerprint files, and how to write one whole."""

import hashlib
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the book inside the package; in a checkout it lies beside the package.
SHIPPED = PACKAGE / "_book" if (PACKAGE / "_book").is_dir() else PACKAGE.parent


def book_root() -> Path:
    """Return the copy of the book that holds the working directory, else the shipped one."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / "_toc.yml").is_file() and (folder / "book").is_dir():
            return folder
    return SHIPPED


def files_under(*paths: Path) -> Iterator[Path]:
    """Yield the given files and those in the given folders, but for hidden files and caches."""
    for path in paths:
        if path.name.startswith((".", "__pycache__")):
            continue
        if path.is_dir():
            yield from files_under(*sorted(path.iterdir()))
        elif path.is_file():
            yield path


def digest(*values: Any, files: Iterable[Path] = ()) -> str:
    """Return a fingerprint of some values and of the names and contents of some files."""
    state = hashlib.sha256(repr(values).encode())
    for file in files:
        state.update(file.name.encode() + hashlib.sha256(file.read_bytes()).digest())
    return state.hexdigest()


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a temporary path to write to, and move it onto `path` if the block succeeds.

    The temporary file is hidden, lies beside `path` and has the same suffix. Missing folders are
    made. If the block fails, whatever was at `path` stays as it was. A link is followed, and a
    replaced file keeps its mode.
    """
    path = Path(path).resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".partial-{uuid.uuid4().hex[:12]}{path.suffix}")
    try:
        yield temporary
        with temporary.open("r+b") as file:
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(path, temporary)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def write_text(path: str | os.PathLike[str], text: str) -> None:
    """Replace the file at `path` with `text`, in UTF-8."""
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8", newline="\n")
