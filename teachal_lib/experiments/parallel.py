"""Run independent calls on this machine's cores or on a Dask cluster."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from threading import Thread
from typing import Any

import psutil
from joblib import Parallel, delayed, parallel_config
from threadpoolctl import threadpool_limits
lazy from distributed import Client


def as_finished[T](
    function: Callable[..., T],
    calls: Iterable[tuple[Any, ...]],
    *,
    jobs: int = -1,
    scheduler: str | None = None,
) -> Iterator[tuple[int, T]]:
    """Yield `(i, function(*calls[i]))` for every call, in the order in which they finish.

    `jobs` is the number of local processes, -1 for one per core. With the address of a Dask
    `scheduler`, its workers do the work instead; each needs this library and the data.
    """
    if jobs == 0:
        raise ValueError("jobs must be a number of processes, or -1 for one per core; got 0")
    with ExitStack() as stack:
        if scheduler:
            try:
                client = stack.enter_context(Client(scheduler, timeout=10))
            except ImportError as error:
                raise ValueError(
                    'scheduler needs Dask: in a clone, pip install ".[dask]"'
                ) from error
            stack.enter_context(parallel_config("dask", client=client))
            jobs = -1
        watch = {"initializer": _end_with, "initargs": (os.getpid(),)}  # for local workers only
        run = Parallel(jobs, return_as="generator_unordered", batch_size=1, **watch)
        yield from run(delayed(_call)(i, function, call) for i, call in enumerate(calls))


def _end_with(parent: int) -> None:
    """End this worker if its parent is killed. It would hold on to its memory for minutes."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
        os._exit(1)

    Thread(target=watch, daemon=True).start()


def _call[T](index: int, function: Callable[..., T], arguments: tuple[Any, ...]) -> tuple[int, T]:
    # One BLAS thread everywhere, so that rounding does not depend on the number of workers.
    with threadpool_limits(1):
        return index, function(*arguments)
