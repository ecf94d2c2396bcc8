"""Run pages on a copy of the library that has one fault, and see which verdicts turn."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from teachal_lib.files import PACKAGE, SHIPPED

PINNED = tomllib.loads((SHIPPED / "tests/book/verdicts.toml").read_text("utf-8"))
# Runs each page's code, less its exercises, and prints a line for each verdict.
READER = """
import json, sys
import matplotlib.pyplot as plt
from teachal_lib import page

def record(*_, metadata=None, **__):
    if claim := (metadata or {}).get("teachal_claim"):
        print("VERDICT", claim["id"], claim["verdict"])

page.display, page.offer = record, lambda *_, **__: None
for path in sys.argv[2:]:
    names = {"__name__": "__main__"}
    for cell in json.load(open(path, encoding="utf-8"))["cells"]:
        tags = set(cell["metadata"].get("tags", []))
        if cell["cell_type"] == "code" and not tags & {"starter", "solution", "self-check"}:
            exec("".join(cell["source"]), names)
            plt.close("all")
            if "parameters" in tags:
                names["seed"] = int(sys.argv[1])
"""


def verdicts(pages, fault=None, seed=0):
    """The verdicts of `pages`, by id. A page that fails is an error, and not a turned verdict."""
    with tempfile.TemporaryDirectory() as folder:
        env = os.environ | {"MPLBACKEND": "agg", "OMP_NUM_THREADS": "1", "PYTHONPATH": folder}
        copy = Path(folder, PACKAGE.name)
        shutil.copytree(PACKAGE, copy, ignore=shutil.ignore_patterns("__pycache__"))
        if fault:
            source = (copy / fault.file).read_text("utf-8")
            (copy / fault.file).write_text(source.replace(fault.old, fault.new), "utf-8")
            if fault.file.startswith("pruning/"):  # keep its compiled code out of the usual cache
                env["NUMBA_CACHE_DIR"] = folder
        command = [sys.executable, "-P", "-c", READER, str(seed), *pages]
        done = subprocess.run(command, cwd=SHIPPED, env=env, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"a page failed with {fault and fault.name}:\n{done.stderr[-2000:]}")
    lines = (line.split() for line in done.stdout.splitlines() if line.startswith("VERDICT "))
    return {id: verdict for _, id, verdict in lines}


def turned(found):
    """Those of the verdicts that are not the book's."""
    return {id: verdict for id, verdict in found.items() if verdict != PINNED[id]}


def stored():
    return json.loads((SHIPPED / "book/results/mutants.json").read_text("utf-8"))
