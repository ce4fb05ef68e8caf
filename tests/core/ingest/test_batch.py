import hashlib
import os
import shutil
from dataclasses import replace
from unicodedata import normalize

import pytest

from citewell.core.errors import CancelledError, RequestError
from citewell.core.ingest import batch
from citewell.core.records.documents import Chunk
from citewell.core.store.files import Stamp
from citewell.core.text.formats import inaccessible
from citewell.core.text.parser import Parser
from tests.fakes.files import write_docx, write_pdf
from tests.fakes.progress import CancelsAt


@pytest.fixture
def watched(shelf):
    shelf.write("gate.txt", "The gate is red.")
    shelf.write("sub/roof.md", "The roof is slate.")
    shelf.add(shelf.folder)
    return shelf


def test_an_import_accounts_for_every_file_and_a_broken_one_fails_alone(shelf):
    write_pdf(shelf.folder / "a.PDF", ["The gate is red.", "", "The rent is 940."])
    write_docx(shelf.folder / "b.docx", ["The roof is slate."])
    (shelf.folder / "binary.txt").write_bytes(bytes(range(256)) * 20)
    for name in ["broken.pdf", "old.doc", "song.mp3", ".git/x.txt", "~$b.docx"]:
        shelf.write(name, f"the content of {name}")
    reports = {r.path[len(str(shelf.folder)) + 1 :]: r for r in shelf.add(shelf.folder)}
    assert {name: report.status for name, report in reports.items()} == {
        "a.PDF": "added", "b.docx": "added", "binary.txt": "failed", "broken.pdf": "failed",
        "old.doc": "failed", "song.mp3": "skipped", ".git": "skipped", "~$b.docx": "skipped",
    }  # fmt: skip
    assert "2" in reports["a.PDF"].message
    assert shelf.names() == ["a.PDF", "b.docx"]
    answer = shelf.ask("What is the rent?")
    assert (answer.citations[0].passage.source.page, answer.backlog.failed) == (3, 3)


def test_a_blank_pdf_adds_no_passages(shelf):
    (report,) = shelf.add(write_pdf(shelf.folder / "blank.pdf", [""]))
    assert (report.passages, shelf.texts()) == (0, [])
    assert "no text" in report.message.lower()


def test_a_missing_path_fails_and_is_not_remembered(shelf):
    assert [report.status for report in shelf.add(shelf.folder / "typo")] == ["failed"]
    assert shelf.kb.documents.backlog().failed == 0


@pytest.mark.skipif(os.name != "posix" or os.uname().sysname != "Linux", reason="Linux's files")
def test_a_pipe_a_dead_link_a_loop_and_an_undecodable_name_stop_nothing(shelf):
    os.mkfifo(shelf.folder / "pipe.txt")
    (shelf.folder / "dead.txt").symlink_to("nowhere")
    (shelf.folder / "loop").symlink_to(shelf.folder)
    shelf.write(os.fsdecode(b"caf\xe9.txt"), "Coffee.")
    shelf.write("z.txt", "The gate is red.")
    statuses = [report.status for report in shelf.add(shelf.folder)]
    assert statuses == ["failed", "failed", "skipped", "failed", "added"]


def test_an_unchanged_or_merely_touched_file_is_not_parsed_again(watched, monkeypatch):
    monkeypatch.delattr(Parser, "parse")
    (watched.folder / "gate.txt").touch()
    assert [report.status for report in watched.add(watched.folder)] == ["unchanged"] * 2


def test_a_change_that_keeps_the_size_and_the_date_is_still_seen(watched):
    before = (watched.folder / "gate.txt").stat()
    path = watched.write("gate.txt", "The gate is tan.")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert watched.sync()["gate.txt"] == "updated"


def test_a_copy_is_a_duplicate_that_is_cited_once_and_lasts_until_its_last_path_goes(watched):
    report = watched.put("copy.txt", "The gate is red.")
    assert (report.status, report.message) == ("duplicate", "The same content as gate.txt.")
    assert watched.search("gate", retrieval="keyword") == ["The gate is red."]
    (watched.folder / "gate.txt").unlink()
    watched.sync()
    assert watched.names() == ["copy.txt", "roof.md"]
    (watched.folder / "copy.txt").unlink()
    watched.sync()
    assert watched.names() == ["roof.md"]


