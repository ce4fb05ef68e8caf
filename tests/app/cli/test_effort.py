"""Choosing the effort, and a writer on a server."""

import pytest

from citewell.core.system import settings
from tests.fakes import writers
from tests.fakes.shelf import holding

WHY = "ask", "Why was the pool closed?"
STREAM = "text/event-stream"


@pytest.fixture(autouse=True)
def pool(shelf, no_child_parser):
    shelf.put("a.txt", "The pool was closed because a pipe leaked.")


@pytest.fixture
def server():
    with writers.server() as running:
        running.reply = 200, STREAM, writers.events("The pool was closed.")
        yield running


def test_the_effort_is_the_one_that_was_saved_unless_a_flag_says_otherwise(run, home):
    def effort(*flags):
        return run("ask", "What leaked?", "--task", "answer", "--json", *flags)["effort"]

    assert effort() == "quick"
    assert "take a download of" in run("models", "use", "careful")
    assert settings.load(home).effort == "careful"
    assert (effort(), effort("--effort", "quick")) == ("careful", "quick")
    assert run("models", "use", "QUICK", "--json") == {"effort": "quick"}
    assert effort() == "quick"
    assert "'quick', 'careful'" in run("models", "use", "best", status=2)


@pytest.mark.parametrize("model", [(), ("--writer-model", "large:120b-cloud")])
def test_a_forwarded_model_needs_consent_once(run, server, model):
    server.models, asking = {"large:120b-cloud": {}}, (*WHY, "--writer", server.url, *model)
    assert "--allow-remote-writer" in run(*asking, status=1)
    assert server.received == []
    for flags in (["--allow-remote-writer"], []):
        assert run(*asking, *flags, "--json")["writer"].startswith("large:120b-cloud at")


def test_a_key_is_used_again_by_a_recheck_and_is_saved_nowhere(run, server, home, monkeypatch):
    server.key = "sesame"
    asking = *WHY, "--writer", server.url, "--writer-key-env", "WRITER_KEY", "--save"
    assert "isn't set" in run(*asking, status=1)
    monkeypatch.setenv("WRITER_KEY", "sesame")
    assert run(*asking, "--json")["writer"]
    run("history", "pin", 1)
    assert run("history", "recheck", "--json")[0]["after"]["writer"]
    assert holding(home, "sesame") == []


def test_a_reply_that_was_cut_off_is_not_shown(run, server):
    server.reply = 200, STREAM, writers.events("The pool was", reason="length")
    answer = run(*WHY, "--writer", server.url, "--json")
    assert answer["answer"] == "The pool was closed because a pipe leaked."
    assert answer["writer"] is None
