"""The writer on a server, against stand-ins for Ollama, vLLM and the like."""

import threading

import pytest

from citewell.core.errors import CancelledError, CutOffError, RequestError, WriterError
from citewell.core.models import server_writer
from citewell.core.models.server_client import Server
from citewell.core.models.server_writer import ServerWriter
from citewell.core.progress import SILENT
from citewell.core.system import servers
from tests.fakes import writers
from tests.fakes.progress import CancelsAt

STREAM = "text/event-stream"
BECAUSE = 200, STREAM, writers.events("Because.")
FORWARDED = {"remote_host": "https://cloud.invalid:443"}


@pytest.fixture
def server():
    with writers.server() as running:
        yield running


def pieces(url, model=None, progress=SILENT, key_env=None):
    return ServerWriter(Server(url, key_env), model).write("Be brief.", "Why?", 10, progress)


def written(*arguments, **options):
    return "".join(pieces(*arguments, **options))


def sent(server, field):
    return [body.get(field) for _, body in server.received]


def test_a_server_is_asked_for_its_first_model_unless_one_is_named(server):
    server.reply = 200, STREAM, writers.events("Be", "cause.")
    assert written(server.url) == written(server.url.removesuffix("/v1"), "two") == "Because."
    assert [(path, body["model"]) for path, body in server.received] == [
        ("/v1/chat/completions", "one"),
        ("/v1/chat/completions", "two"),
    ]


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ((400, "application/json", '{"error": "exceeds the context size"}'), "too long"),
        ((404, "application/json", '{"error": "no such model"}'), "no such model"),
        ((200, STREAM, writers.events("Be", ends=False)), "broke off"),
        ((200, STREAM, 'data: {"error": "out of memory"}\n\n'), "out of memory"),
        ((200, STREAM, "data: {\n\n"), "OpenAI-compatible"),
        ((200, "text/html", "<p>Welcome</p>"), "OpenAI-compatible"),
        ((400, "application/json", '{"error": "bad role"}'), "bad role"),
        ((200, STREAM, writers.events("", " ", reason="stop")), "wrote nothing"),
        (None, "took too long"),
    ],
)
def test_whatever_goes_wrong_on_a_server_is_named(server, monkeypatch, reply, said):
    if reply is None:
        monkeypatch.setattr(server_writer, "_SILENT_SECONDS", 0.2)
    server.reply = reply
    with pytest.raises(WriterError, match=said):
        written(server.url, "one")


def test_a_stopped_server_is_named():
    with writers.server() as stopped:
        pass
    with pytest.raises(WriterError, match="can't be reached"):
        written(stopped.url)


def test_a_server_that_ignores_the_limit_is_cut_off(server):
    server.reply = 200, STREAM, writers.events(*["word "] * 1000)
    given = []
    with pytest.raises(CutOffError):
        given.extend(pieces(server.url))
    assert 0 < len("".join(given)) <= 200


def test_a_silent_server_can_be_cancelled(server):
    before = set(threading.enumerate())
    with pytest.raises(CancelledError):
        written(server.url, "one", CancelsAt("Writing"))
    server.is_over.set()
    for thread in set(threading.enumerate()) - before:
        if thread.is_alive():  # The server may be only just starting its own.
            thread.join(10)


@pytest.mark.parametrize("filler", [": keep-alive\n\n", writers.events("", ends=False)])
def test_a_server_that_only_keeps_the_connection_alive_times_out(server, monkeypatch, filler):
    monkeypatch.setattr(server_writer, "_SILENT_SECONDS", 0.2)
    server.reply, server.keep_alive = (200, STREAM, ""), filler
    with pytest.raises(WriterError, match="took too long"):
        written(server.url)


@pytest.mark.parametrize("reason", ["length", "content_filter"])
def test_a_reply_that_is_cut_off_ends_in_an_error(server, reason):
    server.reply = 200, STREAM, writers.events("The fee is 1", reason=reason)
    reply = pieces(server.url)
    assert next(reply) == "The fee is 1"
    with pytest.raises(CutOffError, match="cut its reply off"):
        next(reply)


def test_a_model_that_can_stop_thinking_is_told_to(server):
    thinking = 200, STREAM, writers.events({"reasoning": "Hmm."}, reason="length")
    server.reply = lambda body: BECAUSE if body["reasoning_effort"] == "none" else thinking
    assert (written(server.url), len(server.received)) == ("Because.", 1)


