"""Derive a notebook's page, and the notebooks to download, from the tags of its cells."""

import copy
import itertools
import json
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath
from textwrap import indent

from teachal_lib.publish.answers import sealed
from teachal_lib.publish.parameters import as_html
from teachal_lib.publish.source import Json, Notebook, tags, text
lazy from teachal_lib.page import download_link

METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
TOTALS = "<!-- totals of the verdicts -->"  # in a Markdown cell, the book shows them here
NOT_COMPUTED = ":::{warning}\nThis page has not been computed yet. Run `teachal build`.\n:::"
CUSTOM = (
    '<div class="admonition warning custom-run"><p class="admonition-title">Your own settings</p>'
    "<p>This page was run with {}. Its numbers and verdicts are yours, not the book's. "
    "A plain <code>teachal build</code> brings back the book's page.</p></div>"
)
# A MyST directive that holds prose: its fence, kind, title, options and body.
DIRECTIVE = re.compile(
    r"^(`{3,}|:{3,})\{(?:prf:(\w+)|(admonition|dropdown|note|tip|warning|important|seealso))\}"
    r" *([^\n]*)\n(?::[\w-]+:[^\n]*\n)*(.*?)^\1 *$",
    re.MULTILINE | re.DOTALL,
)
# The opening line of a theorem or the like that has no label.
UNLABELLED = re.compile(
    r"^[`:]{3,}\{prf:(?!proof)\w+\}.*\n(?!(?::[\w-]+:.*\n)*:label:)", re.MULTILINE
)


def _markdown(source: str) -> Json:
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def _file(cells: Sequence[Json]) -> str:
    cells = [cell | {"id": f"cell-{number}"} for number, cell in enumerate(cells)]
    notebook = {"cells": cells, "metadata": METADATA, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1, ensure_ascii=False)


def command(nb: Notebook, overrides: Json) -> str:
    """Return the papermill command that computes the page as it was built."""
    words = ["papermill", f"{nb.name}.ipynb", "out.ipynb"]
    seed = {"seed": nb.defaults["seed"]} if "seed" in nb.defaults else {}
    for key, value in (seed | overrides).items():
        if isinstance(value, list | dict):
            words += ["-y", json.dumps({key: value})]
        else:
            words += ["-r" if isinstance(value, str) else "-p", key, str(value)]
    if any(p.suffix != ".ipynb" and p.is_file() for p in nb.folder.glob("[!.]*")):
        words += ["--cwd", str(PurePosixPath(nb.name).parent)]
    return shlex.join(words)


def has_exercises(nb: Notebook) -> bool:
    """Whether the notebook has a student edition."""
    return any("solution" in tags(cell) for cell in nb.content["cells"])


def _footer(nb: Notebook, overrides: Json, default: Json) -> Json:
    name, kind = PurePosixPath(nb.name).name, "application/x-ipynb+json"
    whole = _for_jupyter(nb.content["cells"])
    links = download_link(f"{name}.ipynb", kind, whole, "Download this notebook")
    if has_exercises(nb):
        student = for_students(nb, default)
        link = download_link(f"{name}_student.ipynb", kind, student, "the student edition")
        links += f" or {link}, without solutions"
    known = ", ".join(f"`{key}`" for key in nb.defaults)
    # Indented, not fenced, so that no value can end the block.
    remake = "".join(f"    {line}\n" for line in command(nb, overrides).splitlines())
    return _markdown(
        f'<div class="remake">\n\n{links}. Parameters: {known}. To remake it:\n\n{remake}\n</div>'
    )


def _shown(name: str, cells: Sequence[Json], totals: str) -> Iterator[Json]:
    """Yield the cells that a reader of the book sees, with their code folded."""
    heading = ""
    # sphinx-proof's own labels start afresh on each page, and then it warns that they clash.
    labels = (f":label: {name.replace('/', '-')}-{number}\n" for number in itertools.count(1))
    for cell in copy.deepcopy(cells):
        marks = tags(cell)
        if {"starter", "self-check", "remove-cell"}.intersection(marks):
            continue
        cell["metadata"] = {"tags": marks}
        if cell["cell_type"] == "code":
            cell["metadata"]["mystnb"] = {"image": {"alt": f"Plot in the section: {heading}"}}
            if "parameters" in marks:
                cell["metadata"]["mystnb"]["code_prompt_show"] = "parameters"
            if not {"show-input", "solution", "injected-parameters"}.intersection(marks):
                marks.append("hide-input")
        else:
            heading = [heading, *re.findall(r"^#+ (.+)", text(cell), re.MULTILINE)][-1]
            prose = text(cell).replace(TOTALS, totals)
            cell["source"] = UNLABELLED.sub(lambda line: line[0] + next(labels), prose)
        yield cell


def for_book(
    nb: Notebook, run: Json, default: Json, totals: str = "", terms: Sequence[str] = ()
) -> str:
    """Return the notebook that Sphinx renders, given the run to show and the default one.

    Either is {} if there has been none. A search for one of `terms` finds this page first.
    """
    cells = []
    shown = _shown(nb.name, (run or nb.content)["cells"], totals)
    for solution, group in itertools.groupby(shown, lambda cell: "solution" in tags(cell)):
        if solution:
            start = _markdown('<details class="solution"><summary>Solution</summary>')
            cells += [start, *group, _markdown("</details>")]
        else:
            cells += group
    overrides = run.get("with", {})
    if overrides or not run:
        cells.insert(0, _markdown(CUSTOM.format(as_html(overrides)) if run else NOT_COMPUTED))
    if terms:
        entries = "".join(f"! single: {term}\n" for term in terms)
        cells.insert(0, _markdown(f"```{{eval-rst}}\n.. index::\n{indent(entries, '   ')}```"))
    return _file([*cells, _footer(nb, overrides, default)])


def _plain_directives(source: str) -> str:
    """Turn MyST directives, which JupyterLab does not know, into quotations."""

    def quotation(match: re.Match[str]) -> str:
        _, proof, box, title, body = match.groups()
        block = f"**{title or (proof or box).capitalize()}**\n\n{_plain_directives(body).strip()}"
        return "\n".join(f"> {line}".rstrip() for line in block.splitlines())

    return DIRECTIVE.sub(quotation, source)


def _for_jupyter(cells: Iterable[Json]) -> str:
    """Return a notebook that has not been run, and that reads well outside the book."""
    plain = []
    for cell in cells:
        cell = cell | {"metadata": {"tags": tags(cell)}}
        if cell["cell_type"] == "markdown":
            cell["source"] = _plain_directives(text(cell))
        elif cell["cell_type"] == "code":
            cell |= {"outputs": [], "execution_count": None}
        plain.append(cell)
    return _file(plain)


def for_students(nb: Notebook, run: Json) -> str:
    """Return the notebook without solutions, its self-checks sealed by its default `run`."""
    return _for_jupyter(
        cell | {"source": sealed(nb, cell)} if "self-check" in tags(cell) else cell
        for cell in (run or nb.content)["cells"]
        if "solution" not in tags(cell)
    )
