import json
import shlex

import nbformat

from teachal_lib.publish import answers, editions, source


def exercise(book):
    cells = ["plot()", ("show-input", "shown()"), ("starter", "answer = ...")]
    cells += [("solution", "half = 21"), ("solution", "answer = 2 * half"), ("self-check", "ok()")]
    book.write("index", *cells)
    return source.notebooks(book.root)[0]


def test_the_book_folds_code_and_puts_a_solution_in_one_fold(book):
    cells = json.loads(editions.for_book(exercise(book), {}, {}))["cells"]
    folded = {source.text(c): "hide-input" in source.tags(c) for c in cells if "outputs" in c}
    shown = ["shown()", "half = 21", "answer = 2 * half"]
    assert folded == {"seed = 0": True, "plot()": True} | dict.fromkeys(shown, False)
    start, *solution, end, _ = map(source.text, cells[-5:])
    assert (start[:8], solution, end) == ("<details", shown[1:], "</details>")


def test_students_get_starters_but_no_solutions_directives_or_unsealed_checks(book):
    notebook = nbformat.reads(editions.for_students(exercise(book), {}), 4)
    nbformat.validate(notebook)
    prose, *code = map(source.text, notebook.cells)
    assert code == ["seed = 0", "plot()", "shown()", "answer = ...", answers.NOT_RUN]
    assert prose.endswith("> **Theorem 9 of the paper**\n>\n> It holds for $t > 1$.")


def test_the_command_repeats_the_parameters_of_the_build(book):
    command = editions.command(exercise(book), {"word": "a b", "sizes": [1, 2]})
    assert shlex.split(command) == [
        *("papermill", "notebooks/index.ipynb", "out.ipynb", "-p", "seed", "0"),
        *("-r", "word", "a b", "-y", '{"sizes": [1, 2]}'),
    ]
