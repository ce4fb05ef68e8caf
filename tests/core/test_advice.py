from citewell.core.advice import advise
from citewell.core.records.questions import Request


def advice(shelf, question, **options):
    request = Request(question=question, as_typed=True, **options)
    answer = shelf.engine.ask(shelf.kb, request)
    assert not answer.found
    return advise(shelf.engine, shelf.kb, request, answer)


def test_a_spelling_is_offered_only_if_it_leads_to_an_answer(shelf):
    shelf.put("a.txt", "The gutter is lead. Ask about the cellar.")
    assert advice(shelf, "What is the guter?").respelt == "What is the gutter?"
    hopeless = advice(shelf, "What is the celar?")
    assert (hopeless.absent, hopeless.respelt) == (("celar",), None)
