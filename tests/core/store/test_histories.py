"""The history outlasts whatever happens to its knowledge base."""

import gzip
import os
import shutil
import sqlite3
import subprocess
import sys
import tarfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from citewell.core import sharing
from citewell.core.errors import StorageError
from citewell.core.history import correcting, erasure
from citewell.core.history.file import History
from citewell.core.store.database import Database
from citewell.core.store.knowledge_base import history_path
from citewell.core.store.library import Library
from tests.fakes.doomed import KILLED
from tests.fakes.shelf import Shelf, holding

pytestmark = pytest.mark.usefixtures("no_child_parser")

ROOT = Path(__file__).parents[3]
WHOLE, EMPTY = ([("The gate?", "crimson")], ["blue"]), ([], [])


@pytest.fixture
def at(library, engine, folder):
    @contextmanager
    def at(name):
        with library.open(str(name), create=True) as kb:
            yield Shelf(kb, engine, folder)

    return at


@pytest.fixture
def history_of(at):
    def history_of(name):
        with at(name) as shelf:
            return shelf.saved(), shelf.corrected()

    return history_of


@pytest.fixture
def backup(library, at, tmp_path):
    """Of "work", which is current, and has a saved answer and a correction."""
    with at("work") as shelf:
        shelf.put("a.txt", "The gate is crimson.")
        correcting.correct(shelf.kb, shelf.save("The gate?"), "blue", None)
    library.use("work")
    return sharing.export(library, "work", tmp_path / "backup")


def kill(step, *call):
    """Whether it was killed before it had finished."""
    command = [sys.executable, "-m", "tests.fakes.doomed", str(step), *map(str, call)]
    status = subprocess.run(command, cwd=ROOT, check=False).returncode
    assert status in (0, KILLED)
    return status == KILLED


@pytest.mark.parametrize("name", ["work", "restored"])
@pytest.mark.parametrize("is_name_taken_meanwhile", [False, True])
def test_a_backup_gets_the_history_of_the_one_that_was_moved_aside(
    library, backup, history_of, tmp_path, name, is_name_taken_meanwhile
):
    library.locate("work").rename(tmp_path / "aside")
    if is_name_taken_meanwhile:
        assert history_of("work") == EMPTY
        library.delete("work")
    library.import_file(backup, name)
    assert history_of(name) == WHOLE


def test_a_backup_gets_the_history_of_a_damaged_original_but_not_of_a_sound_one(
    library, backup, history_of
):
    library.import_file(backup, "copy")
    library.locate("work").write_bytes(b"")
    library.import_file(backup, "restored")
    library.delete("work")
    assert (history_of("copy"), history_of("restored")) == (EMPTY, WHOLE)


