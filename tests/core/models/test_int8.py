"""The 8-bit graphs against float32, and the cache that holds them."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from huggingface_hub import constants

from citewell.core.errors import CancelledError, ModelError
from citewell.core.models import catalog
from citewell.core.models.loader import Loader
from citewell.core.models.protocols import Prompt
from citewell.core.models.runtimes import copies
from citewell.core.models.runtimes.int8 import converter, graph
from citewell.core.progress import SILENT
from tests.fakes import school
from tests.fakes.progress import CancelsAt
from tests.fakes.tiny_models import END, saved, tiny_bert, tiny_t5


def scores(folder, precision="int8", progress=SILENT):
    passage = "a b c d e f g " * 25  # Longer than T5's position biases reach.
    reading = Loader(precision).generator(folder, progress).read(Prompt("", "g"), [passage], SILENT)
    return reading.score([(4, 5, 9, 3, END)], 0, SILENT)[0]


@pytest.fixture
def t5(tmp_path):
    return saved(tiny_t5(0, 10), tmp_path / "t5")


@pytest.mark.parametrize(
    "options", [{}, {"feed_forward_proj": "gated-gelu", "tie_word_embeddings": False}]
)
def test_a_t5_in_int8_is_close_to_float32(tmp_path, options):
    model = tiny_t5(0, 10, **options)
    for parameter in model.parameters():
        parameter *= 0.7  # Any livelier, and a rounding sends a 16-wide model somewhere else.
    folder = saved(model, tmp_path)
    assert np.allclose(scores(folder), scores(folder, "float32"), atol=0.1)


def test_a_bert_in_int8_is_close_to_float32_and_has_its_fingerprint(tmp_path):
    folder = saved(tiny_bert(10), tmp_path)
    tuned, plain = (Loader(each).encoder(folder, SILENT) for each in ("int8", "float32"))
    assert tuned.encode_query("a b g") @ plain.encode_query("a b g") > 0.999
    assert tuned.fingerprint == plain.fingerprint


def test_no_two_neighbouring_weights_can_overflow_a_16_bit_sum():
    weights, _ = graph.quantised(np.random.default_rng(0).uniform(-1, 1, (50, 64)))
    assert np.abs(weights[::2].astype(int) + weights[1::2]).max() * 255 < 2**15


def test_a_model_is_converted_once_and_again_if_it_changes(t5):
    first = scores(t5)
    assert np.array_equal(scores(t5, progress=CancelsAt("Preparing")), first)
    saved(tiny_t5(1, 10), t5)
    assert not np.allclose(scores(t5), first, atol=0.01)


@pytest.mark.parametrize("name", ["weights", "decoder.onnx", "tokenizer.json", "manifest.json"])
def test_a_damaged_conversion_is_made_again(t5, name):
    first = scores(t5)
    (path,) = copies.root().glob(f"*/{name}")
    path.write_bytes(b"\xff" + path.read_bytes()[1:])
    assert np.array_equal(scores(t5), first)


def test_a_cancelled_conversion_leaves_nothing_half_made(t5):
    with pytest.raises(CancelledError):
        scores(t5, progress=CancelsAt("Preparing"))
    assert list(copies.root().glob("*/*")) == []


def test_a_cache_that_cannot_be_written_names_the_ways_out(t5, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "file"))
    with pytest.raises(ModelError, match=r"HF_ASSETS_CACHE.*--precision float32"):
        scores(t5)


@pytest.mark.parametrize(
    ("child", "error", "said"),
    [
        (
            "pickle.dump(('Preparing', 1, 2), out); out.flush(); time.sleep(600)",
            CancelledError,
            None,
        ),
        ("pickle.dump(OSError(28, 'No space'), out)", OSError, "No space"),
        ("os._exit(9)", ModelError, "stopped before it was done"),
    ],
)
def test_a_converting_child_can_be_cancelled_and_its_failures_are_told(
    tmp_path, monkeypatch, child, error, said
):
    start = "import os, pickle, sys, time; sys.stdin.buffer.read(1); out = sys.stdout.buffer; "
    monkeypatch.setattr(
        converter, "module_command", lambda _: [sys.executable, "-c", start + child]
    )
    order = converter.Order(catalog.reranker(), tmp_path, "reranker", tmp_path, "Preparing")
    with pytest.raises(error, match=said):
        converter.in_child(order, CancelsAt("Preparing"))


def test_converting_an_encoder_leaves_no_torch_or_transformers_and_reports_nothing(tmp_path):
    folder = saved(tiny_bert(10), tmp_path)
    program = (
        "import os, sys; from citewell.core.models.loader import Loader;"
        "from citewell.core.progress import SILENT; Loader('int8').encoder(sys.argv[1], SILENT);"
        "print({'torch', 'transformers'} & set(sys.modules), os.environ['ORT_DISABLE_TELEMETRY'])"
    )
    variables = {**os.environ, "HF_ASSETS_CACHE": constants.HF_ASSETS_CACHE}
    variables.pop("ORT_DISABLE_TELEMETRY")
    printed = subprocess.check_output([sys.executable, "-c", program, folder], env=variables)
    assert printed.split() == [b"set()", b"1"]


def test_answering_with_converted_models_needs_no_torch(shelf, tmp_path):
    shelf.engine.loader = Loader("int8")
    model = school.enrol(shelf, tmp_path)
    shelf.engine.loader.generator(model, SILENT)
    program = (
        "import sys; from citewell.api import KnowledgeBase; kb = KnowledgeBase(model=sys.argv[1]);"
        "kb.ask('a b', task='answer'); kb.ask('a b', task='answer', variant='token');"
        "kb.ask('a b', task='check');"
        "print({'torch', 'transformers'} & set(sys.modules))"
    )
    no_downloads = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "hub")}
    variables = {**os.environ, **no_downloads, "HF_ASSETS_CACHE": constants.HF_ASSETS_CACHE}
    printed = subprocess.check_output([sys.executable, "-c", program, model], env=variables)
    assert printed.split() == [b"set()"]


def test_the_copy_of_a_deleted_model_is_dropped(tmp_path):
    for name in ("old", "new"):
        Loader("int8").encoder(saved(tiny_bert(10), tmp_path / name), SILENT)
        shutil.rmtree(tmp_path / name)
    assert len(list(copies.root().glob("*/manifest.json"))) == 1
