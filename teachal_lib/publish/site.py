"""Render executed notebooks and prose as a site, and swap it in only when it is whole."""

import contextlib
import gc
import io
import json
import re
import shutil
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from teachal_lib.files import digest, write_text
from teachal_lib.publish import editions, verdicts
from teachal_lib.publish.source import Json, Notebook, book_files, pages

PAGES = (".md", ".ipynb")
REDIRECT = """<!doctype html><meta charset="utf-8"><title>teachal</title>
<link rel="icon" href="data:,">
<meta http-equiv="refresh" content="0; url={0}.html"><a href="{0}.html">Open the book</a>
"""


def _stage(files: Mapping[str, bytes], work: Path, library: str) -> Path:
    """Write the files that changed, so that Sphinx renders only those.

    It starts afresh when the last rendering did not finish, or when something changed that shows
    on other pages: a name, a title, a file that is not a page, the library's docstrings.
    """
    shared = {
        name: re.findall(rb"# [^\n\\]*", content)[:1] if name.endswith(PAGES) else content
        for name, content in files.items()
    }
    layout = work / digest(library, shared)[:16]
    if not (work / "finished").exists() or not layout.exists():
        shutil.rmtree(work, ignore_errors=True)
    (work / "finished").unlink(missing_ok=True)
    for name, content in files.items():
        path = work / "source" / name
        if not path.exists() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    layout.touch()
    return work / "source"


@contextlib.contextmanager
def _objects_hidden() -> Iterator[None]:
    """sphinx-external-toc inspects every object in the process, and fails on a dead weak proxy."""
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()


def _sphinx(source: Path, out: Path) -> None:
    """Run Jupyter Book with warnings as errors."""
    from jupyter_book.sphinx import build_sphinx
    from sphinx.util.console import nocolor

    nocolor()
    with _objects_hidden(), contextlib.redirect_stderr(io.StringIO()) as messages:
        status = build_sphinx(
            source,
            out,
            noconfig=True,
            path_config=source / "_config.yml",
            confoverrides={"external_toc_path": "_toc.yml", "latex_individualpages": False},
            quiet=True,
            warningiserror=True,
            keep_going=True,
        )
    if isinstance(status, KeyboardInterrupt | OSError):
        raise status
    if status:
        report = messages.getvalue().replace(str(source / "_")[:-1], "").strip()
        raise ValueError(f"the book did not render cleanly:\n{report}")


def _add_downloads(root: Path, book: Sequence[Notebook], folder: Path) -> None:
    folder.mkdir()
    with zipfile.ZipFile(folder / "students.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for nb in book:
            name, student = f"{nb.name}.ipynb", editions.for_students(nb)
            write_text(folder / name, (root / name).read_text(encoding="utf-8"))
            write_text(folder / "students" / name, student)
            archive.writestr(name, student)


def render(
    root: Path, book: Sequence[Notebook], runs: Mapping[str, Json], build: Path, library: str
) -> None:
    """Make `build`/html from the book at `root`. `library` fingerprints the library's source."""
    claims = verdicts.gather(runs)
    files = {
        path.relative_to(root).as_posix(): path.read_bytes()
        for path in book_files(root)
        if not path.is_relative_to(root / "book" / "results")
    }
    files["book/claims.md"] = verdicts.page(claims).encode()
    files |= {f"{nb.name}.ipynb": editions.for_book(nb, runs[nb.name]).encode() for nb in book}
    work, site, new, old = (build / name for name in ("stage", "html", "html.new", "html.old"))
    _sphinx(_stage(files, work, library), work / "html")
    (work / "finished").touch()

    shutil.rmtree(new, ignore_errors=True)
    try:
        shutil.copytree(work / "html", new, copy_function=shutil.copyfile)
        write_text(new / "claims.json", json.dumps(claims, indent=1, ensure_ascii=False) + "\n")
        write_text(new / "index.html", REDIRECT.format(pages(root)[0]))
        _add_downloads(root, book, new / "downloads")
        if site.exists():
            shutil.rmtree(old, ignore_errors=True)
            site.rename(old)
        new.rename(site)
    except shutil.Error as error:  # it lists every file; on a full disk the first says it all
        raise OSError(error.args[0][0][2]) from None
    finally:
        shutil.rmtree(new, ignore_errors=True)
    shutil.rmtree(old, ignore_errors=True)
