import pytest

from citewell.core.generation import prompts
from citewell.core.progress import SILENT
from citewell.core.records.questions import NOT_ENOUGH, Decoding
from citewell.core.trust import confidence
from citewell.core.trust.confidence import Fit
from citewell.core.understanding import jobs
from tests.fakes.shelf import corpus

every_decoding = pytest.mark.parametrize("decoding", Decoding)


@pytest.fixture
def facts(shelf):
    shelf.put("c.jsonl", corpus("The gate is dark red.", "The rent is 940 pounds."))
    return shelf


@every_decoding
@pytest.mark.parametrize(
    ("claim", "label"),
    [
        ("The gate is dark red.", "supported"),
        ("The gate is green.", "refuted"),
        ("The cat sat.", NOT_ENOUGH),
    ],
)
def test_a_claim_gets_one_of_three_labels(facts, decoding, claim, label):
    answer = facts.ask(claim, task="check", decoding=decoding)
    assert (answer.found, answer.text, answer.task) == (True, label, "check")
    assert sum(citation.posterior for citation in answer.citations) == pytest.approx(1)
    assert bool(answer.tokens) == (decoding is Decoding.TOKEN)


def test_a_passage_with_few_of_the_claims_words_settles_nothing(facts):
    claim = "Bill Gate founded several software companies near Seattle."
    assert facts.ask(claim, task="check").text == NOT_ENOUGH


def test_insisting_on_a_check_leaves_two_labels(facts):
    answer = facts.ask("The cat sat.", task="check", always_answer=True)
    assert {answer.text, answer.alternatives[0].text} == {"supported", "refuted"}


@pytest.mark.parametrize(
    ("question", "text"),
    [("Is the gate dark red?", "yes"), ("isn't the gate green", "no"), ("Is it raining?", None)],
)
def test_a_yes_or_no_question_gets_yes_no_or_not_found(facts, question, text):
    answer = facts.ask(question)
    assert (answer.text, answer.is_unquoted) == (text, False)


@pytest.mark.parametrize(
    "question",
    ["Is it red or green?", "Can you tell me when it ends?", "Isabel is who?", "Who is?"],
)
def test_other_questions_that_open_like_one_are_not_taken_for_yes_or_no(question):
    assert jobs.reading_for(question, "answer") == "fact"


@every_decoding
def test_each_sentence_of_an_explanation_has_its_passage_or_none(facts, decoding):
    answer = facts.ask("Why the gate?", task="explain", decoding=decoding)
    assert [(each.text, each.passage_id) for each in answer.sentences] == [
        ("The gate is dark red.", 1),
        ("Cats like fish.", None),
    ]
    assert not facts.ask("Why do birds sing?", task="explain", decoding=decoding).found


@every_decoding
def test_a_quiz_question_has_the_topic_for_its_answer(facts, decoding):
    answer = facts.ask("940 pounds", task="question", decoding=decoding)
    assert (answer.quiz[0].text, answer.quiz[0].passage_id) == ("What about the rent?", 2)
    assert facts.ask(answer.text).text == "940 pounds"
    assert not facts.ask("Napoleon", task="question", decoding=decoding).found


@every_decoding
def test_sources_that_disagree_each_get_their_say(shelf, decoding):
    shelf.put("c.jsonl", corpus("The gate is red.", "That gate is green.", "A gate is red too."))
    answer = shelf.ask("gate", decoding=decoding, retrieval="keyword")
    assert answer.text.startswith("red")
    assert [(each.text, each.passage_id) for each in answer.rivals] == [("green", 2)]


def test_a_passage_that_says_nothing_or_the_same_is_no_disagreement(shelf):
    shelf.put("c.jsonl", corpus("The gate is red.", "A gate stands.", "That gate is dark red."))
    assert shelf.ask("gate", retrieval="keyword").rivals == ()


def test_a_passage_left_out_is_neither_read_nor_cited(shelf):
    shelf.put("c.jsonl", corpus("The gate is red.", "That old gate is green."))
    answer = shelf.ask("What colour is the gate?", without=(1,))
    assert (answer.text, [each.passage.id for each in answer.citations]) == ("green", [2])


def test_the_answer_from_memory_stands_beside_the_real_one(facts):
    answer = facts.ask("The gate?", from_memory=True)
    assert (answer.text, answer.memory) == ("dark red", "perhaps")
    assert facts.ask("Who won?", from_memory=True).memory == "perhaps"


def test_an_answer_that_stands_in_no_passage_is_labelled(facts):
    assert not facts.ask("The gate?").is_unquoted
    assert facts.ask("Who won?", always_answer=True).is_unquoted


def test_a_passage_that_cannot_matter_is_left_unread_unless_all_are_wanted(facts):
    facts.engine.loader.generator(None, SILENT).is_lazy = True
    first, second = facts.ask("The dark red gate?").citations
    assert (first.posterior, second.read, second.posterior) == (1, False, None)
    assert facts.ask("The dark red gate?", read_all=True).citations[1].posterior < 0.01


def test_confidence_decides_not_found_by_the_strictness(facts, monkeypatch):
    thresholds = {"lenient": 0.1, "balanced": 0.5, "strict": 0.9}
    fits = [
        Fit("flan-t5-base", None, 0.0, {"quoted": 1.0}, thresholds),
        Fit("flan-t5-base", "another", 9.0, {"quoted": 1.0, "cosine": 0.0}, thresholds),
    ]
    monkeypatch.setattr(confidence, "_fits", lambda: fits)
    balanced, strict = (facts.ask("The gate?", strictness=s) for s in ("balanced", "strict"))
    assert (balanced.found, strict.found) == (True, False)
    assert balanced.confidence == strict.confidence == pytest.approx(0.731, abs=0.001)
    assert facts.ask("The gate?", model="flan-t5-small").confidence is None


def test_braces_in_a_question_are_no_template(engine):
    generator = engine.loader.generator(None, SILENT)
    told = prompts.instruction(generator, "claim", "{input} {0} {{x}}", [""])
    assert "that {input} {0} {{x}}?" in told.prompt.after


def test_a_table_is_answered_from_the_row_that_the_question_names(shelf):
    rows = [
        f"Year: {2019 + n}; State: gate is {colour}"
        for n, colour in enumerate(["red", "blue", "blue"])
    ]
    shelf.kb.edits.add_note("", text := "\n".join(rows))
    answer = shelf.ask("The gate in 2021?")
    assert (answer.text, answer.citations[0].quote) == ("blue", (len(text) - 4, len(text)))
    assert shelf.ask("The gate?").text == "red"
