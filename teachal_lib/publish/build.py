"""`teachal build`: run what is out of date, then render what has changed."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from filelock import FileLock, Timeout

from teachal_lib.files import PACKAGE, digest, files_under, write_text
from teachal_lib.publish import printing, site, source
from teachal_lib.publish.execute import Runs


def build(
    root: Path,
    out: Path,
    *,
    only: Sequence[str] = (),
    parameters: Mapping[str, str] | None = None,
    pdf: bool = False,
    log: Callable[[str], object] = print,
) -> None:
    """Build the book at `root` into `out`/html, and with `pdf` also into `out`/teachal.pdf.

    Notebooks that `only` leaves out are not run: their pages show their last run.
    """
    book = source.notebooks(root)
    chosen = source.select(book, only)
    source.parameterize(chosen, parameters or {})
    out.mkdir(parents=True, exist_ok=True)
    lock = FileLock(out / "build.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        log(f"Waiting for another build in {out} to finish.")
        lock.acquire()
    try:
        runs = Runs(root, out / "runs")
        if stale := runs.stale(chosen):
            log(f"Running {len(stale)} of {len(book)} notebooks.")
            runs.execute(stale, log)
        if left := len(runs.stale(book) if only else []):
            log(f"Left out of date by --only: {left} of {len(book)} notebooks.")
        _render_if_changed(root, book, runs, out, log)
        log(f"The book is at {out / 'html' / 'index.html'}")
        if pdf:
            log("Printing.")
            printing.to_pdf(out / "html", source.pages(root), out / "teachal.pdf")
            log(f"The PDF is at {out / 'teachal.pdf'}")
    finally:
        lock.release()


def _render_if_changed(
    root: Path, book: Sequence[source.Notebook], runs: Runs, out: Path, log: Callable[[str], object]
) -> None:
    last = {nb.name: runs.last(nb) for nb in book}
    library = digest(runs.inputs, files=files_under(PACKAGE / "publish"))
    inputs = digest(
        library, [run.get("key") for run in last.values()], files=source.book_files(root)
    )

    def state() -> str:
        """Fingerprint the site with its inputs, so that a damaged site counts as a change."""
        return digest(inputs, [(p.name, p.stat().st_size) for p in files_under(out / "html")])

    with contextlib.suppress(FileNotFoundError):
        if (out / "rendered").read_bytes() == state().encode():
            log("Nothing has changed.")
            return
    log("Rendering.")
    site.render(root, book, last, out, library)
    write_text(out / "rendered", state())
