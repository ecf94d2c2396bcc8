import json
import os
import subprocess
import sys
import time
import urllib.error
import urllib.request
import zipfile

import nbformat
import psutil
import pytest
from click.testing import CliRunner

from teachal_lib.cli import main
from teachal_lib.files import SHIPPED, write_text
from teachal_lib.publish.source import book_files


def teachal(*words):
    return CliRunner().invoke(main, list(map(str, words)))


def test_help_loads_nothing_heavy():
    code = "import sys, teachal_lib.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "numba", "matplotlib", "IPython", "sphinx", "jax"}.intersection(loaded)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["build", "-p", "sed", "1"], "unknown parameter 'sed'"),
        (["build", "--only", "nothing"], "no such notebook"),
        (["reproduce", "--only", "nothing"], "'nothing'"),
        (["compare", "nothing.csv", "--label", "y", "--out", "unused"], "nothing.csv"),
        (["init", __file__], "is a file"),
    ],
)
def test_a_mistake_gets_one_line(words, message):
    result = teachal(*words)
    assert result.exit_code == 1
    [line] = result.output.splitlines()
    assert message in line


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "papermill", None)
    assert 'pip install ".[book]"' in teachal("build").output


def test_init_fills_gaps_and_never_overwrites(tmp_path):
    folder = tmp_path / "mon café"
    assert teachal("init", folder).exit_code == 0
    assert len(list(book_files(folder))) == len(list(book_files(SHIPPED)))
    (folder / "_toc.yml").write_bytes(b"mine")
    (folder / "_config.yml").unlink()
    assert "Kept your" in teachal("init", folder).output
    assert (folder / "_toc.yml").read_bytes() == b"mine"
    assert (folder / "_config.yml").read_bytes() == (SHIPPED / "_config.yml").read_bytes()


def test_the_wheel_carries_the_book_and_every_file_of_the_library(tmp_path):
    command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(command, cwd=SHIPPED, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        names = set(wheel.namelist())
    book = {f"teachal_lib/_book/{p.relative_to(SHIPPED).as_posix()}" for p in book_files(SHIPPED)}
    assert book <= names
    assert {"teachal_lib/py.typed", "teachal_lib/widgets/assets/widget.js"} <= names


def test_lab_serves_a_students_notebooks_on_loopback_behind_a_token(tmp_path):
    student = nbformat.v4.new_notebook(metadata={"title": "without solutions"})
    write_text(tmp_path / "notebooks" / "index.ipynb", nbformat.writes(student))
    folders = {f"JUPYTER_{kind}_DIR": str(tmp_path) for kind in ("RUNTIME", "CONFIG", "DATA")}
    command = [sys.executable, "-c", "from teachal_lib.cli import main; main()", "lab"]
    options = ["--no-browser", "--allow-root", "--port=0"]
    server = subprocess.Popen([*command, *options], cwd=tmp_path, env=os.environ | folders)
    try:
        while not list(tmp_path.glob("jpserver-*-open.html")):  # written after the .json
            assert server.poll() is None
            time.sleep(0.1)
        info = json.loads(next(tmp_path.glob("jpserver-*.json")).read_bytes())
        url = f"{info['url']}api/contents/notebooks/index.ipynb"
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"{url}?token={info['token']}") as reply:
            assert json.load(reply)["content"]["metadata"] == student.metadata
        with pytest.raises(urllib.error.HTTPError, match="403"):
            direct.open(url)
        sockets = psutil.Process(server.pid).net_connections()
        assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
    finally:
        server.terminate()
        server.wait()
