"""Move the widgets' code and runs out of the pages, into scripts that load when they are needed."""

import html
import re
from collections.abc import Mapping

from teachal_lib.files import digest
from teachal_lib.publish.source import Json

FOLDER = "_widgets"
# As `Widget.html` writes them.
RUNS = re.compile(r'<script type="text/plain" data-runs="(\w+)">([\w+/=]*)</script>')
CODE = re.compile(r"<script data-teachal-code>(.*?)</script>", re.DOTALL)
ALONE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>{}</title>
<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
{}
"""


def _stripped(outputs: list[str], depth: int, files: dict[str, str]) -> list[str]:
    """One page's widgets, with a single link to their code. What is cut out goes into `files`."""
    linked: set[str] = set()

    def runs(match: re.Match[str]) -> str:
        files[f"{FOLDER}/{match[1]}.js"] = f'teachal.runs["{match[1]}"] = "{match[2]}";\n'
        return ""

    def code(match: re.Match[str]) -> str:
        name = f"{FOLDER}/code-{digest(match[1])[:16]}.js"
        tag = (
            ""
            if name in linked
            else f'<script charset="utf-8" src="{"../" * depth}{name}"></script>'
        )
        files[name] = match[1]
        linked.add(name)
        return tag

    return [CODE.sub(code, RUNS.sub(runs, output)) for output in outputs]


def move_out(runs: Mapping[str, Json]) -> dict[str, str]:
    """Cut the widgets' code and runs from each page's run, and return the files that hold them.

    Each page with widgets also gets one that has nothing else, for a frame in a slide.
    """
    files: dict[str, str] = {}
    for name, run in runs.items():
        found = [
            output["data"]
            for cell in run.get("cells", [])
            if not {"starter", "self-check", "remove-cell"} & {*cell["metadata"].get("tags", [])}
            for output in cell.get("outputs", [])
            if CODE.search(output.get("data", {}).get("text/html", ""))
        ]
        whole, depth = [data["text/html"] for data in found], name.count("/")
        for data, light in zip(found, _stripped(whole, depth, files), strict=True):
            data["text/html"] = light
        if found:
            alone = "\n".join(_stripped(whole, depth + 1, files))
            files[f"{FOLDER}/{name}.html"] = ALONE.format(html.escape(name), alone)
    return files
