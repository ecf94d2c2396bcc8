"""How the engine is compiled, and kept between processes."""

import hashlib
import os
import shutil
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.errors import NumbaError
from platformdirs import user_cache_path

LOCK = threading.RLock()  # one thread compiles, and the others wait for it
FAST: Any = {"fastmath": {"contract"}, "error_model": "numpy", "nogil": True}
EXACT: Any = FAST | {"fastmath": False}  # rounds as NumPy does, so that a tie stays a tie
_CONFIG: Any = numba.config

compiled = numba.njit(**FAST)
inlined = numba.njit(**FAST, forceinline=True)  # a scalar function, within its caller's loop
# Free to reorder additions, which lets a sum use vector instructions.
compiled_sum = numba.njit(**FAST | {"fastmath": {"contract", "reassoc", "nsz"}})

# numba misses an edit to a callee in another file, so each state of the source has its own cache.
_SOURCES = sorted(Path(__file__).parents[1].rglob("*.py"))
_DIGEST = hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()[:16]


def kept(function: Callable[..., Any], signature: Any, options: Any = FAST) -> Any:
    """Compile `function`, or load it from the disk. A cache that fails costs only time."""
    usual = _CONFIG.CACHE_DIR
    folder = Path(usual or user_cache_path("teachal") / "compiled", _DIGEST)
    with LOCK:
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            _CONFIG.CACHE_DIR = str(folder)
            try:
                return numba.njit(signature, cache=True, **options)(function)
            except NumbaError:
                raise
            except Exception:  # a damaged file can raise anything, and a full disk OSError
                shutil.rmtree(folder, ignore_errors=True)
            finally:
                _CONFIG.CACHE_DIR = usual
        return numba.njit(signature, **options)(function)
