import math
from dataclasses import replace

import pytest
import torch

from citewell.core.errors import RequestError
from citewell.core.ingest.question_files import Labelled
from citewell.core.models.loader import Loader
from citewell.core.models.protocols import Prompt
from citewell.core.progress import SILENT
from citewell.core.records.questions import Request
from citewell.core.training import objective, pairs, scorers, selection
from citewell.core.training.recipe import Recipe
from citewell.core.training.selection import Case
from tests.fakes import school
from tests.fakes.shelf import corpus
from tests.fakes.tiny_models import tiny_llama, tiny_t5

PAIR = Labelled("The gate?", ("bright green",))


@pytest.fixture
def choose(shelf):
    shelf.put(
        "c.jsonl", corpus("The gate is red.", "A gate that is painted bright green.", "Cats purr.")
    )
    found = shelf.engine.search(shelf.kb, Request(question=PAIR.question))
    generator = shelf.engine.loader.generator(None, SILENT)
    return lambda how, pair=PAIR, **settings: how(pair, found, generator, Recipe(**settings))


def test_only_passages_that_bear_the_answer_are_read_unless_it_is_exact(choose):
    case = choose(selection.case)
    assert (case.texts, len(case.ranked)) == (("A gate that is painted bright green.",), 3)
    assert len(choose(selection.case, exact=True).texts) == 3
    assert choose(selection.case, variant="token").texts[-1] == "The gate is red."


def test_declining_is_practised_on_the_nearest_passage_without_the_answer(choose):
    case = choose(selection.without_evidence)
    assert (case.texts, case.wanted, case.has_evidence) == (("The gate is red.",), ((1, 0),), False)
    assert choose(selection.without_evidence, replace(PAIR, answers=("absent",))) is None


def test_an_unread_passage_counts_as_zero_or_as_its_stand_in():
    case = Case("", "answer", Prompt("", ""), (), (), ((5, 1),))
    scores, said = torch.zeros(4), torch.tensor([[0.8, 0.5], [0.1, 0.5]]).log()
    assert objective.loss(case, "sequence", scores, said).item() == pytest.approx(
        -math.log(0.45 / 4)
    )
    loss = objective.loss(replace(case, has_stand_in=True), "token", scores, said)
    assert loss.item() == pytest.approx(-math.log(1.1 / 4 * 0.5))


@pytest.mark.parametrize("build", [tiny_t5, tiny_llama])
def test_training_scores_as_decoding_does_with_or_without_recomputing(build, tmp_path, monkeypatch):
    folder = school.save(build(0, len(school.VOCABULARY) + 3), tmp_path)
    generator = Loader("float32").generator(folder, SILENT)
    cases = [
        Case("", "answer", Prompt("a", "b"), (), ("c d e f", "g"), ((5, 6, 7, 1),)),
        Case("", "check", Prompt("", "c"), (), ("d e",), ((10,), (11,))),
    ]
    reader, gradients = scorers.LearningScorer(generator, tmp_path), []
    reader.unfreeze(full=True)
    for held in (10_000, 0):
        monkeypatch.setattr(scorers, "_HELD_TOKENS", held)
        said = reader(cases)
        for ours, theirs in zip(said, scorers.FrozenScorer(generator)(cases), strict=True):
            assert torch.allclose(ours, theirs, atol=1e-4)
        gradients += torch.autograd.grad(said[0].sum(), next(reader.parameters()))
    assert torch.allclose(*gradients)


def test_no_question_is_on_both_sides_of_the_split():
    given = [
        *school.PAIRS,
        *(replace(pair, question=pair.question.upper()) for pair in school.PAIRS),
    ]
    split = pairs.split(given, Recipe())
    held_out = {pair.question.lower() for pair in split.held_out}
    assert (len(held_out), len(split.training)) == (4, 72)
    assert held_out.isdisjoint(pair.question.lower() for pair in split.training)


def test_there_must_be_something_to_train():
    with pytest.raises(RequestError, match="nothing to learn"):
        pairs.split(school.PAIRS, Recipe(freeze="generator", retrieval="keyword"))