def test_removing_one_of_two_copies_names_the_other_and_removing_by_id_takes_both(watched):
    copy = watched.put("copy.txt", "The gate is red.").path
    removal = watched.kb.documents.remove_named(["gate.txt"])
    watched.sync()
    assert (removal.copies, watched.names()) == ((copy,), ["copy.txt", "roof.md"])
    watched.add(watched.folder)
    assert watched.kb.documents.remove_named(["#1"]).copies == ()
    watched.sync()
    assert watched.names() == ["roof.md"]


def test_sync_follows_new_changed_and_deleted_files(watched):
    watched.write("gate.txt", "The gate is green.")
    watched.write("rent.txt", "The rent is 940.")
    shutil.rmtree(watched.folder / "sub")
    assert watched.sync() == {"gate.txt": "updated", "rent.txt": "added", "sub/roof.md": "removed"}
    assert watched.texts() == ["The gate is green.", "The rent is 940."]


def test_a_moved_file_keeps_its_passages_and_edits(watched):
    watched.kb.edits.edit(1, "The gate is blue.")
    (watched.folder / "gate.txt").rename(watched.folder / "sub" / "door.txt")
    assert watched.sync() == {"sub/door.txt": "moved", "sub/roof.md": "unchanged"}
    moved = watched.kb.passages.one(1)
    assert (moved.document, moved.text) == ("door.txt", "The gate is blue.")
    assert watched.search("door", retrieval="keyword") == ["The gate is blue."]


def test_an_unavailable_folder_keeps_its_documents(watched):
    away = watched.folder.rename(watched.folder.with_name("away"))
    assert watched.sync() == {"": "skipped"}
    away.rename(watched.folder)
    assert watched.sync() == {"gate.txt": "unchanged", "sub/roof.md": "unchanged"}


def put_on_another_drive(shelf, name):
    file = shelf.kb.files.get(shelf.folder / name)
    shelf.kb.files.record(file.path, replace(file.stamp, device="usb"), file.document_id)


@pytest.mark.parametrize("left", [[], [".DS_Store", "Thumbs.db"], None])
def test_an_unplugged_drive_keeps_its_documents_whatever_it_leaves_behind(watched, left):
    put_on_another_drive(watched, "sub/roof.md")
    shutil.rmtree(watched.folder / "sub")
    if left is not None:
        (watched.folder / "sub").mkdir()
        for name in left:
            watched.write(f"sub/{name}", "")
    assert watched.sync()["sub"] == "skipped"
    assert watched.names() == ["gate.txt", "roof.md"]


def test_a_deletion_is_followed_on_a_drive_that_came_back_under_another_number(watched):
    for name in ("gate.txt", "sub/roof.md"):
        put_on_another_drive(watched, name)
    shutil.rmtree(watched.folder / "sub")
    assert watched.sync() == {"gate.txt": "unchanged", "sub/roof.md": "removed"}


def test_a_file_that_icloud_has_taken_off_the_disk_keeps_its_document(watched):
    (watched.folder / "gate.txt").rename(watched.folder / ".gate.txt.icloud")
    assert (watched.sync()["gate.txt"], watched.names()) == ("skipped", ["gate.txt", "roof.md"])


@pytest.mark.parametrize("is_in_the_reader", [False, True])
def test_a_file_that_was_locked_is_tried_again_though_it_has_not_changed(
    watched, monkeypatch, is_in_the_reader
):
    def refuse(*arguments, **options):
        locked = PermissionError(13, "Another program has it open")
        raise inaccessible(locked) if is_in_the_reader else locked

    watched.write("rent.txt", "The rent is 940.")
    with monkeypatch.context() as patch:
        patch.setattr(
            *((Parser, "parse") if is_in_the_reader else (hashlib, "file_digest")), refuse
        )
        assert watched.sync()["rent.txt"] == "failed"
    assert (watched.sync()["rent.txt"], watched.kb.files.failed()) == ("added", [])


