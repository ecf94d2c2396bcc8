import shutil

import pytest

from teachal_lib.publish import execute, source
from teachal_lib.publish.execute import Runs
from teachal_lib.publish.parameters import parameterize


def test_pages_are_in_reading_order(book):
    assert source.pages(book.root) == ["notebooks/index", "book/claims", "notebooks/part/second"]


@pytest.mark.parametrize("name", ["second", "part", "part/second", "notebooks/part/second.ipynb"])
def test_only_takes_a_name_a_folder_or_a_path(book, name):
    [chosen] = source.select(source.notebooks(book.root), [name])
    assert chosen.name == "notebooks/part/second"


def test_an_unknown_notebook_lists_the_known_ones(book):
    notebooks = source.notebooks(book.root)
    with pytest.raises(ValueError, match=r"--only sec: .* index, second"):
        source.select(notebooks, ["sec"])


def test_a_notebook_that_papermill_could_not_parameterize_is_refused(book):
    book.write("index", parameters="import os")
    with pytest.raises(ValueError, match="only `name = literal`"):
        source.notebooks(book.root)
    for content, message in [('{"cells": []}', "tagged 'parameters'"), ("{", "not a notebook")]:
        (book.root / "notebooks" / "index.ipynb").write_text(content, encoding="utf-8")
        with pytest.raises(ValueError, match=message):
            source.notebooks(book.root)


@pytest.mark.parametrize(
    ("changed", "reruns"),
    [
        ("library/pruning/rules.py", True),
        ("library/widgets/assets/draw.js", True),
        ("data/skin.npz", True),
        ("root/book/results/figures.npz", True),
        ("table.csv", True),
        ("library/publish/site.py", False),
        ("library/pruning/__pycache__/loop.nbi", False),
        ("root/book/notation.md", False),
    ],
)
def test_what_makes_a_run_out_of_date(book, tmp_path, monkeypatch, changed, reruns):
    (tmp_path / "library").mkdir()
    (tmp_path / "table.csv").touch()
    shutil.copytree(book.root, tmp_path / "root")
    monkeypatch.setattr(execute, "PACKAGE", tmp_path / "library")
    monkeypatch.setenv("TEACHAL_DATA", str(tmp_path / "data"))
    nb = source.notebooks(book.root)[1]
    parameterize([nb], {"word": str(tmp_path / "table.csv")})
    (tmp_path / changed).parent.mkdir(parents=True, exist_ok=True)
    keys = set()
    for content in (b"one", b"another"):
        (tmp_path / changed).write_bytes(content)
        keys.add(Runs(tmp_path / "root", book.out).key(nb))
    assert len(keys) == 1 + reruns
