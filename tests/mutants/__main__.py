"""`make mutants`: plant every fault in turn, and store the table that the book prints.

Given the names of some rows, it remakes only those.
"""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

from joblib import cpu_count

from teachal_lib.files import SHIPPED, write_text

from .faults import FAULTS
from .harness import stored, turned, verdicts

EVERY_PAGE = sorted({page for fault in FAULTS for page in fault.pages})
ONLY = sys.argv[1:]
EARLIER = {row["name"]: row for row in stored()["sound"] + stored()["faults"]} if ONLY else {}


def row(name, area, *arguments):
    if name in EARLIER and name not in ONLY:
        return EARLIER[name]
    try:
        found = verdicts(*arguments)
    except RuntimeError as error:
        print(error)
        found = {}
    print(f"{name}: {turned(found) or 'nothing turned'}", flush=True)
    return {"name": name, "area": area, "checked": len(found), "turned": turned(found)}


with ThreadPoolExecutor(cpu_count()) as pool:
    sound = pool.map(lambda k: row(f"No fault, seed {k}", "none", EVERY_PAGE, None, k), (0, 1))
    faults = pool.map(lambda fault: row(fault.name, fault.area, fault.pages, fault), FAULTS)
    table = {"format": 1, "sound": list(sound), "faults": list(faults)}
write_text(SHIPPED / "book/results/mutants.json", json.dumps(table, indent=1, ensure_ascii=False))
clean = all(r["checked"] and not r["turned"] for r in table["sound"])
if not clean or not all(r["turned"] for r in table["faults"]):
    sys.exit("Every fault must turn a verdict, and the sound code none.")
