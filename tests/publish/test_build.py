"""Whole builds of a small book, with real kernels and Sphinx."""

import errno
import json
import shutil
import signal
import subprocess
import sys
import time
import weakref
import zipfile

import psutil
import pytest
from bs4 import BeautifulSoup

from teachal_lib.publish import editions, execute, ownership, site, source
from teachal_lib.publish.build import build

CLAIM = """from teachal_lib import page
page.claim("teaching/theorem-9/sign", statement="$|s| < 1$", criterion="It is.", proof="holds",
           verdict="supported" if seed < 1 else "contradicted", evidence={"seed": seed},
           source="paper", place="Theorem 9", quote="it is $s$mall")"""
# Tests that run in the background would pass on an ignored SIGINT.
MAIN = """import signal; signal.signal(signal.SIGINT, signal.default_int_handler)
from teachal_lib.cli import main; main()"""
TEACHAL = [sys.executable, "-c", MAIN]


def run(book, **options):
    """Build, and return the names of the notebooks that ran and everything that was said."""
    lines = []
    build(book.root, book.out, log=lines.append, **options)
    ran = {line.split()[1].removesuffix(".ipynb") for line in lines if " ran in " in line}
    return {name.rpartition("/")[2] for name in ran}, "\n".join(lines)


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.html")}


def claims(book):
    return json.loads((book.html / "claims.json").read_text(encoding="utf-8"))


def texts(book, page, selector):
    found = BeautifulSoup(book.page(page), "html.parser").select(f"article {selector}")
    return [" ".join(element.text.split()) for element in found]


@pytest.fixture(scope="module")
def first_build(shared_book):
    exercise = ("starter", "answer = ..."), ("solution", "answer = 6 * 7")
    shared_book.write("index", CLAIM, *exercise, prose=editions.TOTALS)
    assert run(shared_book)[0] == {"index", "second"}
    return shared_book


@pytest.fixture
def built(first_build, book):
    shutil.copytree(first_build.root, book.root, dirs_exist_ok=True)
    return book


def test_the_site_has_outputs_claims_and_downloads(first_build):
    book = first_build
    assert "hello world" in book.page("notebooks/part/second")
    assert 'url=notebooks/index.html"' in book.page("index")
    [row] = claims(book)
    assert (row["verdict"], row["proof"], row["evidence"]) == ("supported", "holds", {"seed": 0})
    assert row["page"] == "notebooks/index.html"
    assert "Main Theorem 0.1" in book.page("book/claims")
    for page in ("notebooks/index", "book/claims"):
        assert texts(book, page, "tbody tr")[:2] == ["supported 1 0", "All 1 0"]
    assert '<details class="solution">' in book.page("notebooks/index")
    with zipfile.ZipFile(book.html / "downloads" / "students.zip") as archive:
        assert b"6 * 7" not in archive.read("notebooks/index.ipynb")
        assert b"teachal lab" in archive.read("README.md")


def test_a_dead_weak_proxy_in_the_process_does_not_stop_the_build(book):
    dead = weakref.proxy(set())
    run(book)
    assert "hello world" in book.page("notebooks/part/second")
    with pytest.raises(ReferenceError):
        len(dead)


def test_a_kernel_has_one_thread_and_draws_inline(book, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "8")
    monkeypatch.setenv("MPLBACKEND", "agg")
    book.write("index", "from os import environ as e; e['OPENBLAS_NUM_THREADS'], e['MPLBACKEND']")
    executed = execute.run(source.notebooks(book.root)[0].content, "index", {})
    assert executed.cells[-1].outputs[0].data["text/plain"].startswith("('1', 'module://")


def test_nothing_runs_or_renders_twice(built):
    ran, said = run(built)
    assert not ran
    assert "Nothing has changed" in said


def test_a_run_with_other_parameters_is_marked_and_leaves_the_books_verdicts(built):
    books = claims(built)
    assert run(built, only=["index"], parameters={"seed": "3"})[0] == {"index"}
    word = "<b>*$x$*</b>\n\n````\n</div>\n# <i>"
    assert run(built, only=["second"], parameters={"word": word})[0] == {"second"}
    assert "seed = 3" in texts(built, "notebooks/index", "> .custom-run")[0]
    assert texts(built, "notebooks/index", ".claim .verdict") == ["refuted by a counterexample"]
    assert texts(built, "notebooks/part/second", ".custom-run code")[0] == f"word = {word!r}"
    assert not texts(built, "notebooks/part/second", ":is(b, i)")
    assert claims(built) == books
    assert "shows your own run" in built.page("book/claims")

    assert not run(built)[0]
    assert texts(built, "notebooks/index", ".claim .verdict") == ["supported"]
    assert not any(b"custom-run" in page for page in snapshot(built.html).values())


def test_in_a_new_book_only_the_chosen_page_is_computed_and_nothing_is_counted(book):
    book.write("index", CLAIM)
    assert run(book, only=["index"], parameters={"seed": "3"})[0] == {"index"}
    assert "has not been computed" in book.page("notebooks/part/second")
    assert claims(book)[0]["parameters"] == {"seed": 3}
    assert texts(book, "book/claims", "tbody tr")[0] == "All 0 0"
    assert "seed = 3" in texts(book, "book/claims", ".custom-run")[0]


