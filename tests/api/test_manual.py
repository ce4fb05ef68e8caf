import doctest
from pathlib import Path

import pytest

from citewell import api

MANUAL = Path(__file__).parents[2] / "docs" / "python.md"


@pytest.mark.real_models
def test_the_manuals_examples_run(folder, monkeypatch):
    monkeypatch.chdir(folder)
    text = MANUAL.read_text("utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, MANUAL.name, str(MANUAL), 0)
    results = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert (results.failed, results.attempted > 10) == (0, True)


def test_everything_public_is_in_the_manual():
    methods = [name for name in vars(api.KnowledgeBase) if not name.startswith("_")]
    assert [
        name for name in (*api.__all__, *methods) if f"`{name}" not in MANUAL.read_text("utf-8")
    ] == []
