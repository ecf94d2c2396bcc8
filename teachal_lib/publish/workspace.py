"""A reader's own copy of the book: `teachal init` makes it and `teachal lab` opens it."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

lazy from jupyterlab.labapp import LabApp

from teachal_lib.files import SHIPPED, replacing
from teachal_lib.publish.source import book_files

FRONT = "notebooks/index.ipynb"


def init(folder: Path) -> tuple[int, list[Path]]:
    """Copy the book into `folder`, but no file that is already there.

    Returns the number of files copied, and those that were kept although they differ.
    """
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file; name a folder")
    copied, kept = 0, []
    for original in list(book_files(SHIPPED)):
        target = folder / original.relative_to(SHIPPED)
        if not target.exists() and not target.is_symlink():
            with replacing(target) as temporary:
                shutil.copyfile(original, temporary)  # writable, even from a read-only install
            copied += 1
        elif not target.is_file() or target.read_bytes() != original.read_bytes():
            kept.append(target)
    return copied, kept


def nearest_notebooks() -> Path | None:
    """Return the folder that `teachal lab` is asked for: a book, or an unpacked students.zip.

    The nearest wins, so that a student's notebooks inside a book do not open the book's.
    """
    here = Path.cwd()
    for folder in (here, *here.parents):
        inside = here == folder or here.is_relative_to(folder / "notebooks")
        if (folder / FRONT).exists() or (inside and any((folder / "notebooks").rglob("*.ipynb"))):
            return folder
    return here if any(here.glob("*.ipynb")) or any(here.glob(f"*/{FRONT}")) else None


def data_environment() -> dict[str, str]:
    """Return TEACHAL_DATA as an absolute path, for kernels that start in other folders."""
    data = os.environ.get("TEACHAL_DATA")
    return {"TEACHAL_DATA": str(Path(data).expanduser().absolute())} if data else {}


def lab(root: Path, options: Sequence[str]) -> None:
    """Serve JupyterLab on loopback, behind Jupyter's token, until it is stopped."""
    os.environ.update(data_environment())
    front = f"/tree/{FRONT}" if (root / FRONT).exists() else ""
    LabApp.serverapp_config["tornado_settings"] = {"page_config_hook": _without_news}
    LabApp.launch_instance(
        [
            "--ip=127.0.0.1",
            f"--ServerApp.root_dir={root}",
            f"--LabApp.default_url=/lab{front}",
            # Each of these would go to the network.
            "--LabApp.news_url=None",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
            *options,
        ]
    )


def _without_news(handler: object, page: dict[str, Any]) -> dict[str, Any]:
    """Leave out JupyterLab's question about news, which would cover a widget in class."""
    page["disabledExtensions"].append("@jupyterlab/apputils-extension:announcements")
    return page