def test_a_switch_that_the_server_rejects_is_dropped_for_good(server):
    rejection = 400, "application/json", '{"error": "Input should be low, medium or high"}'
    server.reply = lambda body: rejection if "reasoning_effort" in body else BECAUSE
    writer = ServerWriter(Server(server.url), None)
    assert ["".join(writer.write("", "Why?", 10, SILENT)) for _ in range(2)] == ["Because."] * 2
    assert sent(server, "reasoning_effort") == ["none", None, None]
    assert sent(server, "chat_template_kwargs") == [{"enable_thinking": False}] * 3


@pytest.mark.parametrize(
    "thoughts",
    [
        [{"reasoning": "Hmm."}],
        [{"reasoning_content": "Hmm.", "content": None}],
        ["<th", "ink>", "Hmm.", "</think", ">\n\n"],
        ["<think>Hmm.</think>"],
    ],
)
def test_a_model_that_cannot_stop_thinking_is_given_room(server, thoughts):
    short = 200, STREAM, writers.events(*thoughts, reason="length")
    whole = 200, STREAM, writers.events(*thoughts, "Be", "cause.", reason="stop")
    server.reply = lambda body: whole if body["max_tokens"] > 1000 else short
    assert written(server.url) == "Because."
    server.reply = short
    with pytest.raises(WriterError, match="thought and wrote nothing") as failure:
        written(server.url)
    assert not isinstance(failure.value, CutOffError)


def test_an_empty_thought_costs_no_second_request(server):
    server.reply = 200, STREAM, writers.events("<think>", "\n\n", "</", "think>", "<", "5 days.")
    assert (written(server.url), len(server.received)) == ("<5 days.", 1)


def test_a_key_is_sent_from_its_variable_and_never_repeated(server, monkeypatch):
    server.reply, server.key = BECAUSE, "sesame"
    with pytest.raises(WriterError, match="--writer-key-env"):
        written(server.url)
    monkeypatch.setenv("WRITER_KEY", "barley")
    with pytest.raises(WriterError, match="Check the API key in WRITER_KEY") as failure:
        written(server.url, key_env="WRITER_KEY")
    assert "barley" not in str(failure.value)
    monkeypatch.setenv("WRITER_KEY", "sesame\n")
    assert written(server.url, key_env="WRITER_KEY") == "Because."


@pytest.mark.parametrize("value", [None, "", "clé", "a\nb"])
def test_a_variable_that_holds_no_key_is_refused_without_being_repeated(monkeypatch, value):
    if value is not None:
        monkeypatch.setenv("SK_12345", value)
    with pytest.raises(RequestError, match="the variable's name, not the key") as failure:
        servers.api_key("SK_12345")
    assert "12345" not in str(failure.value)


@pytest.mark.parametrize("models", [{}, {"nomic-embed-text": {}}])
def test_a_server_with_no_model_that_chats_says_so(server, models):
    server.models = models
    with pytest.raises(WriterError, match="no model that can chat"):
        written(server.url)


def test_the_first_model_that_chats_on_this_computer_is_chosen(server):
    server.reply, server.is_ollama = BECAUSE, True
    server.models = {
        "large:120b-cloud": {},
        "renamed:latest": FORWARDED,
        "vectors:latest": {"capabilities": ["embedding"]},
        "all-minilm:latest": {"details": {"family": "bert"}},
        "small:latest": {"capabilities": ["completion"]},
    }
    assert (written(server.url), sent(server, "model")) == ("Because.", ["small:latest"])


@pytest.mark.parametrize("named", [None, "renamed", "library/Renamed:latest", "other:cloud"])
def test_a_forwarded_model_is_sent_nothing_until_it_is_agreed_to(server, home, named):
    server.reply, server.is_ollama, server.models = BECAUSE, True, {"renamed:latest": FORWARDED}
    servers.allow_forwarding(home, server.url, "another:cloud")
    with pytest.raises(RequestError, match=r"on another computer.*--allow-remote-writer"):
        written(server.url, named)
    assert server.received == []
    servers.allow_forwarding(home, server.url, named)
    assert written(server.url, named) == "Because."


def test_nothing_is_sent_if_ollama_fails_to_say_where_a_model_runs(server):
    server.reply, server.is_ollama, server.tags_status = BECAUSE, True, 500
    with pytest.raises(WriterError, match="500"):
        written(server.url, "one")
    assert server.received == []
