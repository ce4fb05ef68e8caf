"""Writers in this process and on a server."""

from itertools import islice

import numpy as np
import pytest
import torch

from citewell.core.models import catalog, download, local_writer, originals
from citewell.core.models.loader import Loader
from citewell.core.models.protocols import Prompt
from citewell.core.models.runtimes.int8 import conversion, llama_graph
from citewell.core.progress import SILENT
from tests.fakes.tiny_models import END, saved, tiny_llama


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


def test_the_careful_reader_is_converted_when_it_is_downloaded(tmp_path, monkeypatch):
    monkeypatch.setattr(download, "fetch", lambda *_, **__: tmp_path)
    converted = []
    monkeypatch.setattr(conversion, "converted", lambda spec, _, use, __: converted.append(use))
    for spec in catalog.defaults("careful"):
        originals.fetch(spec, SILENT)
    assert converted == ["generator", "chat"]
