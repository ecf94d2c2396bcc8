import shutil

import pytest

from teachal_lib.publish import ownership, printing, site


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)


def read(folder):
    found = ownership.listing(folder)
    return {name: path.read_text() for name, path in found.items() if name != ownership.RECORD}


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "html"


@pytest.fixture
def install(tmp_path, folder):
    def install(files, **options):
        said = []
        shutil.rmtree(tmp_path / "new", ignore_errors=True)
        write(tmp_path / "new", files)
        ownership.install(ownership.listing(tmp_path / "new"), folder, said.append, **options)
        return said

    return install


def test_our_files_are_replaced_or_removed_and_the_users_stay(install, folder):
    mine = {"CNAME": "x", ".git/HEAD": "y", "part/slides.html": "z"}
    install({"a.html": "1", "part/b.html": "1"})
    write(folder, mine)
    assert install({"a.html": "2"}) == []
    assert read(folder) == mine | {"a.html": "2"}


def test_an_edit_to_one_of_our_files_is_kept(install, folder):
    install({"a.ipynb": "1", "b.ipynb": "1"})
    write(folder, {"a.ipynb": "answers", "b.ipynb": "more answers"})
    [said] = install({"a.ipynb": "2"})
    kept = said.rpartition(" as ")[2]
    assert read(folder) == {"a.ipynb": "2", kept: "answers", "b.ipynb": "more answers"}


def test_a_users_file_where_ours_would_go_stops_everything(install, folder):
    install({"a.html": "1"})
    write(folder, {"b.html": "mine"})
    with pytest.raises(FileExistsError, match=r"did not make .*b\.html"):
        install({"a.html": "2", "b.html": "2"}, unrecorded=["b.html"])
    assert read(folder) == {"a.html": "1", "b.html": "mine"}


def test_a_build_that_was_stopped_halfway_still_knows_its_files(install, folder, monkeypatch):
    def move_and_stop(source, target):
        source.replace(target)
        raise KeyboardInterrupt

    install({"a": "1", "b": "1"})
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(shutil, "move", move_and_stop)
        install({"a": "2", "b": "2"})
    assert install({"a": "3", "b": "3"}) == []
    assert read(folder) == {"a": "3", "b": "3"}


@pytest.mark.parametrize(
    "files",
    [{"index.html": "theirs"}, {"docs/a.html": ""}, {"index.html": "", ownership.RECORD: ""}],
)
def test_another_projects_site_is_refused(folder, files):
    write(folder, files)
    with pytest.raises(FileExistsError, match="did not make"):
        site.refuse_another(folder)


def test_only_our_own_pdf_is_replaced(tmp_path, monkeypatch):
    monkeypatch.setattr(printing, "to_pdf", lambda *given: write(tmp_path, {given[2]: "new"}))
    write(tmp_path, {"teachal.pdf": "/Title (My notes)"})
    with pytest.raises(FileExistsError, match=r"teachal\.pdf"):
        printing.publish(tmp_path, [], print)
    assert (tmp_path / "teachal.pdf").read_text() == "/Title (My notes)"
    write(tmp_path, {"teachal.pdf": "/Title (teachal)"})  # as version 0.1 printed it
    printing.publish(tmp_path, [], print)
    assert read(tmp_path) == {"teachal.pdf": "new"}
