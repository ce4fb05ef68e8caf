"""What the release with format 3 stored. It wrote the archive, so never regenerate that.

The archive holds a home folder, its files, a backup, a plain export, and in expected.json what
that release's commands listed. Its vectors and answers came from the tests' stand-ins for models.
"""

import json
import tarfile
from pathlib import Path

import pytest

from citewell.app.gui.state import options
from citewell.core.history.file import History
from citewell.core.store.library import Library
from citewell.core.system import servers, settings
from tests.app.cli.test_released import as_released
from tests.fakes.shelf import holding

WRITER = "http://writer.invalid:11434/v1"  # Only ever compared.


@pytest.fixture(autouse=True)
def expected(folder, monkeypatch):
    with tarfile.open(Path(__file__).with_name("format_3_home.tar.gz")) as archive:
        archive.extractall(folder, filter="data")
    monkeypatch.setenv("CITEWELL_HOME", str(folder / "home"))
    listed = json.loads((folder / "expected.json").read_bytes())
    for document in listed["documents"]:
        del document["modified"]  # The day depends on the time zone.
    return listed


@pytest.mark.parametrize("is_restored", [False, True])
def test_everything_lists_as_it_did_in_place_or_from_the_backup(run, expected, is_restored):
    if is_restored:
        run("kb", "delete", "flat")
        run("kb", "import", "backup.citewell", "flat", "--trust")
    for command, then in expected.items():
        assert then
        assert as_released(run(*command.split(), "--kb", "flat", "--json"), then) == then
    assert run("kb", "check", "flat", "--json")["ok"]


def test_a_thread_keeps_its_name_and_turns_and_an_answer_its_writer():
    with History(Library().locate()) as history:
        written, calculated, _, first = history.entries.all()
        turns = history.entries.turns(first.heading.thread)
    assert (first.heading.thread_name, [e.answer.text for e in turns]) == (
        "The flat",
        ["940", "blue"],
    )
    assert (calculated.heading.pinned, calculated.answer.calculation.row_count) == (True, 2)
    assert (written.request.writer_model, written.request.writer_key_env) == ("two", None)


def test_the_saved_writer_and_each_consent_stand():
    library = Library()
    request = options.remembered(settings.load(library.home))
    assert (request.effort, request.writer, request.writer_model) == ("careful", WRITER, "llama3.2")
    assert servers.is_allowed(library.home, WRITER)
    with library.open("flat") as own, library.open("received") as received:
        assert (own.consent().is_full, received.consent().is_full) == (True, False)


def test_it_answers_calculates_and_gives_back_its_kept_changes(run, folder):
    def answer(question):
        return run("ask", question, "--effort", "quick", "--json")["answer"]

    assert (answer("What is the gate?"), answer("What is the alarm code?")) == ("blue", None)
    assert answer("What is the total amount for Aqua?") == "82"
    lines = "The shed key is under the pot.", "The boiler is old."
    (folder / "back.jsonl").write_text("\n".join(json.dumps({"text": each}) for each in lines))
    run("add", "back.jsonl")
    assert (answer("What is the boiler?"), answer("What is the shed key?")) == ("new", None)


def test_its_plain_export_imports_whole_and_is_stripped_when_it_is_passed_on(run, expected, folder):
    run("kb", "import", "plain.citewell")
    for command in ("passages list --changed", "kept list"):
        then = expected[command]
        assert as_released(run(*command.split(), "--kb", "plain", "--json"), then) == then
    (folder / "out").mkdir()
    run("kb", "export", "plain", "out")
    assert holding(folder / "out", "code is 4821", "slate", "shed key", "papers") == []
