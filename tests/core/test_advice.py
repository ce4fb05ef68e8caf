from dataclasses import replace

from citewell.core.advice import advise, nearest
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


def test_no_sentence_is_nearest_if_none_shares_a_word(shelf):
    shelf.put("a.txt", "The gate is red. The roof is slate.")
    assert nearest(shelf.ask("Who won?")) is None
    assert nearest(shelf.ask("Who sells slate?")).text == "The roof is slate."


def test_no_sentence_is_nearest_in_a_passage_on_another_subject(shelf):
    shelf.put("a.txt", "The source code is open.")
    answer = shelf.ask("Who wrote the dress code?")
    unrelated = replace(answer.citations[0], features={"relevance": -9.8})
    assert nearest(answer).text == "The source code is open."
    assert nearest(replace(answer, citations=(unrelated,))) is None
