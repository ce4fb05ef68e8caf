import sqlite3
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from citewell.core import sharing
from citewell.core.errors import RequestError, StorageError
from citewell.core.store import database, integrity
from citewell.core.store.library import Library
from tests.fakes.encoders import FakeLoader
from tests.fakes.shelf import Shelf


def test_knowledge_bases_are_created_used_renamed_and_deleted(library):
    library.create("Wörk 2026")
    library.create("home")
    library.use("wörk 2026")
    assert (library.names(), Library().current()) == (["home", "Wörk 2026"], "Wörk 2026")
    library.rename("Wörk 2026", "office")
    library.rename("office", "Office")
    assert (library.names(), library.current()) == (["home", "Office"], "Office")
    library.delete("office")
    assert (library.names(), library.current()) == (["home"], "home")


@pytest.mark.parametrize("name", ["", "../out", "a/b", "a:b", ".hid", "end.", "NUL", "x" * 300])
def test_a_name_that_no_file_could_have_is_refused(library, name):
    with pytest.raises(RequestError, match="can't name"):
        library.create(name)


def test_nothing_is_overwritten_by_a_name_that_is_taken(library):
    library.create("a")
    library.create("b")
    for action in (library.rename, library.duplicate):
        with pytest.raises(RequestError, match="already"):
            action("a", "B")


def test_opening_a_missing_one_lists_the_others_and_creates_nothing(library):
    library.create("work")
    with pytest.raises(RequestError, match="There are: work"):
        library.open("wrok")
    assert library.names() == ["work"]


def test_one_that_is_open_elsewhere_is_not_pulled_from_under_it(library):
    library.create("work")
    with library.open("work"):
        for action in (lambda: library.delete("work"), lambda: library.rename("work", "x")):
            with pytest.raises(StorageError, match="Close that first"):
                action()


def test_a_log_that_stays_after_closing_as_on_macos_is_not_taken_for_use(library, monkeypatch):
    def close(db, close=database.Database.close):
        close(db)
        if db.path.suffix == ".citewell":
            database.with_logs(db.path)[1].touch()

    library.create("work")
    monkeypatch.setattr(database.Database, "close", close)
    library.rename("work", "office")
    assert library.names() == ["office"]
    library.delete("office")
    assert library.names() == []


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\nas\team\a b.citewell"), "file:////nas/team/a%20b.citewell"),
        (PureWindowsPath(r"C:\é\a.citewell"), "file:///C:/%C3%A9/a.citewell"),
        (PurePosixPath("/why?/#1%.citewell"), "file:///why%3F/%231%25.citewell"),
    ],
)
def test_a_paths_uri_names_no_host(path, uri):
    assert database.uri(path) == uri


def test_an_old_sqlite_is_refused_with_the_fix(library, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(RequestError, match=r"SQLite 3\.35 or later"):
        library.create("work")


def test_an_export_is_one_file_with_text_edits_and_vectors(shelf, library, tmp_path):
    shelf.write("a.txt", "The gate is red.")
    shelf.add(shelf.folder)
    shelf.kb.edits.edit(1, "The gate is blue.")
    shelf.search("gate")
    (tmp_path / "out").mkdir()
    exported = sharing.export(library, None, tmp_path / "out" / "backup")
    before = exported.read_bytes()
    elsewhere = Library(tmp_path / "elsewhere")
    elsewhere.import_file(exported)
    assert (list(exported.parent.iterdir()), exported.read_bytes()) == ([exported], before)
    shelf.engine.loader = FakeLoader()
    with elsewhere.open("backup") as kb:
        assert Shelf(kb, shelf.engine, None).ask("The gate?").text == "blue"
        assert shelf.engine.loader.encoder(None, None).embedded == []
        assert kb.files.folders() == []
    with pytest.raises(RequestError, match="exists already"):
        sharing.export(library, None, exported)


def test_an_export_holds_no_text_of_a_removed_document(shelf, library, tmp_path):
    shelf.put("a.txt", "The combination is xylophone.")
    shelf.put("b.txt", "The gate is red.")
    shelf.kb.documents.remove_named(["a.txt"])
    assert b"xylophon" not in sharing.export(library, None, tmp_path / "out").read_bytes()


def test_a_duplicate_goes_its_own_way(shelf, library):
    shelf.put("a.txt", "The gate is red.")
    library.duplicate(None, "copy")
    with library.open("copy") as copy:
        copy.edits.delete(1)
    assert shelf.texts() == ["The gate is red."]


def test_a_file_from_a_newer_version_is_refused_untouched(library):
    path = library.create("future")
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    for action in (
        lambda: library.open("future", create=True),
        lambda: library.import_file(path, "x"),
    ):
        with pytest.raises(StorageError, match="newer Citewell"):
            action()
    assert (path.read_bytes(), library.names()) == (before, ["future"])


def test_other_files_are_refused_untouched(library, tmp_path):
    (tmp_path / "text.citewell").write_text("not a database, " * 99)
    with closing(sqlite3.connect(tmp_path / "other.citewell")) as connection:
        connection.execute("CREATE TABLE mine (x)")
    for path in tmp_path.glob("*.citewell"):
        before = path.read_bytes()
        with pytest.raises(StorageError, match="knowledge base"):
            library.open(str(path), create=True)
        assert path.read_bytes() == before


def test_check_finds_what_another_program_broke(library):
    with library.open(create=True) as kb:
        kb.edits.add_note("Gate", "The gate is red.")
        kb.db.run("DELETE FROM passage_words")
        kb.db.run("UPDATE passages SET original_text = 'Changed.'")
        assert integrity.problems(kb.db) == [
            "active passage without its keywords: 1 case",
            "passage whose text was changed from outside: 1 case",
        ]
