"""Render executed notebooks and prose as a site, and put it in place only when it is whole."""

import contextlib
import gc
import io
import json
import re
import shutil
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

lazy from jupyter_book.sphinx import build_sphinx
lazy from sphinx.util.console import nocolor

from teachal_lib.files import digest, write_text
from teachal_lib.publish import editions, ownership, verdicts, widgets
from teachal_lib.publish.source import Json, Notebook, book_files, pages, text

WORK = Path("stage", "teachal-cache")  # in the build folder: the one place that is ours to empty
PAGES = (".md", ".ipynb")
RESULT = r"(?:[A-Z][a-z]+ )+\d+(?:\.\d+)?"  # such as Lemma 7, or Main Theorem 0.1
REDIRECT = """<!doctype html><meta charset="utf-8"><title>teachal</title>
<link rel="icon" href="data:,">
<meta http-equiv="refresh" content="0; url={0}.html"><a href="{0}.html">Open the book</a>
"""


def _is_ours(site: Path) -> bool:
    front = site / "index.html"
    return front.is_file() and front.read_bytes().startswith(REDIRECT.splitlines()[0].encode())


def refuse_another(site: Path) -> None:
    """Raise FileExistsError if `site` holds another project's pages."""
    repairable = (site / ownership.RECORD).exists() and not (site / "index.html").exists()
    if site.is_file() or (any(site.rglob("*.html")) and not (_is_ours(site) or repairable)):
        raise ownership.in_the_way(site)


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


def _add_students(book: Sequence[Notebook], runs: Mapping[str, Json], path: Path) -> None:
    path.parent.mkdir()
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("README.md", Path(__file__).with_name("students.md").read_bytes())
        for nb in book:
            archive.writestr(f"{nb.name}.ipynb", editions.for_students(nb, runs[nb.name]))


def _search_terms(book: Sequence[Notebook], claims: Sequence[Json]) -> dict[str, list[str]]:
    """Sphinx's search skips numbers, but for those in the index. So list each page's entries.

    They are the names and numbered results in its title, and the results that it judges and
    that no title has.
    """
    terms = {}
    for nb in book:
        title = text(nb.content["cells"][0]).partition("\n")[0]
        terms[nb.name] = re.findall(rf"{RESULT}|(?<=^# )[\w⁺ -]+(?=:)", title)
    titled = {term for found in terms.values() for term in found}
    for row in claims:
        result = row["id"].split("/")[1].replace("-", " ").capitalize()
        if re.fullmatch(RESULT, result) and result not in titled:
            terms[row["page"].removesuffix(".html")].append(result)
    return terms


def render(
    root: Path,
    book: Sequence[Notebook],
    default: Mapping[str, Json],
    shown: Mapping[str, Json],
    build: Path,
    library: str,
    log: Callable[[str], object],
) -> None:
    """Make `build`/html from the book at `root`. `library` fingerprints the library's source.

    Each page has the run that is `shown`, and a `default` run that gives the book's verdicts.
    """
    claims = verdicts.gather({name: default[name] or run for name, run in shown.items()})
    totals = verdicts.totals(claims, missing=sum(not run for run in default.values()))
    files = {
        path.relative_to(root).as_posix(): path.read_bytes()
        for path in book_files(root)
        if not path.is_relative_to(root / "book" / "results")
    }
    custom = {f"{name}.html" for name, run in shown.items() if run.get("with")}
    files["book/claims.md"] = verdicts.page(claims, totals, custom).encode()
    scripts = widgets.move_out(shown)
    terms = _search_terms(book, claims)
    for nb in book:
        page = editions.for_book(nb, shown[nb.name], default[nb.name], totals, terms[nb.name])
        files[f"{nb.name}.ipynb"] = page.encode()
    work, site, new = build / WORK, build / "html", build / WORK / "site"
    _sphinx(_stage(files, work, library), work / "html")
    (work / "finished").touch()

    shutil.rmtree(new, ignore_errors=True)
    try:
        shutil.copytree(work / "html", new, copy_function=shutil.copyfile)
        # The theme's icons also come as a font, so every page can do without these 1.5 MB.
        write_text(new / "_static/scripts/fontawesome.js", "")
        write_text(new / "claims.json", json.dumps(claims, indent=1, ensure_ascii=False) + "\n")
        write_text(new / "index.html", REDIRECT.format(pages(root)[0]))
        for name, script in scripts.items():
            write_text(new / name, script)
        _add_students(book, default, new / "downloads" / "students.zip")
        made = ownership.listing(new)
        # Version 0.1 kept no record. It made the same files, and those that it left in its cache.
        earlier = [*made, *ownership.listing(build / "stage" / "html")] if _is_ours(site) else []
        ownership.install(made, site, log, unrecorded=earlier)
    except shutil.Error as error:  # it lists every file; on a full disk the first says it all
        raise OSError(error.args[0][0][2]) from None
    finally:
        shutil.rmtree(new, ignore_errors=True)
