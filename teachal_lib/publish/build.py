"""`teachal build`: run what is out of date, then render what has changed."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from filelock import FileLock, Timeout

from teachal_lib.files import PACKAGE, digest, files_under, write_text
from teachal_lib.publish import printing, site, source
from teachal_lib.publish.execute import Runs
from teachal_lib.publish.parameters import parameterize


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
    parameterize(chosen, parameters or {})
    site.refuse_another(out / "html")
    out.mkdir(parents=True, exist_ok=True)
    lock = FileLock(out / ".teachal.lock")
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
        for nb in chosen:
            if not nb.overrides:
                runs.drop_custom(nb)
        if left := len(runs.stale(book) if only else []):
            log(f"Left out of date by --only: {left} of {len(book)} notebooks.")
        _render_if_changed(root, book, runs, out, log)
        log(f"The book is at {out / 'html' / 'index.html'}")
        if pdf:
            log("Printing.")
            printing.publish(out, source.pages(root), log)
            log(f"The PDF is at {out / 'teachal.pdf'}")
    finally:
        lock.release()


def _render_if_changed(
    root: Path, book: Sequence[source.Notebook], runs: Runs, out: Path, log: Callable[[str], object]
) -> None:
    default = {nb.name: runs.last(nb, custom=False) for nb in book}
    shown = {nb.name: runs.last(nb, custom=True) or default[nb.name] for nb in book}
    library = digest(runs.inputs, files=files_under(PACKAGE / "publish"))
    stamps = [(run.get("key"), run.get("seconds")) for run in (*default.values(), *shown.values())]
    inputs = digest(library, stamps, files=source.book_files(root))
    rendered = out / site.WORK / "rendered"

    def state() -> str:
        """Fingerprint the site with its inputs, so that a damaged site counts as a change."""
        return digest(inputs, [(p.name, p.stat().st_size) for p in files_under(out / "html")])

    with contextlib.suppress(FileNotFoundError):
        if rendered.read_bytes() == state().encode():
            log("Nothing has changed.")
            return
    log("Rendering.")
    site.render(root, book, default, shown, out, library, log)
    write_text(rendered, state())
