import random
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from citewell.core.errors import StorageError
from citewell.core.progress import SILENT
from citewell.core.store import integrity
from tests.fakes.shelf import Shelf, corpus

FILES, LINES = 6, 30


def write_files(shelf, version=0):
    for file in range(FILES):
        lines = (f"file{file} line{n} version{version * (n % 2)}" for n in range(LINES))
        shelf.write(f"{file}.jsonl", corpus(*lines))


@contextmanager
def busy_writer(folder):
    """Killed, with no chance to clean up, when the block ends."""
    command = [sys.executable, "-m", "tests.fakes.busy_writer", str(folder)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=Path(__file__).parents[3]) as writer:
        try:
            yield writer
            assert writer.poll() is None
        finally:
            writer.kill()


def assert_whole_and_resumable(shelf):
    assert integrity.problems(shelf.kb.db) == []
    for document in shelf.kb.documents.all():
        originals = shelf.kb.db.column(
            "SELECT original_text FROM passages WHERE document_id = ? AND detached IS NULL",
            [document.id],
        )
        versions = {text.split()[2] for text in originals} - {"version0"}
        assert (len(originals), len(versions) <= 1) == (LINES, True)
    finished = {
        str(file.path)
        for file in shelf.kb.files.all()
        if file.document_id and file.stamp == file.stamp.of(file.path)
    }
    have_vectors = shelf.kb.db.column("SELECT vector FROM vectors")
    encoder = shelf.engine.loader.encoder(None, SILENT)
    encoder.embedded.clear()
    reports = shelf.add(shelf.folder)
    assert {report.path for report in reports if report.status == "unchanged"} >= finished
    assert not {encoder.encode_query(t).tobytes() for t in encoder.embedded} & set(have_vectors)
    assert len(shelf.names()) == FILES
    assert shelf.search("file3 line8", retrieval="dense")[0] == "file3 line8 version0"


def test_kills_at_random_moments_lose_nothing_that_was_finished(library, engine, folder):
    """benchmarks/kills.py makes a thousand, of every operation."""
    chance = random.Random(7)
    for kill in range(12):
        write_files(Shelf(None, engine, folder), version=kill + 1)
        with busy_writer(folder) as writer:
            for _ in range(chance.randint(1, FILES + 8)):
                assert writer.stdout.readline()
            time.sleep(chance.uniform(0, 0.01))
        with library.open() as kb:
            assert_whole_and_resumable(Shelf(kb, engine, folder))


@pytest.mark.parametrize("spare_pages", [0, 6, 15, 30])
def test_a_full_disk_stops_an_import_with_advice_and_loses_nothing(shelf, spare_pages):
    write_files(shelf)
    limit = shelf.kb.db.value("PRAGMA page_count") + spare_pages
    shelf.kb.db.run(f"PRAGMA max_page_count = {limit}")
    with pytest.raises(StorageError, match="disk is full"):
        shelf.add(shelf.folder)
    shelf.kb.db.run("PRAGMA max_page_count = 1000000")
    assert_whole_and_resumable(shelf)


def test_two_programs_write_at_once_and_see_each_others_changes(shelf):
    write_files(shelf)
    with busy_writer(shelf.folder) as writer:
        for number in range(30):
            assert writer.stdout.readline()
            shelf.kb.edits.add_note("Note", f"beacon{number}")
            assert shelf.search(f"beacon{number}", retrieval="keyword") == [f"beacon{number}"]
            assert shelf.search("file3 line8")
    assert "3.jsonl" in shelf.names()
