import weakref

from citewell.core.engine import Engine
from citewell.core.progress import SILENT
from tests.fakes.encoders import FakeLoader


def test_models_within_the_budget_stay_loaded():
    loader = FakeLoader(budget=300)
    for name in ("flan-t5-base", "flan-t5-small", "flan-t5-base"):
        loader.generator(name, SILENT)
    assert loader.loaded == ["flan-t5-base", "flan-t5-small"]


def test_the_model_used_longest_ago_goes_first():
    loader = FakeLoader(budget=200)
    for name in "abacab":
        loader.generator(name, SILENT)
    assert loader.loaded == list("abcb")


def test_a_model_is_gone_before_its_replacement_loads_and_the_encoder_stays(shelf, monkeypatch):
    loader = FakeLoader(budget=1)
    shelf.engine = Engine(loader)
    shelf.put("a.txt", "The gate is red.")
    shelf.ask("The gate?")
    old, plan, was_gone = weakref.ref(loader.generator(None, SILENT)), loader._plan, []

    def watched(*arguments):
        made = plan(*arguments)
        return type(made)(made.megabytes, lambda: was_gone.append(old() is None) or made.load())

    monkeypatch.setattr(loader, "_plan", watched)
    assert shelf.ask("The gate?", model="flan-t5-small").text == "red"
    assert (was_gone, loader.loaded.count("e5-small-v2")) == ([True], 1)