def test_the_first_releases_history_finds_the_first_releases_backup(library, tmp_path, history_of):
    with tarfile.open(ROOT / "tests/app/cli/released_home.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    shutil.copytree(tmp_path / "home", library.home)
    library.locate("flat").unlink()
    assert history_of("flat") == EMPTY
    library.import_file(tmp_path / "flat.citewell", "restored")
    saved, corrected = history_of("restored")
    assert (bool(saved), corrected) == (True, ["g"])


def test_two_copies_of_a_format_1_file_are_the_same_knowledge_base(library, tmp_path):
    stored = gzip.decompress(Path(__file__).with_name("format_1.sqlite.gz").read_bytes())
    identities = set()
    for name in ("a.citewell", "b.citewell"):
        (tmp_path / name).write_bytes(stored)
        with library.open(str(tmp_path / name)) as kb:
            identities.add(kb.identity)
    with library.open(str(library.duplicate(str(tmp_path / name), "copy"))) as copy:
        assert (len(identities), copy.identity in identities) == (1, False)


def test_a_restored_backup_gives_no_new_document_an_id_that_its_history_cites(library, backup, at):
    with at("work") as shelf:
        shelf.put("b.txt", "The roof is slate.")
        cited = shelf.save("The roof?").citations[0].passage
    library.locate("work").unlink()
    library.import_file(backup, "work")
    with at("work") as shelf:
        note = shelf.kb.edits.add_note("New", "Something else.")
    assert (note.id > cited.id, note.document_id > cited.document_id) == (True, True)


def test_a_refused_import_touches_nothing(library, backup, tmp_path):
    path = library.locate("work").rename(tmp_path / "aside")
    before = {each: each.read_bytes() for each in (library.home / "knowledge-bases").iterdir()}
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("DELETE FROM passage_words")
    with pytest.raises(StorageError, match="aside is damaged"):
        library.import_file(path, "work")
    assert {p: p.read_bytes() for p in (library.home / "knowledge-bases").iterdir()} == before


def test_an_export_never_deletes_its_targets_history(library, backup, at, history_of, monkeypatch):
    def fail(db):
        raise StorageError("The disk is full.")

    library.create("other")
    target = library.rename("work", str(backup.with_name("target.citewell")))
    with monkeypatch.context() as patch:
        patch.setattr(Database, "seal", fail)
        with pytest.raises(StorageError):
            sharing.export(library, "other", target, overwrite=True)
    assert history_of(target) == WHOLE
    sharing.export(library, "other", target, overwrite=True)
    assert (history_of(target), history_of(backup)) == (EMPTY, WHOLE)


def test_a_whole_backup_carries_the_history_and_a_plain_export_of_it_does_not(
    library, backup, history_of, tmp_path
):
    whole = sharing.export(library, "work", tmp_path / "whole", with_history=True)
    elsewhere = Library(tmp_path / "elsewhere")
    with History(elsewhere.import_file(whole)) as history:
        (entry,), (correction,) = history.entries.all(), history.corrections.all()
    assert (entry.answer.text, correction.answer) == ("crimson", "blue")
    assert history_of(whole) == WHOLE
    for source, name in ((elsewhere, "whole"), (library, str(whole))):
        assert b"The gate?" not in sharing.export(source, name, backup, overwrite=True).read_bytes()


def test_a_whole_backup_and_a_newer_history_are_merged(library, backup, at, history_of):
    sharing.export(library, "work", backup, overwrite=True, with_history=True)
    with at("work") as shelf:
        correcting.correct(shelf.kb, shelf.save("Which gate?"), "green", None)
    library.locate("work").unlink()
    library.import_file(backup, "work")
    assert history_of("work") == ([*WHOLE[0], ("Which gate?", "crimson")], ["blue", "green"])


def test_an_emptied_file_is_damage_and_is_not_made_anew(library, backup):
    for path in (history_path(library.locate()), library.locate()):
        path.write_bytes(b"")
        assert f"{path} is damaged" in library.check(None)[0]
    with pytest.raises(StorageError, match="is damaged"):
        library.open(create=True)
    assert library.locate().read_bytes() == b""


@pytest.mark.parametrize("step", range(1, 6))
def test_a_killed_rename_leaves_the_history_with_its_own(library, backup, history_of, step):
    assert kill(step, "rename", "work", "new")
    (name,) = library.names()
    assert library.current() == name
    if name == "new":
        assert history_of("work") == EMPTY
    assert history_of(name) == WHOLE


def test_a_killed_delete_is_finished_later(library, backup, home):
    assert kill(2, "delete", "work")
    assert (library.names(), bool(holding(home, "crimson"))) == ([], True)
    (mine := library.locate("a").with_name("mine.citewell.deleted")).touch()
    library.create("other")
    assert (holding(home, "crimson"), mine.exists()) == ([], True)


@pytest.mark.parametrize(("is_elsewhere", "erases"), [(False, False), (False, True), (True, True)])
def test_the_copy_that_a_killed_duplicate_leaves_goes_with_the_original(
    library, backup, home, tmp_path, is_elsewhere, erases
):
    place = tmp_path / "drive" if is_elsewhere else home
    assert kill(1, "duplicate", "work", place / "copy.citewell" if is_elsewhere else "copy")
    assert any(name.startswith(".copy") for name in holding(place, "crimson"))
    if erases:
        with library.open() as kb:
            erasure.erase(library, kb, erasure.plan(library, kb, erasure.find(kb, ["a.txt"])))
    else:
        library.delete("work")
    assert holding(place, "crimson") == []


@pytest.mark.skipif(os.name != "posix", reason="Windows keeps a user's folders private itself")
def test_only_the_owner_can_read_what_holds_their_text(library, backup, at, home, tmp_path):
    def open_to_others():
        files = (backup, *(p for p in home.rglob("*") if p.name in holding(home, "crimson")))
        return [file.name for file in files if file.stat().st_mode & 0o077]

    library.duplicate("work", "copy")
    library.import_file(backup)
    assert open_to_others() == []
    library.reports.mkdir()
    (library.reports / "old.html").write_text("crimson")
    for path in home.rglob("*"):  # As the first release left them.
        path.chmod(0o755)
    with at("work"):
        assert open_to_others() == []
