"""Whole trainings, of tiny real models."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from citewell.core.engine import Engine
from citewell.core.errors import CancelledError, ModelError, RequestError
from citewell.core.models import catalog, trained
from citewell.core.models.loader import Loader
from citewell.core.training import loop, pairs, scorers
from citewell.core.training.queries import Queries
from citewell.core.training.recipe import Recipe
from citewell.core.training.trainer import train
from citewell.core.trust import confidence
from citewell.core.trust.confidence import Fit
from tests.fakes import school
from tests.fakes.shelf import Shelf
from tests.fakes.tiny_models import tiny_llama


@pytest.fixture
def engine():
    return Engine(Loader("float32"))


@pytest.fixture
def teach(shelf, tmp_path):
    base = school.enrol(shelf, tmp_path)

    def teach(name="out", given=school.PAIRS, on_point=lambda point: None, **settings):
        recipe = Recipe(**{"model": base, "k": 2, "epochs": 1, "pace": 10, **settings})
        split = pairs.split(given, recipe)
        return train(shelf.engine, shelf.kb, split, recipe, tmp_path / name, on_point=on_point)

    return teach


def weights(folder):
    files = sorted(Path(folder).rglob("*.safetensors"))
    return {f"{file.parent.name}.{key}": v for file in files for key, v in load_file(file).items()}


def same(one, other):
    return one.keys() == other.keys() and all(torch.equal(one[key], other[key]) for key in one)


@pytest.mark.parametrize(("variant", "full"), [("sequence", False), ("token", True)])
def test_training_teaches_both_models_and_leaves_the_vectors_alone(shelf, teach, variant, full):
    vectors = shelf.kb.db.column("SELECT vector FROM vectors ORDER BY text_key")
    report = teach(variant=variant, full=full, exact=True, epochs=3, pace=100 if full else 20)
    assert (report.improved, report.after.score, report.ending) == (True, 1.0, "finished")
    assert shelf.ask("f e d", model=report.model, always_answer=True).text == "g"
    assert shelf.kb.db.column("SELECT vector FROM vectors ORDER BY text_key") == vectors
    learnt, published = (
        shelf.search("f e d", retrieval="dense", k=9, model=m) for m in (report.model, None)
    )
    assert learnt != published
    endings = {path.suffix for path in Path(report.model).rglob("*") if path.is_file()}
    assert endings == {".json", ".safetensors"}


@pytest.mark.parametrize(
    ("task", "answer"), [("check", "REFUTES"), ("explain", "g g"), ("question", "g g")]
)
def test_every_task_can_be_trained(teach, task, answer):
    report = teach(
        given=[replace(pair, answers=(answer,)) for pair in school.PAIRS[:20]], task=task
    )
    assert report.after.loss < report.before.loss


def test_a_chat_model_can_be_trained(teach, tmp_path):
    report = teach(model=school.save(tiny_llama(0, len(school.VOCABULARY) + 3), tmp_path / "chat"))
    assert report.after.loss < report.before.loss
    assert catalog.find_generator(report.model).style == "chat"


def test_a_frozen_part_is_not_written_and_a_frozen_generator_reads_nothing_twice(
    teach, monkeypatch
):
    written = {each.name for each in Path(teach("a", freeze="retriever").model).iterdir()}
    assert (trained.GENERATOR in written, trained.QUERY_ENCODER in written) == (True, False)
    asked, made = [], []
    said, start = scorers.FrozenScorer._said, scorers.FrozenScorer.__init__
    monkeypatch.setattr(scorers.FrozenScorer, "_said", lambda *a: asked.append(a) or said(*a))
    monkeypatch.setattr(scorers.FrozenScorer, "__init__", lambda *a: made.append(a[0]) or start(*a))
    written = {
        each.name for each in Path(teach("b", freeze="generator", epochs=3, pace=1).model).iterdir()
    }
    assert (trained.GENERATOR in written, trained.QUERY_ENCODER in written) == (False, True)
    assert len(made[0].known) < len(asked) / 2


def test_a_stopped_training_resumes_to_the_same_weights_and_gold_is_never_read(teach, monkeypatch):
    monkeypatch.setattr(loop, "_SAVE_SECONDS", 0.0)
    whole, steps = teach("whole"), []

    def stop(point):
        if point.step == 6:
            raise CancelledError

    with_gold = [replace(pair, gold=("misleading",)) for pair in school.PAIRS]
    with pytest.raises(CancelledError):
        teach("cut", with_gold, on_point=stop)
    with pytest.raises(ModelError, match="isn't finished"):
        catalog.find_generator(str(Path(whole.model).with_name("cut")))
    with pytest.raises(RequestError, match="other pairs or settings"):
        teach("cut", seed=1)
    step = loop.Loop._step
    monkeypatch.setattr(loop.Loop, "_step", lambda self: steps.append(1) or step(self))
    resumed = teach("cut", with_gold)
    assert 0 < len(steps) <= whole.steps - 3
    assert same(weights(resumed.model), weights(whole.model))
    assert not same(weights(teach("other", seed=1).model), weights(whole.model))


def test_a_training_that_does_harm_keeps_the_start_and_says_so(teach, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_GENERATOR_RATE", -1e-3)
    report = teach(freeze="retriever")
    assert (report.best_step, report.improved, report.after) == (0, False, report.before)
    assert same(weights(report.model), weights(tmp_path / "generator"))


def test_a_collapse_of_retrieval_stops_it(teach, monkeypatch):
    forward, points = Queries.forward, []

    def collapsing(self, texts):
        return forward(self, ["a"] * len(texts) if len(points) > 2 else texts)

    monkeypatch.setattr(Queries, "forward", collapsing)
    report = teach(on_point=points.append, epochs=2)
    assert (report.ending, report.steps, report.best_step) == ("collapse", 6, 0)


def test_the_time_limit_ends_it_early(teach):
    report = teach(epochs=1000, max_minutes=1e-6)
    assert (report.ending, report.steps) == ("time", 1)


def test_a_model_serves_any_knowledge_base_with_its_encoder_and_no_other(
    shelf, teach, library, tmp_path
):
    model = teach().model
    with library.open("same", create=True) as kb, library.open("other", create=True) as foreign:
        twin, stranger = (Shelf(each, shelf.engine, shelf.folder) for each in (kb, foreign))
        school.enrol(twin, tmp_path)
        school.enrol(stranger, tmp_path, encoder_seed=1)
        assert twin.search("b c", model=model) == shelf.search("b c", model=model)
        with pytest.raises(ModelError, match=r"trained with the passage encoder .*encoder 0"):
            stranger.ask("b c", model=model)


def test_confidence_is_refitted_and_nothing_is_overwritten(shelf, teach, monkeypatch):
    fit = Fit("flan-t5-base", None, 3.0, {"length": 0.1}, {"balanced": 0.01})
    monkeypatch.setattr(confidence, "_fits", lambda: [fit])
    report = teach(pace=1e-3)
    assert (report.calibrated, report.after.score < 0.1) == (True, True)
    assert shelf.ask("f e d", model=report.model).confidence < 0.7  # It was over 0.95.
    with pytest.raises(RequestError, match="holds a trained model already"):
        teach()
    manifest = Path(report.model, trained.MANIFEST)
    manifest.write_text(json.dumps({"format": trained.FORMAT_VERSION + 1}))
    with pytest.raises(ModelError, match="newer Citewell"):
        catalog.find_generator(report.model)
