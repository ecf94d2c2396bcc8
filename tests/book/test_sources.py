"""The committed notebooks, the student editions made from them, and the manual's examples."""

import ast
import doctest
import json
import re
import zipfile

import matplotlib.pyplot as plt
import pytest

from teachal_lib import page
from teachal_lib.files import SHIPPED
from teachal_lib.publish import editions, execute, source

NOTEBOOKS = source.notebooks(SHIPPED)
EXERCISED = [nb for nb in NOTEBOOKS if editions.has_exercises(nb)]
EXAMPLES = {
    path.name: blocks
    for path in [SHIPPED / "README.md", *sorted(SHIPPED.glob("book/manual/*.md"))]
    if (blocks := re.findall(r"^```python\n(.*?)^```", path.read_text("utf-8"), re.M | re.S))
}


def test_every_page_is_in_the_table_of_contents():
    files = [p for p in source.book_files(SHIPPED) if p.suffix in (".md", ".ipynb")]
    names = [p.relative_to(SHIPPED).with_suffix("").as_posix() for p in files]
    assert sorted([*names, "book/claims"]) == sorted(source.pages(SHIPPED))


@pytest.mark.parametrize("nb", NOTEBOOKS, ids=lambda nb: nb.name)
def test_a_notebook_has_a_title_a_seed_and_no_stored_output(nb):
    assert source.text(nb.content["cells"][0]).startswith("# ")
    assert "seed" in nb.defaults
    assert nb.content["metadata"]["kernelspec"]["name"] == "python3"
    assert not any(cell.get("outputs") for cell in nb.content["cells"])


def student_edition(site, nb):
    with zipfile.ZipFile(site / "downloads" / "students.zip") as archive:
        return json.loads(archive.read(f"{nb.name}.ipynb"))


def attempts(nb, student, monkeypatch):
    """Run a student edition. Yield each check's result as it comes, and after the solutions."""
    shown, names, solved, solutions = [], {"__name__": "__main__"}, {}, []
    monkeypatch.setattr(page, "display", lambda *_, metadata=(), **__: shown.append(dict(metadata)))
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))

    def checks(cells, namespace):
        shown.clear()
        for cell in cells:
            exec(source.text(cell), namespace)
        return [metadata["teachal_check"] for metadata in shown if "teachal_check" in metadata]

    cells = (cell for cell in student["cells"] if cell["cell_type"] == "code")
    for original in (cell for cell in nb.content["cells"] if cell["cell_type"] == "code"):
        if "solution" in source.tags(original):
            solutions.append(original)
        elif unsolved := checks([cell := next(cells)], names):
            after = names | solved
            yield from zip(unsolved, checks([*solutions, cell], after), strict=True)
            solved, solutions = {k: v for k, v in after.items() if v is not names.get(k)}, []


@pytest.mark.parametrize("nb", EXERCISED, ids=lambda nb: nb.name)
def test_a_students_checks_hold_no_answer_and_pass_only_once_solved(
    site, nb, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    student = student_edition(site, nb)
    code = [source.text(cell) for cell in student["cells"] if cell["cell_type"] == "code"]
    nodes = ast.walk(ast.parse("\n".join(code)))
    calls = [n for n in nodes if isinstance(n, ast.Call) and ast.unparse(n.func) == "page.check"]
    assert len(calls) == json.dumps(nb.content).count("page.check(")
    assert all(len(call.args) == 2 and call.keywords[-1].arg == "seal" for call in calls)
    assert list(attempts(nb, student, monkeypatch)) == [(False, True)] * len(calls)


def test_a_student_edition_runs_under_papermill(site, tmp_path):
    nb = next(nb for nb in EXERCISED if "self-check" in json.dumps(nb.content))
    assert "not yet" in json.dumps(execute.run(student_edition(site, nb), nb.name, {}, tmp_path))


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_manuals_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("TEACHAL_DATA", raising=False)
    namespace = {"__name__": "__main__"}
    for block in EXAMPLES[name]:
        if block.startswith(">>>"):
            example = doctest.DocTestParser().get_doctest(block, namespace, name, name, 0)
            assert doctest.DocTestRunner().run(example, clear_globs=False).failed == 0
            namespace = example.globs
        else:
            exec(compile(block, name, "exec"), namespace)
    plt.close("all")
