"""`teachal reproduce`: recompute the stored results."""

import shutil
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from pkgutil import resolve_name

from filelock import FileLock, Timeout
from tqdm import tqdm

from teachal_lib.experiments.parallel import as_finished
from teachal_lib.experiments.store import Arrays, Experiment, load_arrays, save_arrays
from teachal_lib.files import PACKAGE, digest, files_under

# Each stored experiment by name, with its module and variable in this package.
EXPERIMENTS = {
    "table1": "figures:TABLE1",
    "rules": "figures:RULES",
    "figure2": "figure2:FIGURE2",
    "open_settings": "open_settings:OPEN_SETTINGS",
    "figure5": "figure5:EXPERIMENT",
    "figure5_schedules": "figure5:SCHEDULES",
    "query_sweep": "queries:SWEEP",
    "betting_stress": "betting:STRESS",
    "model_choice": "betting:CHOICE",
}
_PRESENTATION = ("_book", "cli.py", "compare.py", "page.py", "plots", "publish", "widgets")


def find(name: str) -> Experiment:
    if name not in EXPERIMENTS:
        raise ValueError(f"experiment must be one of {', '.join(EXPERIMENTS)}; got {name!r}")
    return resolve_name(f"teachal_lib.experiments.{EXPERIMENTS[name]}")


def reproduce(
    root: Path,
    only: Sequence[str] = (),
    *,
    jobs: int = -1,
    scheduler: str | None = None,
    log: Callable[[str], object] = print,
) -> None:
    """Recompute the experiments named in `only`, by default all, for the book in `root`."""
    experiments = [find(name) for name in dict.fromkeys(only or EXPERIMENTS)]
    work = root / "_build" / "reproduce"
    work.mkdir(parents=True, exist_ok=True)
    with ExitStack() as locks:
        for e in experiments:
            try:
                locks.enter_context(FileLock(work / f"{e.name}.lock", blocking=False))
            except Timeout as error:
                raise ValueError(f"Another process is reproducing {e.name} in {root}.") from error
        run_all(experiments, root / "book" / "results", work, jobs, scheduler, log)


def run_all(
    experiments: Sequence[Experiment],
    out: Path,
    work: Path,
    jobs: int = -1,
    scheduler: str | None = None,
    log: Callable[[str], object] = print,
) -> None:
    """Save each experiment in `out`. Until all are done, finished runs are kept in `work`."""
    fingerprints = {e.name: e.fingerprints() for e in experiments}
    runs: dict[str, dict[tuple[str, int], Arrays]] = {e.name: {} for e in experiments}
    code = list(files_under(*sorted(p for p in PACKAGE.iterdir() if p.name not in _PRESENTATION)))
    todo = []
    for e in experiments:
        # A run is resumed only under the same settings, data and code.
        folder = work / e.name / digest(e.settings, fingerprints[e.name], files=code)[:16]
        for case in e.cases:
            for seed in e.seeds:
                path = folder / f"{case}-{seed}.npz"
                with suppress(FileNotFoundError, ValueError):  # missing or damaged: run it again
                    runs[e.name][case, seed] = load_arrays(path)
                if (case, seed) not in runs[e.name]:
                    todo.append((e, case, seed, path))
    todo.sort(key=lambda job: -job[0].cases[job[1]])  # long runs first, so that none is left last
    if kept := sum(map(len, runs.values())):
        log(f"Resuming: {kept} runs are done and {len(todo)} remain.")

    def save_if_whole(e: Experiment) -> None:
        if len(runs[e.name]) == len(e.cases) * len(e.seeds):
            e.gather(runs[e.name], fingerprints[e.name]).save(out / f"{e.name}.npz")
            with tqdm.external_write_mode():
                log(f"Saved {out / e.name}.npz")

    for e in experiments:
        save_if_whole(e)
    layout = "{percentage:3.0f}%|{bar:20}| {elapsed} gone, {remaining} left  {desc}"
    total = sum(e.cases[case] for e, case, _, _ in todo)
    with tqdm(total=total * (1 + 1e-9), bar_format=layout, smoothing=0) as bar:
        calls = [job[:3] for job in todo]
        for i, arrays in as_finished(Experiment.once, calls, jobs=jobs, scheduler=scheduler):
            e, case, seed, path = todo[i]
            save_arrays(path, arrays)
            runs[e.name][case, seed] = arrays
            bar.set_description_str(f"{e.name}, {case}", refresh=False)
            bar.update(e.cases[case])
            save_if_whole(e)
    for e in experiments:
        shutil.rmtree(work / e.name)
