"""A question is understood with the words of the passages that it may draw on, and no others."""

import pytest

from citewell.core.advice import advise
from citewell.core.records.questions import Request

pytestmark = pytest.mark.usefixtures("no_child_parser")

NARROWED = [{"documents": (2,)}, {"without": (1,)}]


@pytest.fixture(autouse=True)
def documents(shelf):
    shelf.put("secret.txt", "Zorblat is a village with a Planned Office Closure (POC).")
    shelf.put("open.txt", "The sabbatical is long. The POC is soon.")


@pytest.mark.parametrize("scope", NARROWED)
def test_a_misspelling_is_mended_only_from_what_is_asked(shelf, scope):
    question = "Is the sabatical in a villige?"
    assert shelf.ask(question, task="auto").question == "Is the sabbatical in a village?"
    assert shelf.ask(question, task="auto", **scope).question == "Is the sabbatical in a villige?"


@pytest.mark.parametrize("scope", NARROWED)
def test_an_acronym_is_defined_only_by_what_is_asked(shelf, scope):
    def glosses(**scope):
        answer = shelf.ask("When is the planned office closure?", task="auto", **scope)
        return [each.inherited for each in answer.citations if each.passage.document_id == 2]

    assert glosses() == ["Planned Office Closure (POC)"]
    assert glosses(**scope) == [""]


@pytest.mark.parametrize("scope", NARROWED)
def test_a_word_that_only_other_documents_have_is_absent(shelf, scope):
    request = Request(question="What is Zorblat?", **scope)
    answer = shelf.engine.ask(shelf.kb, request)
    assert advise(shelf.engine, shelf.kb, request, answer).absent == ("Zorblat",)
