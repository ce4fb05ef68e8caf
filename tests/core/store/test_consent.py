"""A knowledge base from elsewhere reads no path and fetches no model until the person agrees."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from citewell.core import sharing
from citewell.core.errors import ModelError, StorageError
from citewell.core.history.file import History
from citewell.core.history.recheck import recheck
from citewell.core.ingest.embedding import change_encoder
from citewell.core.retrieval import sources
from citewell.core.store.files import Stamp, Withheld
from citewell.core.store.knowledge_base import index_path
from citewell.core.store.library import Library
from citewell.core.system import settings
from tests.fakes.encoders import FakeLoader
from tests.fakes.scribe import Scribe
from tests.fakes.shelf import Shelf

pytestmark = pytest.mark.usefixtures("no_child_parser")


@pytest.fixture
def theirs(engine, folder, tmp_path):
    """Made in another home. It lists a folder and a single file, which now hold private text."""
    stranger = Library(tmp_path / "stranger")
    with stranger.open(create=True) as kb:
        shelf = Shelf(kb, engine, folder)
        shelf.write("watched/a.txt", "The gate is red.")
        shelf.add(folder / "watched", shelf.write("single.txt", "The roof is slate."))
        shelf.save("The gate?", model="stranger/reader")
    for name in ("watched/diary.txt", "single.txt"):
        shelf.write(name, f"Private words in {name}.")
    return sharing.export(stranger, None, tmp_path / "theirs", with_history=True)


@pytest.fixture
def reads(library, engine, folder):
    def reads(reference):
        """Whether a sync takes in any of the private text."""
        with library.open(reference and str(reference)) as kb:
            shelf = Shelf(kb, engine, folder)
            shelf.sync()
            return "Private" in " ".join(shelf.texts())

    return reads


def alter(path, statement):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(statement)


def test_it_stays_untrusted_however_it_is_opened_copied_or_renamed(library, theirs, reads):
    library.use(str(theirs))
    assert not reads(None)
    library.import_file(theirs, "imported")
    library.duplicate(str(theirs), "copied")
    sharing.export(library, "imported", library.locate("exported"))
    library.rename("imported", "Imported")
    library.rename("Imported", "renamed")
    library.rename(str(theirs), "moved")
    assert {name: reads(name) for name in library.names()} == dict.fromkeys(
        ["copied", "exported", "moved", "renamed"], False
    )


def test_it_can_be_asked_and_shows_what_it_wants_but_opens_no_source(
    library, engine, theirs, folder
):
    with library.open(str(theirs)) as kb:
        answer = Shelf(kb, engine, folder).ask("The gate?")
        assert (answer.text, sources.locate(kb, answer.citations[0].passage).path) == ("red", None)
        assert kb.files.withheld() == Withheld((folder / "watched",), (folder / "single.txt",))
    assert not index_path(theirs).exists()


def test_trust_is_in_the_home_folder_and_is_for_that_file_alone(library, theirs, reads, tmp_path):
    before = theirs.read_bytes()
    library.import_file(theirs, "trusted", trust=True)
    assert (reads("trusted"), reads(theirs)) == (True, False)
    with library.open(str(theirs)) as kb:
        kb.trust()
    assert reads(theirs)
    with Library(tmp_path / "third").open(str(theirs)) as kb:
        assert not kb.consent().is_full
    theirs.write_bytes(before)
    alter(theirs, "UPDATE about SET identity = 'another'")
    assert not reads(theirs)


def test_those_that_the_home_holds_names_or_made_are_trusted(library, theirs, tmp_path):
    made = library.create(str(tmp_path / "made.citewell"))
    library.create("other")
    shutil.copy(theirs, library.locate("held"))
    settings.save(library.home, knowledge_base=str(theirs))
    library.use("other")
    for reference in (made, "held", theirs):
        with library.open(str(reference)) as kb:
            assert kb.consent().is_full


def test_what_the_person_adds_is_followed_and_opens_no_way_to_the_rest(
    library, engine, folder, theirs
):
    with library.open(str(theirs)) as kb:
        shelf = Shelf(kb, engine, folder)
        shelf.write("mine/a.txt", "The fee is 60.")
        shelf.write("mine/.hidden.txt", "Private words.")
        (folder / "mine" / "link").symlink_to(folder)
        for name in ("../single.txt", ".hidden.txt", "link/single.txt"):
            kb.files.record_failure(Path(f"{folder}/mine/{name}"), Stamp(), "Planted.")
        shelf.add(folder / "mine")
        shelf.write("mine/a.txt", "The fee is 75.")
        shelf.sync()
        assert shelf.texts()[2:] == ["The fee is 75."]


@pytest.mark.parametrize("name", ["stranger/encoder", "/some/folder"])
def test_its_encoder_is_not_loaded_unless_it_is_a_preset(library, engine, theirs, name):
    alter(theirs, f"UPDATE encoders SET name = '{name}', fingerprint = '{name}'")
    engine.loader = FakeLoader()
    with library.open(str(theirs)) as kb:
        shelf = Shelf(kb, engine, None)
        with pytest.raises(ModelError, match="--trust"):
            shelf.search("gate")
        assert shelf.search("gate", retrieval="keyword") == ["The gate is red."]
        assert engine.loader.loaded == []
        change_encoder(kb, engine.loader, "my/encoder")
        assert shelf.search("gate")[0] == "The gate is red."


def test_its_history_cannot_name_a_model_to_fetch(library, engine, theirs):
    with library.open(str(theirs)) as kb, History(theirs) as history:
        (entry,) = history.entries.all()
        with pytest.raises(ModelError, match="stranger/reader"):
            recheck(engine, kb, entry)
        by_preset = replace(entry, request=replace(entry.request, model="flan-t5-small"))
        assert recheck(engine, kb, by_preset).after.text == "red"


@pytest.mark.parametrize("writer", ["http://127.0.0.1:9/v1", "stranger/writer", "SmolLM3-3B"])
def test_its_history_cannot_choose_the_writer(library, engine, theirs, monkeypatch, writer):
    scribe = Scribe(engine, monkeypatch, lambda answer: answer)
    with library.open(str(theirs)) as kb, History(theirs) as history:
        (entry,) = history.entries.all()
        stored = replace(entry.request, model=None, effort="careful", writer=writer)
        assert recheck(engine, kb, replace(entry, request=stored)).after.text == "red"
    assert [each.writer for each in scribe.requests] == [None]


@pytest.mark.parametrize(
    "statement",
    [
        "CREATE TRIGGER t AFTER INSERT ON undo BEGIN INSERT INTO folders VALUES ('/', '[]'); END",
        "DROP TRIGGER passage_removed",
        "DROP TABLE about",
        "ALTER TABLE files DROP COLUMN reader",
    ],
)
def test_a_file_with_other_tables_or_triggers_is_refused(library, theirs, statement):
    alter(theirs, statement)
    for action in (lambda: library.open(str(theirs)), lambda: library.import_file(theirs)):
        with pytest.raises(StorageError, match=r"theirs\.citewell (has tables|is damaged)"):
            action()
    assert library.names() == []
