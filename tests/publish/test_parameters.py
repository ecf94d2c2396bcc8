import pytest

from teachal_lib.publish import source
from teachal_lib.publish.execute import Runs
from teachal_lib.publish.parameters import parameterize


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """The folder in which the user types."""
    (tmp_path / "desk" / "data").mkdir(parents=True)
    for name in ("rule.py", "helper.py", "table.csv", "target", "data/raw"):
        (tmp_path / "desk" / name).touch()
    monkeypatch.chdir(tmp_path / "desk")
    return tmp_path / "desk"


def test_a_parameter_goes_to_those_that_have_it_and_text_stays_text(book):
    index, second = notebooks = source.notebooks(book.root)
    parameterize(notebooks, {"seed": "1, 2", "word": "007"})
    assert index.overrides == {"seed": [1, 2]}
    assert second.overrides == {"seed": [1, 2], "word": "007"}


@pytest.mark.parametrize(
    ("given", "message"), [({"sed": "1"}, r"'sed'.* seed, word"), ({"seed": "{1}"}, "-p seed: ")]
)
def test_a_bad_parameter_is_named(book, given, message):
    with pytest.raises(ValueError, match=message):
        parameterize(source.notebooks(book.root), given)


@pytest.mark.parametrize(
    ("key", "typed", "is_path"),
    [
        ("word", "table.csv", True),
        ("word", "rule.py:MyRule", True),
        ("word", "data/raw", True),
        ("word", "../missing", True),
        ("word", "beside.csv", True),
        ("file", "target", True),
        ("file", "missing.csv", True),
        ("file", "", False),
        *(("word", text, False) for text in ("target", "data", "N/A", "norm=2.5", "/", ".")),
    ],
)
def test_a_relative_path_is_the_users(book, desk, key, typed, is_path):
    book.write("index", parameters="word = 'x'\nfile = 'x'")
    (book.root / "notebooks" / "beside.csv").touch()
    nb = source.notebooks(book.root)[0]
    parameterize([nb], {key: typed})
    assert nb.overrides == {key: str(desk / typed) if is_path else typed}


def test_paths_in_a_list_are_the_users_too(book, desk):
    nb = source.notebooks(book.root)[0]
    parameterize([nb], {"seed": "['rule.py:A', 'BTAL']"})
    assert nb.overrides == {"seed": [f"{desk / 'rule.py'}:A", "BTAL"]}


@pytest.mark.parametrize(
    ("changed", "reruns"),
    [
        ("{desk}/rule.py", True),
        ("{desk}/helper.py", True),
        ("{desk}/table.csv", False),
        ("{root}/notebooks/table.csv", True),
        ("{root}/notebooks/package/module.py", True),
        ("{root}/named.csv", True),
        ("{root}/notebooks/setup.ipynb", True),
        ("{root}/notebooks/Untitled.ipynb", False),
        ("{root}/notebooks/part/table.csv", False),
        ("{root}/notebooks/__pycache__/module.pyc", False),
    ],
)
def test_which_of_the_users_files_make_a_run_out_of_date(book, desk, changed, reruns):
    book.write("index", "%run setup.ipynb", "open('../named.csv')", parameters="rule = ''")
    nb = source.notebooks(book.root)[0]
    parameterize([nb], {"rule": "rule.py:MyRule"})
    path = desk / changed.format(desk=desk, root=book.root)
    path.parent.mkdir(exist_ok=True)
    keys = set()
    for content in (b"one", b"two"):
        path.write_bytes(content)
        keys.add(Runs(book.root, book.out).key(nb))
    assert len(keys) == 1 + reruns
