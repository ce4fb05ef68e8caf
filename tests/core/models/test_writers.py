"""Writers in this process and on a server."""

import threading
from itertools import islice

import httpx2
import numpy as np
import pytest
import torch

from citewell.core.errors import CancelledError, ModelError, WriterError
from citewell.core.models import catalog, download, local_writer, originals, server_writer
from citewell.core.models.loader import Loader
from citewell.core.models.protocols import Prompt
from citewell.core.models.runtimes.int8 import conversion, llama_graph
from citewell.core.models.server_writer import ServerWriter
from citewell.core.progress import SILENT
from tests.fakes import writers
from tests.fakes.progress import CancelsAt
from tests.fakes.tiny_models import END, saved, tiny_llama

STREAM = "text/event-stream"


def chat_model(family="Llama", scale=0.3, **options):
    model = tiny_llama(0, 10, family, 128, **options)
    for parameter in model.parameters():
        parameter *= scale if parameter.dim() == 2 else 1
    return model


def scores(folder, precision):
    generator = Loader(precision).generator(folder, SILENT)
    passages = ["a b c d e f g " * 20, "a b c d e f g " * 19 + "g f"]  # They share their start.
    reading = generator.read(Prompt("", "g"), passages, SILENT)
    return np.array([reading.score([(4, 5, 9, 3, END)], z, SILENT)[0] for z in range(2)])


@pytest.mark.parametrize(
    ("family", "options"), [("Llama", {}), ("SmolLM3", {"no_rope_layer_interval": 2})]
)
def test_a_converted_chat_model_is_close_to_float32(tmp_path, family, options):
    folder = saved(chat_model(family, **options), tmp_path)
    assert np.allclose(scores(folder, "int8"), scores(folder, "float32"), atol=0.25)


def test_at_four_bits_it_still_follows_float32(tmp_path, monkeypatch):
    monkeypatch.setattr(llama_graph, "_LARGE", 0)
    folder = saved(chat_model(scale=0.1), tmp_path)
    pair = [scores(folder, precision).ravel() for precision in ("int8", "float32")]
    assert np.corrcoef(pair)[0, 1] > 0.9


def test_guessing_ahead_writes_what_greedy_decoding_does(tmp_path):
    model = chat_model()
    generator = Loader("float32").generator(saved(model, tmp_path), SILENT)
    (prompt,) = generator.windows(Prompt("", ""), "a b c a b d e f g g a")
    tree = generator.start_reading([[prompt]], SILENT).tree([0], SILENT)
    tokens = list(prompt)
    for _ in range(30):
        tokens.append(model(torch.tensor([tokens])).logits[0, -1].argmax().item())
    assert list(islice(local_writer.likeliest(tree, prompt), 30)) == tokens[len(prompt) :]


def test_a_writer_runs_on_when_its_download_is_deleted(tmp_path, monkeypatch):
    snapshot = tmp_path / "model" / "snapshots" / "main"
    saved(chat_model(), snapshot)
    monkeypatch.setattr(download, "local_folder", lambda _: snapshot if snapshot.exists() else None)
    monkeypatch.setattr(download, "fetch", lambda *_, **__: snapshot)
    spec = catalog.find_writer()
    with pytest.raises(ModelError, match="no download that it can do without"):
        originals.delete(spec)
    before = scores(spec.name, "auto")
    originals.delete(spec)
    assert (snapshot.exists(), originals.is_here(spec)) == (False, True)
    assert np.array_equal(scores(spec.name, "auto"), before)


def test_the_careful_reader_is_converted_when_it_is_downloaded(tmp_path, monkeypatch):
    monkeypatch.setattr(download, "fetch", lambda *_, **__: tmp_path)
    converted = []
    monkeypatch.setattr(conversion, "converted", lambda spec, _, use, __: converted.append(use))
    for spec in catalog.defaults("careful"):
        originals.fetch(spec, SILENT)
    assert converted == ["generator", "chat"]


@pytest.fixture
def server():
    with writers.server() as running:
        yield running


def written(url, model=None, progress=SILENT):
    return "".join(ServerWriter(url, model).write("Be brief.", "Why?", 10, progress))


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
        (None, "took too long"),
    ],
)
def test_whatever_goes_wrong_on_a_server_is_named(server, monkeypatch, reply, said):
    if reply is None:
        monkeypatch.setattr(server_writer, "TIMEOUT", httpx2.Timeout(0.2, connect=5.0))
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
    assert len(written(server.url)) <= 200


def test_a_silent_server_can_be_cancelled(server):
    before = set(threading.enumerate())
    with pytest.raises(CancelledError):
        written(server.url, "one", CancelsAt("Writing"))
    server.is_over.set()
    for thread in set(threading.enumerate()) - before:
        if thread.is_alive():  # The server may be only just starting its own.
            thread.join(10)