@pytest.mark.parametrize(("name", "pattern"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_an_exclude_pattern_matches_however_its_accents_are_stored(shelf, name, pattern):
    shelf.write(normalize(name, "Privé/a.txt"), "The gate is red.")
    reports = shelf.add(shelf.folder, excludes=[normalize(pattern, "privé")])
    assert [report.status for report in reports] == ["skipped"]


def test_exclude_patterns_are_remembered_and_apply_to_what_was_imported_before(watched):
    watched.write("table.CSV", "a,b\n1,2\n")
    watched.add(watched.folder, excludes=["sub/", "*.csv"])
    assert watched.sync() == {
        "gate.txt": "unchanged", "sub": "skipped", "sub/roof.md": "removed", "table.CSV": "skipped"
    }  # fmt: skip


def test_sync_does_not_bring_back_a_removed_document_but_adding_it_does(watched):
    watched.kb.documents.remove_named(["GATE.txt"])
    path = watched.write("gate.txt", "The gate is green.")
    assert (watched.sync()["gate.txt"], watched.names()) == ("skipped", ["roof.md"])
    assert watched.add(path)[0].status == "added"


def test_sync_does_not_bring_back_a_removed_document_under_a_new_name(watched):
    watched.kb.documents.remove_named(["gate.txt"])
    (watched.folder / "gate.txt").rename(watched.folder / "door.txt")
    watched.sync()
    watched.sync()
    assert watched.names() == ["roof.md"]


def test_a_file_added_on_its_own_follows_changes_and_outlasts_its_file(shelf):
    shelf.put("gate.txt", "The gate is red.")
    path = shelf.write("gate.txt", "The gate is green.")
    assert shelf.sync() == {"gate.txt": "updated"}
    path.unlink()
    assert (shelf.sync(), shelf.texts()) == ({}, ["The gate is green."])


def test_a_file_that_breaks_keeps_its_last_good_version(shelf):
    path = write_pdf(shelf.folder / "a.pdf", ["The gate is red."])
    shelf.add(path)
    assert shelf.put("a.pdf", "broken").status == "failed"
    assert (shelf.texts(), shelf.kb.documents.backlog().failed) == (["The gate is red."], 1)
    shelf.add(write_pdf(path, ["The gate is red."]))
    assert shelf.kb.documents.backlog().failed == 0


def test_a_locked_file_is_retried_by_sync_only_with_a_password(shelf):
    write_pdf(shelf.folder / "a.pdf", ["The gate is red."], password="secret")
    assert "password" in shelf.add(shelf.folder)[0].message
    assert [shelf.sync(), shelf.sync(password="secret"), shelf.sync()] == [
        {"a.pdf": status} for status in ("failed", "added", "unchanged")
    ]


def test_a_cancelled_import_keeps_the_files_that_were_finished(shelf):
    for name in "abc":
        shelf.write(f"{name}.txt", f"Text {name}.")
    with pytest.raises(CancelledError):
        list(batch.add(shelf.kb, [shelf.folder], progress=CancelsAt("Reading", done=2)))
    assert shelf.sync() == {"a.txt": "unchanged", "b.txt": "unchanged", "c.txt": "added"}


def test_removing_an_ambiguous_or_unknown_name_removes_nothing(watched):
    watched.put("sub/gate.txt", "Another gate.")
    for names, message in [
        (["gate.txt"], "Say which"),
        (["roof.md", "x"], "no doc"),
        ([""], "no doc"),
    ]:
        with pytest.raises(RequestError, match=message):
            watched.kb.documents.remove_named(names)
    assert len(watched.names()) == 3


def test_removing_a_folder_removes_its_documents_and_failures_and_stops_watching(watched):
    watched.put("broken.pdf", "broken")
    watched.kb.documents.remove_named([str(watched.folder)])
    assert (watched.names(), watched.kb.files.failed(), watched.kb.files.folders()) == ([], [], [])


def test_removing_by_name_does_no_more_work_among_ten_times_the_files(shelf):
    def steps_to_remove(names):
        steps = []
        shelf.kb.db._connection.set_progress_handler(lambda: steps.append(1), 100)
        shelf.kb.documents.remove_named(names)
        shelf.kb.db._connection.set_progress_handler(None, 0)
        return len(steps)

    costs = []
    for numbers in (range(100), range(100, 1000)):
        with shelf.kb.db.writing():
            for n in numbers:
                shelf.kb.staging.fill([Chunk(f"Crate {n}.")])
                shelf.kb.documents.publish(shelf.folder / f"{n}.txt", Stamp(), str(n), "file", None)
        costs.append(steps_to_remove([f"{n}.TXT" for n in numbers[:20]]))
    assert len(shelf.names()) == 960
    assert costs[1] < 1.5 * costs[0]
