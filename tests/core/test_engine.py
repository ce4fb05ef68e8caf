import pytest

from citewell.core.errors import RequestError
from citewell.core.progress import SILENT
from citewell.core.records.questions import Decoding, Request
from tests.fakes.shelf import Shelf, corpus

FACTS = corpus("The gate is dark red.", "The rent is 940 pounds.", "The roof is slate.")


@pytest.mark.parametrize("decoding", Decoding)
def test_an_answer_cites_the_passage_that_it_leaned_on_first(shelf, decoding):
    shelf.put("c.jsonl", FACTS)
    answer = shelf.ask("What colour is the gate?", decoding=decoding, k=99)
    posteriors = [citation.posterior for citation in answer.citations]
    assert (answer.text, answer.citations[0].quote) == ("dark red", (12, 20))
    assert len(posteriors) == 3
    assert posteriors == sorted(posteriors, reverse=True)
    assert sum(posteriors) == pytest.approx(1)
    assert sum(citation.prior for citation in answer.citations) == pytest.approx(1)


def test_token_weights_follow_the_order_of_the_citations(shelf):
    shelf.put("c.jsonl", corpus("gate: dark red", "gate is dark red"))
    answer = shelf.ask("Dark red gate?", decoding=Decoding.TOKEN, always_answer=True)
    assert answer.citations[0].prior < answer.citations[1].prior
    assert [token.text for token in answer.tokens] == ["dark", " red"]
    first = [token.posterior[0] for token in answer.tokens]
    assert sum(first) / 2 == pytest.approx(answer.citations[0].posterior)


def test_a_rival_passage_gives_an_alternative(shelf):
    shelf.put("c.jsonl", corpus("The gate is red.", "That old gate is green."))
    answer = shelf.ask("What colour is the gate?")
    assert (answer.text, answer.alternatives[0].text) == ("red", "green")
    assert answer.alternatives[0].passage_id == answer.citations[1].passage.id


def test_not_found_comes_with_the_nearest_passages_and_no_posteriors(shelf):
    shelf.put("c.jsonl", FACTS)
    answer = shelf.ask("Who won the match?")
    assert (answer.found, answer.text, answer.alternatives) == (False, None, ())
    assert [citation.posterior for citation in answer.citations] == [None] * 3
    assert shelf.ask("Who won the match?", always_answer=True).text not in (None, "unanswerable")


def test_an_empty_knowledge_base_finds_nothing_and_loads_no_model(shelf):
    answer = shelf.ask("Anything?", always_answer=True)
    assert (answer.found, answer.citations, shelf.engine.loader.loaded) == (False, (), [])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"question": " \n"}, "empty"),
        ({"question": "word " * 10_000}, "limit is 2,000"),
        ({"question": "gate", "k": 0}, "at least 1"),
        ({"question": "gate", "beams": 0}, "from 1 to 16"),
        ({"question": "gate", "k": 101, "beams": 1}, "at most 100"),
        ({"question": "gate", "k": 60, "beams": 4}, "at most 200"),
    ],
)
def test_an_impossible_request_is_refused_with_the_limit(shelf, options, message):
    shelf.put("c.jsonl", corpus(*(f"gate {n}" for n in range(110))))
    with pytest.raises(RequestError, match=message):
        shelf.ask(**options)


def test_swapping_the_knowledge_base_changes_the_answer_and_reloads_nothing(shelf, library):
    shelf.put("a.txt", "The gate is red.")
    with library.open("other", create=True) as kb:
        other = Shelf(kb, shelf.engine, shelf.folder)
        other.put("b.txt", "The gate is green.")
        answers = [each.ask("What colour is the gate?").text for each in (shelf, other, shelf)]
    assert answers == ["red", "green", "red"]
    assert shelf.engine.loader.loaded == ["e5-small-v2", "flan-t5-base"]


def test_a_removed_document_is_never_cited_again(shelf):
    shelf.put("a.txt", "The gate is red.")
    shelf.put("b.txt", "The roof is slate.")
    assert shelf.ask("What colour is the gate?").text == "red"
    shelf.kb.documents.remove_named(["a.txt"])
    answer = shelf.ask("What colour is the gate?")
    assert (answer.found, [c.passage.document for c in answer.citations]) == (False, ["b.txt"])


def test_passages_are_read_once_for_every_decoding_and_again_after_an_edit(shelf):
    shelf.put("c.jsonl", FACTS)
    generator = shelf.engine.loader.generator(None, SILENT)
    answers = [shelf.ask("The gate?", decoding=decoding) for decoding in Decoding]
    assert generator.reads == 1
    shelf.kb.edits.edit(answers[0].citations[0].passage.id, "The gate is blue.")
    assert (shelf.ask("The gate?").text, generator.reads) == ("blue", 2)


def test_compare_gives_each_candidates_probability_under_each_passage(shelf):
    shelf.put("c.jsonl", corpus("The gate is red.", "That old gate is green."))
    comparison = shelf.engine.compare(shelf.kb, Request(question="What colour is the gate?"))
    assert [answer.decoding for answer in comparison.answers] == list(Decoding)
    red = comparison.candidates[0]
    priors = [citation.prior for citation in comparison.passages]
    assert (red.text, red.likelihoods[0]) == ("red", pytest.approx(0.98**2))
    assert red.marginals[0] == pytest.approx(sum(map(float.__mul__, priors, red.likelihoods)))