def test_a_notebook_finds_its_own_files_and_the_users(built, tmp_path, monkeypatch):
    beside = built.root / "notebooks" / "part"
    (beside / "mine.py").write_text("a = open('a.txt').read()")
    (beside / "a.txt").write_text("one")
    (beside / "b.txt").write_text("wrong")
    (tmp_path / "b.txt").write_text("two")
    monkeypatch.chdir(tmp_path)
    code = "import mine; print(mine.a, open(word).read())"
    built.write("part/second", code, parameters="word = ''")
    assert run(built, parameters={"word": "b.txt"})[0] == {"second"}
    assert "one two" in built.page("notebooks/part/second")
    assert "--cwd notebooks/part" in texts(built, "notebooks/part/second", ".remake")[0]


def test_another_projects_site_stops_the_build_before_anything_runs(book):
    book.html.mkdir(parents=True)
    (book.html / "index.html").write_text("theirs")
    with pytest.raises(FileExistsError, match="did not make"):
        run(book)
    assert list(ownership.listing(book.out)) == ["html/index.html"]


@pytest.mark.parametrize("recorded", [True, False], ids=["this version", "version 0.1"])
def test_a_rebuild_leaves_what_it_did_not_make(built, recorded):
    folders = ("html", "html/_static", "html.new", "html.old", "stage", "stage/html", "runs")
    mine = [built.out / folder / f"mine{n}.html" for n, folder in enumerate(folders)]
    for path in mine:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    if not recorded:
        (built.html / ownership.RECORD).unlink()
    (built.root / "book" / "_static" / "teachal.css").write_bytes(b"p {}")
    ran, said = run(built)
    assert not ran and "Kept" not in said
    assert (built.html / "_static" / "teachal.css").read_bytes() == b"p {}"
    assert {path.read_text() for path in mine} == {"mine"}


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("1 / 0", "(?s)second.ipynb failed in cell 3: ZeroDivisionError.*-> 1 1 / 0"),
        ("import os; os._exit(1)", "second.ipynb failed in cell 3: .*died"),
        ("from teachal_lib import page; page.check('a', 1, 2)", "cell 3: its self-check fails"),
    ],
)
def test_a_failing_cell_is_named_and_the_last_site_stays(built, cell, message):
    before = snapshot(built.html)
    built.write("part/second", cell)
    with pytest.raises(ValueError, match=message):
        run(built, only=["second"], parameters={"seed": "1"})
    assert snapshot(built.html) == before


def test_a_warning_fails_every_build_until_it_is_fixed(built):
    before = snapshot(built.html)
    built.write("part/second", prose="[gone](missing.ipynb)")
    for _ in range(2):
        with pytest.raises(ValueError, match=r"(?s)second\.ipynb.*missing"):
            run(built)
    assert snapshot(built.html) == before


def test_a_damaged_cache_and_site_are_remade(built):
    kept = built.out / "runs" / "notebooks" / "part" / "second.run"
    kept.write_bytes(kept.read_bytes().replace(b"hello world", b"hello wOrld"))
    (built.html / "book" / "claims.html").unlink()
    (built.out / site.WORK / ".doctrees" / "environment.pickle").write_bytes(b"\xff")
    assert run(built)[0] == {"second"}
    assert "hello world" in built.page("notebooks/part/second")
    assert "Theorem 9" in built.page("book/claims")


def test_a_full_disk_keeps_the_last_site_and_the_finished_runs(built, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = snapshot(built.html)
    built.write("part/second", "print('new', 'text')")
    with monkeypatch.context() as patch:
        patch.setattr(zipfile.ZipFile, "writestr", full)
        with pytest.raises(OSError, match="No space"):
            run(built)
    assert snapshot(built.html) == before
    assert not run(built)[0]
    assert "new text" in built.page("notebooks/part/second")


def start_slow_build(book, release):
    """Start a build whose notebook waits for the file `release`; return it and its kernel."""
    pid = book.root / "pid"
    book.write(
        "part/second",
        "import os, time\nos.chdir('../..')  # a file that appears beside it would be a change\n"
        f"open('p', 'w').write(str(os.getpid()))\nos.rename('p', {pid.name!r})\n"
        f"while not os.path.exists({release!r}): time.sleep(0.05)",
    )
    process = subprocess.Popen([*TEACHAL, "build"], cwd=book.root, stderr=subprocess.PIPE)
    while not pid.exists():
        assert process.poll() is None
        time.sleep(0.05)
    return process, psutil.Process(int(pid.read_text(encoding="utf-8")))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_a_stopped_build_leaves_no_kernel_and_the_last_site(built, name):
    before = snapshot(built.html)
    process, kernel = start_slow_build(built, "never")
    process.send_signal(getattr(signal, name))
    _, errors = process.communicate(timeout=60)  # the kernel holds this pipe too
    assert process.returncode != 0
    assert b"Traceback" not in errors
    for _ in range(200):
        if has_ended(kernel):
            break
        time.sleep(0.05)
    assert has_ended(kernel)
    assert snapshot(built.html) == before


def test_a_second_build_waits_for_the_first(built):
    first, _ = start_slow_build(built, "go")
    with subprocess.Popen([*TEACHAL, "build"], cwd=built.root, stdout=subprocess.PIPE) as second:
        assert b"Waiting for another build" in second.stdout.readline()
        (built.root / "go").touch()
        assert b"Nothing has changed" in second.communicate(timeout=120)[0]
    first.communicate(timeout=60)
    assert (first.returncode, second.returncode) == (0, 0)
