"""Quick or Careful: what is downloaded, and where text may go."""

import threading
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QDialog

from citewell.core.history.file import History
from citewell.core.models import catalog, originals
from citewell.core.progress import Notice
from citewell.core.records.questions import Request
from citewell.core.system import servers, settings
from tests.fakes import writers
from tests.fakes.scribe import Scribe
from tests.fakes.user import User

pytestmark = pytest.mark.usefixtures("no_child_parser")


class Hub:
    """What has been downloaded."""

    def __init__(self):
        self.here, self.deleted, self.may_send = [], [], threading.Event()
        self.may_send.set()

    def fetch(self, spec, progress):
        while not self.may_send.wait(0.01):
            progress.report(f"Downloading {spec.name} (MB)", 5, 10)
        self.here.append(spec.name)


@pytest.fixture(autouse=True)
def hub(monkeypatch):
    hub = Hub()
    monkeypatch.setattr(originals, "fetch", hub.fetch)
    monkeypatch.setattr(originals, "is_here", lambda spec: spec.name in hub.here)
    monkeypatch.setattr(originals, "spare_megabytes", lambda spec: 6168 * (spec.name in hub.here))
    monkeypatch.setattr(originals, "delete", lambda spec: hub.deleted.append(spec.name))
    monkeypatch.setattr(catalog, "recommended_effort", lambda: "careful")
    return hub


def names(effort):
    return sorted(spec.name for spec in catalog.defaults(effort))


def gigabytes(effort):
    return f"{sum(spec.megabytes for spec in catalog.defaults(effort)) / 1000:.1f} GB"


def test_a_first_run_offers_both_and_loads_no_reader_until_one_is_chosen(
    qtbot, library, engine, folder, hub, home
):
    with User(qtbot, library, engine, folder, is_new=True) as user:
        assert [each.text() for each in user.dialog().choices.values()] == [
            f"Quick: {gigabytes('quick')} to download",
            f"Careful: {gigabytes('careful')} to download (recommended for this computer)",
        ]
        user.click("Not now")
        user.add("a.txt", "The gate is red.")
        user.ask("What is the gate?")
        assert (hub.here, engine.loader.loaded) == ([], ["e5-small-v2"])
        user.click(f"Download {gigabytes('quick')}")
        assert (user.answer().text, settings.load(home).effort) == ("red", "quick")
    with User(qtbot, library, engine, folder, is_new=True) as user:
        assert user.visible(QDialog) == []


def test_careful_downloads_with_progress_is_remembered_and_offers_to_free_space(
    user, hub, home, engine, monkeypatch
):
    scribe = Scribe(engine, monkeypatch, lambda answer: answer)
    user.add("a.txt", "The gate is red.")
    user.click("Careful")
    assert (hub.here, user.window.asking.request.effort) == ([], "quick")
    hub.may_send.clear()
    user.click(f"Download {gigabytes('careful')}", settle=False)
    user.wait(lambda: user.sees("(5 of 10 done)"))
    user.type_question("What is the gate?")
    user.wait(lambda: user.window.ask_page.answer)
    hub.may_send.set()
    user.settle()
    user.ask("And the gate?")
    assert [each.effort for each in scribe.requests] == ["quick", "careful"]
    assert (sorted(hub.here), settings.load(home).effort) == (names("careful"), "careful")
    assert (user.sees("no longer needs its download (6.2 GB)"), hub.deleted) == (True, [])
    user.click("Delete the download")
    assert hub.deleted == [catalog.find_writer().name]


def test_a_cancelled_download_goes_back_to_quick(user, hub, home):
    hub.may_send.clear()
    user.click("Careful")
    user.click(f"Download {gigabytes('careful')}", settle=False)
    user.wait(lambda: user.sees("(5 of 10 done)"))
    user.click("Cancel")
    assert (hub.here, settings.load(home).effort) == ([], "quick")


def test_one_careful_answer_leaves_later_questions_quick(user, hub, engine, monkeypatch):
    hub.here += names("careful")
    scribe = Scribe(engine, monkeypatch, lambda answer: answer)
    user.add("a.txt", "The gate is red. The roof is slate.")
    user.ask("What is the gate?")
    user.more("Give a Careful Answer")
    user.ask("What is the roof?")
    assert [each.effort for each in scribe.requests] == ["quick", "careful", "quick"]


def name_server(user, address):
    user.choose("Decoding", "Writer")
    user.click("Use a server as the writer…")
    user.dialog().address.setText(address)
    user.click("OK", user.dialog())


