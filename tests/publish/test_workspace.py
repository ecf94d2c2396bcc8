import pytest

from teachal_lib.files import SHIPPED, book_root, write_text
from teachal_lib.publish import workspace


@pytest.mark.parametrize("inside_a_book", [False, True])
@pytest.mark.parametrize("where", [".", "notebooks", "notebooks/part"])
@pytest.mark.parametrize("front", [True, False])
def test_lab_opens_the_students_notebooks(book, tmp_path, monkeypatch, inside_a_book, where, front):
    students = (book.root if inside_a_book else tmp_path) / "students"
    write_text(students / "notebooks/part/second.ipynb", "{}")
    if front:
        write_text(students / "notebooks/index.ipynb", "{}")
    monkeypatch.chdir(students / where)
    assert workspace.nearest_notebooks() == students
    assert book_root() == (book.root if inside_a_book else SHIPPED)  # has the stored results


def test_lab_opens_the_whole_book_from_any_of_its_folders(book, monkeypatch):
    monkeypatch.chdir(book.root / "book" / "_static")
    assert workspace.nearest_notebooks() == book.root


def test_kernels_elsewhere_find_a_relative_data_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TEACHAL_DATA", "sets")
    assert workspace.data_environment() == {"TEACHAL_DATA": str(tmp_path / "sets")}
