"""`make mutants`: plant every fault in turn, and store the table that the book prints."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

from joblib import cpu_count

from teachal_lib.files import SHIPPED, write_text

from .faults import FAULTS
from .harness import turned, verdicts

EVERY_PAGE = sorted({page for fault in FAULTS for page in fault.pages})


def row(name, area, *arguments):
    found = verdicts(*arguments)
    print(f"{name}: {turned(found) or 'nothing turned'}", flush=True)
    return {"name": name, "area": area, "checked": len(found), "turned": turned(found)}


with ThreadPoolExecutor(cpu_count()) as pool:
    sound = [pool.submit(row, f"No fault, seed {k}", "none", EVERY_PAGE, None, k) for k in (0, 1)]
    faulty = [pool.submit(row, f.name, f.area, f.pages, f) for f in FAULTS]
    table = {
        "format": 1,
        "sound": [r.result() for r in sound],
        "faults": [r.result() for r in faulty],
    }
write_text(SHIPPED / "book/results/mutants.json", json.dumps(table, indent=1, ensure_ascii=False))
if any(r["turned"] for r in table["sound"]) or not all(r["turned"] for r in table["faults"]):
    sys.exit("Every fault must turn a verdict, and the sound code none.")
