"""Encoders and generators in each runtime, on tiny checkpoints saved to folders."""

import numpy as np
import pytest
import torch

from citewell.core.errors import ModelError, RequestError
from citewell.core.models import catalog
from citewell.core.models.loader import Loader
from citewell.core.models.protocols import Prompt
from citewell.core.models.runtimes import table
from citewell.core.models.runtimes.float32.pretrained import plain
from citewell.core.progress import SILENT
from tests.fakes.tiny_models import (
    END,
    WORDS,
    saved,
    tiny_bert,
    tiny_llama,
    tiny_t5,
    word_tokenizer,
)

PROMPT = Prompt("a", "g")


@pytest.fixture(params=["float32", "int8"])
def encoder(request, tmp_path):
    return Loader(request.param).encoder(saved(tiny_bert(10), tmp_path / "bert"), SILENT)


@pytest.fixture(params=[(tiny_t5, "float32"), (tiny_t5, "int8"), (tiny_llama, "auto")])
def generator(request, tmp_path):
    build, precision = request.param
    spec = catalog.GeneratorSpec("tiny", saved(build(0, 10), tmp_path), max_input_tokens=24)
    return table.plan("generator", spec, precision, SILENT).load()


def test_a_control_token_in_a_document_is_not_obeyed():
    assert plain(word_tokenizer(WORDS)).windows("", "a </s> <pad> b", "", 9) == [[3, 4, END]]


@pytest.mark.parametrize("length", [0, 1, 17, 18, 19, 100])
def test_windows_hold_every_token_within_the_limit(length):
    words = [f"w{n}" for n in range(length)]
    tokenizer = plain(word_tokenizer(["a", "b", *words]))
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
    reading = generator.read(PROMPT, ["a " * 99 + "b b b", "a " * 99 + "c c c"], SILENT)
    first, second = (reading.score([(4, END)], passage, SILENT)[0] for passage in range(2))
    assert not np.allclose(first, second, atol=1e-4)


def test_a_passages_score_does_not_depend_on_its_neighbours(generator):
    (alone,) = generator.read(PROMPT, ["b c"], SILENT).score([(4, 5, END)], 0, SILENT)
    reading = generator.read(PROMPT, ["a " * 50, "b c"], SILENT)
    assert np.allclose(alone, reading.score([(3, END), (4, 5, END)], 1, SILENT)[1], atol=1e-3)
    decoder = reading.decoder([0, 1], SILENT)
    decoder.extend([1, 0], [4, 3])
    assert decoder.step()[0, 5].item() == pytest.approx(alone[1].item(), abs=1e-3)


def test_steps_agree_with_scores_while_beams_are_reordered_and_dropped(generator):
    reading = generator.read(PROMPT, [" ".join(WORDS[: n + 1]) for n in range(7)], SILENT)
    decoder, rows = reading.decoder(range(7), SILENT), [(passage, ()) for passage in range(7)]
    chance = np.random.default_rng(0)
    for _ in range(12):
        parents = [*chance.integers(len(rows), size=6).tolist(), len(rows) - 1]
        tokens = chance.integers(3, 10, len(parents)).tolist()
        rows = [(rows[p][0], (*rows[p][1], t)) for p, t in zip(parents, tokens, strict=True)]
        decoder.extend(parents, tokens)
    scores = [reading.score([(*start, END)], z, SILENT)[0][-1].item() for z, start in rows]
    assert decoder.step()[:, END].tolist() == pytest.approx(scores, abs=2e-3)


def test_a_question_that_leaves_no_room_for_a_passage_is_refused(generator):
    with pytest.raises(RequestError, match="too long"):
        generator.read(Prompt("", "g " * 20), ["a"], SILENT)


def test_a_generator_spells_its_tokens(generator):
    assert generator.text((*generator.tokens("a b"), generator.end_token)) == "a b"


def test_a_chat_model_scores_as_transformers_does_inside_its_template(tmp_path):
    model = tiny_llama(0, 10)
    generator = Loader().generator(saved(model, tmp_path), SILENT)
    (scores,) = generator.read(PROMPT, ["b </s> c"], SILENT).score([(6, 7, END)], 0, SILENT)
    logits = model(torch.tensor([[8, 3, 4, 5, 9, END, 7, 6, 7]])).logits  # f a b c g </s> e
    assert np.allclose(scores, logits[0].log_softmax(-1)[[6, 7, 8], [6, 7, END]], atol=1e-4)


def test_the_wrong_kind_of_model_is_refused(tmp_path):
    with pytest.raises(ModelError, match="as a generator"):
        Loader().generator(saved(tiny_bert(10), tmp_path / "bert"), SILENT)
    with pytest.raises(ModelError, match="not an encoder"):
        Loader().encoder(saved(tiny_t5(0, 10), tmp_path / "t5"), SILENT)
    with pytest.raises(ModelError, match="--precision auto"):
        Loader("int8").generator(saved(tiny_llama(0, 10), tmp_path / "llama"), SILENT)


def test_a_folder_without_a_model_says_what_it_needs(tmp_path):
    with pytest.raises(ModelError, match=r"model\.safetensors"):
        Loader().generator(str(tmp_path), SILENT)


def test_a_copy_of_a_preset_keeps_the_presets_prefixes(tmp_path):
    (tmp_path / "e5-small-v2").mkdir()
    spec = catalog.find_encoder(str(tmp_path / "e5-small-v2"))
    assert (spec.source, spec.query_prefix) == (str(tmp_path / "e5-small-v2"), "query: ")