def test_a_server_elsewhere_needs_consent_once_and_stays_in_sight(user, home):
    """Naming an address contacts nothing."""
    address = "https://writer.invalid/v1"
    name_server(user, address)
    assert "https://writer.invalid isn't on this computer" in user.dialog().text()
    user.click("Cancel", user.dialog())
    assert (user.window.asking.request.writer, servers.is_allowed(home, address)) == (None, False)
    user.click("OK", user.dialog())
    user.click("Allow", user.dialog())
    user.choose("View", "History")
    assert user.sees("Careful answers send text to https://writer.invalid")
    name_server(user, "http://127.0.0.1:9/v1")
    assert (user.visible(QDialog), user.sees("send text to")) == ([], False)
    name_server(user, address)
    assert (user.visible(QDialog), settings.load(home).writer) == ([], address)


def test_what_is_not_an_address_is_refused_in_place(user):
    name_server(user, "ollama")
    assert user.sees("ollama isn't a server's address", user.dialog())


def test_no_way_of_asking_again_uses_the_writer_that_a_history_names(
    user, hub, library, engine, monkeypatch
):
    hub.here += names("careful")
    library.create("other")
    user.add("a.txt", "The gate is red.")
    answer = replace(user.ask("What is the gate?"), effort="careful")
    stored = Request(question="", task="auto", effort="careful", writer="http://127.0.0.1:9/v1")
    with History(user.session.path) as history:
        history.entries.pin([history.entries.add(stored, answer, "theirs")], True)
    scribe = Scribe(engine, monkeypatch, lambda answer: answer)
    user.window.asking.reopen("theirs")
    user.settle()
    user.choose("Knowledge Base", "Ask Side by Side", "other")
    user.click("Close", user.dialog())
    user.more("Ask Again")
    user.choose("View", "History")
    user.click("Recheck pinned")
    assert [each.writer for each in scribe.requests] == [None] * 4


def test_a_server_is_listed_writes_the_answer_and_leaves_the_quote_when_it_fails(user, hub):
    hub.here += names("careful")
    user.add("a.txt", "The pool was closed because a pipe leaked.")
    user.click("Careful")
    with writers.server() as server:
        user.choose("Decoding", "Writer")
        user.click("Use a server as the writer…")
        user.dialog().address.setText(server.url)
        user.click("List its models")
        user.dialog().model.setCurrentIndex(1)
        user.click("OK", user.dialog())
        server.reply = 200, "text/event-stream", writers.events("The pool ", "was closed.")
        user.ask("Why was the pool closed?")
        assert (user.sees("The pool was closed. [1]"), user.sees("written by two at")) == (
            True,
        ) * 2
        server.reply = 500, "text/plain", "Out of memory"
        user.ask("Why was the pool closed?")
    assert (user.sees("Out of memory"), user.sees("a pipe leaked. [1]")) == (True, True)


def test_a_model_that_the_server_forwards_needs_consent_and_stays_in_sight(user, home, monkeypatch):
    monkeypatch.setenv("WRITER_KEY", "sesame")
    with writers.server() as server:
        server.is_ollama, server.key = True, "sesame"
        server.models = {"renamed": {"remote_host": "https://cloud.invalid"}, "small": {}}
        user.choose("Decoding", "Writer")
        user.click("Use a server as the writer…")
        dialog = user.dialog()
        dialog.address.setText(server.url)
        dialog.key_env.setText("sesame")
        user.click("List its models")
        assert user.sees("the variable's name, not the key", dialog)
        dialog.key_env.setText("WRITER_KEY")
        user.click("List its models")
    assert dialog.model.currentText() == "small"
    dialog.model.setCurrentIndex(1)
    user.click("OK", dialog)
    assert "runs renamed on another computer" in user.dialog().text()
    user.click("Cancel", user.dialog())
    assert not settings.load(home).writer
    user.click("OK", dialog)
    user.click("Allow", user.dialog())
    assert user.sees("Careful answers may leave this computer")
    assert settings.load(home).writer_key_env == "WRITER_KEY"
    assert "sesame" not in (home / "settings.json").read_text()


def test_a_notice_stays_in_sight_when_its_job_is_over(user):
    user.session.preparing.submit("Loading", lambda job: job.report(Notice("It needs 9 GB.")))
    user.settle()
    assert user.sees("It needs 9 GB.")
