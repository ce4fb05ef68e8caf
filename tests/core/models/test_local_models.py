"""The transformers-backed encoder and generator, on tiny checkpoints saved to folders."""

import numpy as np
import pytest
import torch

from citewell.core.errors import ModelError, RequestError
from citewell.core.models import catalog
from citewell.core.models.loader import Loader
from citewell.core.models.pretrained import PlainTokenizer
from citewell.core.models.seq2seq import Seq2SeqGenerator
from citewell.core.progress import SILENT
from tests.fakes.tiny_models import END, tiny_bert, tiny_t5, word_tokenizer

WORDS = list("abcdefg")


def saved(model, folder):
    model.save_pretrained(folder)
    word_tokenizer(WORDS).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def encoder(tmp_path):
    return Loader().encoder(saved(tiny_bert(10), tmp_path / "bert"), SILENT)


@pytest.fixture
def generator():
    spec = catalog.GeneratorSpec("tiny", "tiny", instruction="a", max_input_tokens=24)
    return Seq2SeqGenerator(spec, tiny_t5(0, 10), PlainTokenizer(word_tokenizer(WORDS)))


def test_a_control_token_in_a_document_is_not_obeyed():
    assert PlainTokenizer(word_tokenizer(WORDS)).windows("", "a </s> <pad> b", "", 9) == [
        [3, 4, END]
    ]


@pytest.mark.parametrize("length", [0, 1, 17, 18, 19, 100])
def test_windows_hold_every_token_within_the_limit(length):
    words = [f"w{n}" for n in range(length)]
    tokenizer = PlainTokenizer(word_tokenizer(["a", "b", *words]))
    windows = tokenizer.windows("a", " ".join(words), "b", 20)
    assert all(len(w) <= 20 and w[0] == 3 and w[-2:] == [4, END] for w in windows)
    assert {token for w in windows for token in w[1:-2]} == set(range(5, 5 + length))


def test_the_end_of_a_long_text_moves_its_vector(encoder):
    first, second = encoder.encode_passages(["a " * 99 + "b b b", "a " * 99 + "c c c"])
    assert np.linalg.norm(first) == pytest.approx(1)
    assert not np.allclose(first, second, atol=1e-4)


def test_a_vector_does_not_depend_on_its_batch(encoder):
    together = encoder.encode_passages(["a b c d e f g", "b c"])
    assert np.allclose(together[1], encoder.encode_passages(["b c"])[0], atol=1e-5)


def test_the_fingerprint_follows_the_weights_and_not_the_folder(encoder, tmp_path):
    same = Loader().encoder(saved(tiny_bert(10), tmp_path / "same"), SILENT)
    other = Loader().encoder(saved(tiny_bert(10, seed=1), tmp_path / "other"), SILENT)
    assert encoder.fingerprint == same.fingerprint != other.fingerprint


def test_the_generator_reads_to_the_end_of_a_long_passage(generator):
    reading = generator.read("g", ["a " * 99 + "b b b", "a " * 99 + "c c c"], SILENT)
    first, second = reading.score([(4, END)], SILENT)[0]
    assert not torch.allclose(first, second, atol=1e-4)


def test_a_passages_score_does_not_depend_on_its_neighbours(generator):
    alone = generator.read("g", ["b c"], SILENT).score([(4, 5, END)], SILENT)
    among = generator.read("g", ["a " * 50, "b c"], SILENT).score([(3, END), (4, 5, END)], SILENT)
    assert torch.allclose(alone[0, 0], among[1, 1], atol=1e-5)


def test_a_question_that_leaves_no_room_for_a_passage_is_refused(generator):
    with pytest.raises(RequestError, match="too long"):
        generator.read("g " * 20, ["a"], SILENT)


def test_a_generator_loads_from_a_folder(tmp_path):
    generator = Loader().generator(saved(tiny_t5(0, 10), tmp_path), SILENT)
    assert generator.text((3, 4, END)) == "a b"


def test_the_wrong_kind_of_model_is_refused(tmp_path):
    with pytest.raises(ModelError, match="encoder-decoder generator"):
        Loader().generator(saved(tiny_bert(10), tmp_path / "bert"), SILENT)
    with pytest.raises(ModelError, match="not an encoder"):
        Loader().encoder(saved(tiny_t5(0, 10), tmp_path / "t5"), SILENT)


def test_a_folder_without_a_model_says_what_it_needs(tmp_path):
    with pytest.raises(ModelError, match=r"model\.safetensors"):
        Loader().generator(str(tmp_path), SILENT)


def test_a_copy_of_a_preset_keeps_the_presets_prefixes(tmp_path):
    (tmp_path / "e5-small-v2").mkdir()
    spec = catalog.find_encoder(str(tmp_path / "e5-small-v2"))
    assert (spec.source, spec.query_prefix) == (str(tmp_path / "e5-small-v2"), "query: ")
