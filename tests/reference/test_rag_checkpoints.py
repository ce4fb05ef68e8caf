"""Checkpoints in the paper's layout: their answers, loss and gradients against transformers' own.

The passages have equal lengths, since RagSequenceForGeneration.generate drops the attention mask.
"""

import json

import numpy as np
import pytest
import torch

from citewell.core.engine import Engine
from citewell.core.errors import ModelError, RequestError
from citewell.core.ingest import embedding
from citewell.core.ingest.question_files import Labelled
from citewell.core.models import catalog
from citewell.core.progress import SILENT
from citewell.core.records.questions import Decoding, Request
from citewell.core.training.learner import Learner, Setting
from citewell.core.training.queries import Queries
from citewell.core.training.recipe import Recipe
from citewell.core.training.scorers import LearningScorer
from tests.fakes import tiny_rag
from tests.fakes.tiny_models import saved, tiny_bert

K, QUESTION = 3, "a c e"
TEXTS = ["a b c d", "g f e d", "b b a g", "c e c e", "d a f b", "f f g c"]
VARIANTS = {"sequence": Decoding.THOROUGH, "token": Decoding.TOKEN}


@pytest.fixture
def engine():
    return Engine()


@pytest.fixture
def kb(shelf, tmp_path):
    tiny_rag.saved_dpr(tmp_path)
    embedding.change_encoder(shelf.kb, shelf.engine.loader, str(tmp_path / "tiny-ctx_encoder"))
    lines = (json.dumps({"title": text[-1], "text": text}) for text in TEXTS)
    shelf.put("corpus.jsonl", "\n".join(lines))
    return shelf.kb


def their_inputs(engine, kb, request, model, tokenizer):
    passages = [each.passage for each in engine.search(kb, request)]
    rows = (next(kb.vectors.searchable(kb.vectors.encoder(), [p.id]))[1][0] for p in passages)
    return tiny_rag.as_their_inputs(model, tokenizer, QUESTION, passages, np.stack(list(rows)))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("variant", VARIANTS)
def test_a_checkpoint_answers_as_it_does_in_transformers(engine, kb, tmp_path, variant, seed):
    model, tokenizer = tiny_rag.saved_rag(tmp_path / "rag", variant, K, seed)
    options = {"model": str(tmp_path / "rag"), "decoding": VARIANTS[variant]}
    request = Request(question=QUESTION, k=K, retrieval="dense", **options)
    inputs = their_inputs(engine, kb, request, model, tokenizer)
    (tokens,) = model.generate(**inputs, num_beams=1, min_length=2, max_length=66)
    answer = engine.ask(kb, request)
    assert answer.text == tokenizer.decode(tokens, skip_special_tokens=True) != ""
    priors = sorted((each.prior for each in answer.citations), reverse=True)
    assert priors == pytest.approx(inputs["doc_scores"].softmax(-1)[0].tolist(), abs=1e-4)


@pytest.mark.parametrize("variant", VARIANTS)
def test_loss_and_gradients_agree_with_transformers(engine, kb, tmp_path, variant):
    folder, stored = tmp_path / "rag", kb.vectors.encoder()
    model, tokenizer = tiny_rag.saved_rag(folder, variant, K, seed=0)
    recipe = Recipe(model=str(folder), variant=variant, retrieval="dense", k=K, exact=True)
    request = Request(question=QUESTION, k=K, retrieval="dense", model=recipe.model)
    inputs = their_inputs(engine, kb, request, model.requires_grad_(True), tokenizer)
    target = tokenizer(" b a d").input_ids
    labels = torch.tensor([[tokenizer.eos_token_id, *target]])
    theirs = model(**inputs, labels=labels).loss.sum() / len(target)
    theirs.backward()

    generator = engine.loader.generator(recipe.model, SILENT)
    encoder = engine.loader.query_encoder(recipe.model, stored.name, SILENT)
    queries = Queries(catalog.find_encoder(stored.name), folder)
    reader = LearningScorer(generator, folder)
    for part in (queries, reader):
        part.unfreeze(full=True)
    learner = Learner(Setting(kb, stored, encoder, generator, recipe), queries, reader)
    ours = learner([Labelled(QUESTION, ("b a d",))])
    ours.backward()

    assert ours.item() == pytest.approx(theirs.item(), abs=1e-4)
    for own, other in ((queries.model, model.question_encoder), (reader.model, model.generator)):
        expected = {name: p.grad for name, p in other.named_parameters() if p.grad is not None}
        assert max(each.abs().max() for each in expected.values()) > 1e-2
        for name, gradient in expected.items():
            assert torch.allclose(own.get_parameter(name).grad, gradient, atol=1e-4), name


def test_a_checkpoint_says_what_it_cannot_do(engine, kb, tmp_path):
    tiny_rag.saved_rag(tmp_path / "rag", "sequence", K, seed=0)
    options = {"question": QUESTION, "model": str(tmp_path / "rag")}
    with pytest.raises(RequestError, match="only answers questions"):
        engine.ask(kb, Request(task="check", **options))
    embedding.change_encoder(kb, engine.loader, saved(tiny_bert(10), tmp_path / "bert"))
    with pytest.raises(ModelError, match="citewell kb encoder dpr"):
        engine.ask(kb, Request(**options))


def test_a_checkpoint_whose_parts_are_set_to_return_tuples_answers_the_same(engine, kb, tmp_path):
    answers = []
    for folder in (tmp_path / "usual", tmp_path / "tuples"):
        tiny_rag.saved_rag(folder, "sequence", K, seed=0)
        config = json.loads((folder / "config.json").read_text())
        for part in ("question_encoder", "generator"):
            config[part]["return_dict"] = folder.name == "usual"
        (folder / "config.json").write_text(json.dumps(config))
        answers.append(engine.ask(kb, Request(question=QUESTION, k=K, model=str(folder))).text)
    assert answers[0] == answers[1] != ""
