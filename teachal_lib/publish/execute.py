"""Run notebooks through papermill, in parallel, unless their last run is still current."""

import contextlib
import json
import logging
import math
import os
import re
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed, wait
from pathlib import Path
from typing import Any

lazy import nbformat
lazy import papermill
lazy import psutil
lazy from joblib import cpu_count
lazy from jupyter_client.manager import AsyncKernelManager

from teachal_lib.files import PACKAGE, digest, files_under, write_text
from teachal_lib.publish.parameters import inputs
from teachal_lib.publish.source import Json, Notebook, pages, tags, text
from teachal_lib.publish.workspace import data_environment
lazy from teachal_lib.pruning import warm_up

FORMAT = 2  # of a kept run
KERNEL_ENVIRONMENT = {
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
}


def _failure(name: str, cell: Json, cause: object) -> ValueError:
    place = cell.get("metadata", {}).get("place", "its set-up")
    return ValueError(f"{name}.ipynb failed in {place}: {cause}")


def run(notebook: Json, name: str, parameters: Json, folder: Path | None = None) -> Json:
    """Run a notebook in a new kernel in `folder`. A failure is a ValueError naming the cell."""

    class Kernel(AsyncKernelManager):
        async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
            # papermill's own `cwd` would move the whole process, and so the other kernels too.
            env = os.environ | KERNEL_ENVIRONMENT | data_environment()
            await super().start_kernel(**options | {"env": env, "cwd": folder})

    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    node = nbformat.reads(json.dumps(notebook), 4)
    for number, cell in enumerate(node.cells, 1):  # before papermill inserts a cell of its own
        cell.metadata["place"] = f"cell {number}"
    started: list[Json] = [{}]
    try:
        return papermill.execute_notebook(
            node,
            None,
            parameters,
            kernel_name="python3",
            language="python",
            progress_bar=False,
            on_cell_execute=lambda cell, cell_index: started.append(cell),
            kernel_manager_class=Kernel,
            extra_arguments=["--log-level=CRITICAL"],
        )
    except papermill.PapermillExecutionError as error:
        frames = (re.sub(r"\x1b\[[0-9;]*m", "", frame) for frame in error.traceback)
        trace = "".join(frame for frame in frames if frame.lstrip().startswith("Cell"))
        raise _failure(name, started[-1], f"{error.ename}: {error.evalue}\n\n{trace}") from None
    except RuntimeError as error:  # the kernel died
        raise _failure(name, started[-1], error) from None


class Runs:
    """Each notebook's last successful runs, kept in `folder` under a checksum.

    The book's run has the default parameters. A run with others is kept beside it, and is the one
    that the page shows until the page is built with the defaults again.
    """

    def __init__(self, root: Path, folder: Path) -> None:
        self.folder = folder
        self.taken = {p for name in pages(root) for p in (root / name).absolute().parents}
        library = [p for p in PACKAGE.iterdir() if p.name not in ("_book", "publish", "cli.py")]
        data = os.environ.get("TEACHAL_DATA")
        tables = sorted(Path(data).glob("*.npz")) if data else []
        self.inputs = digest(
            [(p.name, p.stat().st_size, p.stat().st_mtime_ns) for p in tables],
            files=files_under(*sorted(library), root / "book" / "results"),
        )

    def key(self, nb: Notebook) -> str:
        """Fingerprint all that a run depends on."""
        files = inputs(nb, self.taken)
        places = [path.relative_to(nb.folder) for path in files if path.is_relative_to(nb.folder)]
        cells = [(cell["cell_type"], text(cell), tags(cell)) for cell in nb.content["cells"]]
        return digest(self.inputs, cells, sorted(nb.overrides.items()), places, files=files)

    def _path(self, nb: Notebook, custom: bool) -> Path:
        return self.folder / f"{nb.name}.{'custom-run' if custom else 'run'}"

    def last(self, nb: Notebook, *, custom: bool) -> Json:
        """Return a run's key, seconds, parameters and cells; {} if there is none intact."""
        try:
            checksum, body = self._path(nb, custom).read_text("utf-8").split("\n", 1)
        except FileNotFoundError, ValueError:
            return {}
        return json.loads(body) if checksum == digest(FORMAT, body) else {}

    def drop_custom(self, nb: Notebook) -> None:
        """Let the page show the book's run."""
        self._path(nb, custom=True).unlink(missing_ok=True)

    def stale(self, book: Sequence[Notebook]) -> list[Notebook]:
        """Return the notebooks that are out of date, those that were slowest last time first."""
        last = {nb.name: self.last(nb, custom=bool(nb.overrides)) for nb in book}
        found = [nb for nb in book if last[nb.name].get("key") != self.key(nb)]
        return sorted(found, key=lambda nb: -last[nb.name].get("seconds", math.inf))

    def _execute(self, nb: Notebook) -> str:
        key, start = self.key(nb), time.perf_counter()
        cells = run(nb.content, nb.name, nb.overrides, nb.folder)["cells"]
        for cell in cells:
            for output in cell.get("outputs", []):
                if output.get("metadata", {}).get("teachal_check") is False:
                    raise _failure(nb.name, cell, "its self-check fails")
        seconds = time.perf_counter() - start
        body = json.dumps({"key": key, "seconds": seconds, "with": nb.overrides, "cells": cells})
        write_text(self._path(nb, bool(nb.overrides)), f"{digest(FORMAT, body)}\n{body}")
        return f"{nb.name}.ipynb ran in {seconds:.1f} s"

    def execute(self, book: Sequence[Notebook], log: Callable[[str], object]) -> None:
        """Run the notebooks side by side. A failure or Ctrl-C stops those that are running."""
        if len(book) > 1:  # else the first kernels would all compile the same code
            warm_up()
        this = psutil.Process()
        others = set(this.children())
        with ThreadPoolExecutor(cpu_count() + 1) as pool:  # a kernel idles as it starts and ends
            futures = [pool.submit(self._execute, nb) for nb in book]
            try:
                for done, future in enumerate(as_completed(futures), 1):
                    log(f"[{done}/{len(book)}] {future.result()}")
            finally:
                running = [future for future in futures if not future.cancel()]
                while wait(running, timeout=0.1).not_done:
                    for kernel in set(this.children()) - others:
                        with contextlib.suppress(psutil.NoSuchProcess):
                            kernel.kill()
