"""Put built files in their place, and destroy nothing that the build did not make.

A folder that gets files keeps a record of their names and fingerprints.
"""

import shutil
from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from teachal_lib.files import digest, write_text

RECORD = ".made-by-teachal"


def listing(folder: Path) -> dict[str, Path]:
    """Return every file under `folder`, by its name there."""
    return {p.relative_to(folder).as_posix(): p for p in folder.rglob("*") if p.is_file()}


def in_the_way(path: Path) -> FileExistsError:
    """Return the error for a place that the build needs, and that holds someone else's work."""
    return FileExistsError(f"teachal did not make {path}, and will not replace it. Move it away.")


def _entry(name: str, path: Path) -> tuple[str, str]:
    return name, digest(files=[path])[:16] if path.is_file() else "no-file"


def _record(folder: Path, entries: Collection[tuple[str, str]]) -> None:
    write_text(folder / RECORD, "".join(f"{name}\t{mark}\n" for name, mark in sorted(entries)))


def _recorded(folder: Path) -> set[tuple[str, str]]:
    lines = (folder / RECORD).read_text("utf-8", "replace").splitlines()
    return {line.rpartition("\t")[::2] for line in lines}


def install(
    files: Mapping[str, Path],
    folder: Path,
    log: Callable[[str], object],
    unrecorded: Collection[str] = (),
) -> None:
    """Move `files` into `folder`, in place of those that were put there before.

    Other files stay, and one of ours that has been edited is kept under another name.
    If the folder has no record, the names in `unrecorded` count as ours.
    """
    new = {_entry(name, path) for name, path in files.items()}
    if (folder / RECORD).exists():
        old = _recorded(folder)
    else:
        old = {_entry(name, folder / name) for name in unrecorded if (folder / name).is_file()}
    known = {name for name, _ in old}
    there = {_entry(n, folder / n) for n in known | files.keys() if (folder / n).exists()}
    edited = {name: mark for name, mark in there - old - new if name in files}
    if foreign := edited.keys() - known:
        raise in_the_way(folder / min(foreign))
    for name in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)

    _record(folder, old | new)  # so that a build that is killed here still knows its files
    for name, mark in edited.items():
        path = folder / name
        kept = path.rename(path.with_stem(f"{path.stem}.edited-{mark[:8]}"))
        log(f"Kept your edited {path} as {kept.name}")
    for name, _ in new - there:
        shutil.move(files[name], folder / name)
    for name, _ in there & old:
        if name not in files:
            (folder / name).unlink()
    _record(folder, new)
