"""Refuse a request that cannot fit in memory before any work is done."""

__lazy_modules__ = ["psutil"]

import psutil


def reserve(n_bytes: float, what: str) -> None:
    """Raise MemoryError, with the size needed, if `n_bytes` exceeds the free memory."""
    if n_bytes < 1e7:  # asking the system would cost more than the job
        return
    free = psutil.virtual_memory().available
    if n_bytes > free:
        raise MemoryError(
            f"{what} would need {n_bytes / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is free"
        )
