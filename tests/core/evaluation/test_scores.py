import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer
from torchmetrics.functional.text import squad

from citewell.core.errors import RequestError
from citewell.core.evaluation import calibration, scores
from citewell.core.evaluation.outcomes import Examiner
from citewell.core.ingest.question_files import Labelled
from citewell.core.language import words
from citewell.core.progress import SILENT
from citewell.core.records.questions import Request

CORPUS = """{"id": "g", "text": "The gate is dark red."}
{"id": "r", "text": "The rent is 940 pounds."}
{"id": "k", "text": "The key lies under a stone."}"""


def examined(shelf, questions, without_evidence=False, **options):
    shelf.put("c.jsonl", CORPUS)
    request = Request(question="", k=1, **options)
    examiner = Examiner(shelf.engine, shelf.kb, request, without_evidence)
    return list(examiner.examine([Labelled(*each) for each in questions], SILENT))


def test_each_failure_is_put_down_to_its_stage(shelf):
    outcomes = examined(
        shelf,
        [
            ("The gate?", ("Dark red.", "crimson"), ("g",)),
            ("The gate?", ("blue",), ("r",)),
            ("The rent?", ("a lot",), ("r",)),
            ("The key?", ("a stone",), ("k",)),
            ("The gate?", ()),
            ("Who won?", ()),
        ],
    )
    assert [each.failure for each in outcomes] == [
        None, "not retrieved", "retrieved but misread", "wrongly declined", "wrongly answered",
        None,
    ]  # fmt: skip
    found = scores.score(outcomes)
    assert (found.questions, found.exact_match, found.f1) == (6, 0.25, 0.25)
    assert (found.recall, found.citation_accuracy) == ({"1": 0.75, "5": 1, "10": 1}, 0.75)
    assert (found.answered, found.false_answers) == (0.75, 0.5)
    assert (found.rouge_l, found.accuracy, found.calibration_error) == (None, None, None)


def test_with_no_gold_passages_recall_does_not_apply(shelf):
    found = scores.score(examined(shelf, [("The gate?", ("red",))]))
    assert (found.recall["5"], found.citation_accuracy) == (None, None)
    assert (found.exact_match, found.f1) == (0, pytest.approx(2 / 3))


def test_without_its_evidence_a_question_should_get_no_answer(shelf):
    found = scores.score(examined(shelf, [("The gate?", ("red",))], without_evidence=True))
    assert (found.answered, found.false_answers) == (None, 0)


def test_labels_count_in_fevers_spelling_too(shelf):
    claims = [
        ("The gate is dark red.", ("SUPPORTS",)),
        ("The gate is blue.", ("supported",)),
        ("The cat sat.", ("NOT_ENOUGH_INFO",)),
    ]
    assert scores.score(examined(shelf, claims, task="check")).accuracy == pytest.approx(2 / 3)


def test_claims_with_other_answers_are_refused_before_any_work(shelf):
    with pytest.raises(RequestError, match="The answer is 'red'"):
        examined(shelf, [("The gate is red.", ("TRUE",)), ("The gate?", ("red",))], task="check")
    assert "flan-t5-base" not in shelf.engine.loader.loaded


def test_long_answers_get_rouge_bleu_and_distinct_trigrams(shelf):
    asked = [("Why the gate?", ("The gate is dark red.",)), ("The gate?", ("x", "Cats like fish."))]
    found = scores.score(examined(shelf, asked, task="explain"))
    assert found.rouge_l == pytest.approx((10 / 13 + 6 / 11) / 2)
    assert (found.bleu_1, found.distinct_trigrams) == (pytest.approx(0.5), 0.5)


def test_quiz_questions_are_asked_back(shelf):
    asked = [("940 pounds", ("What about the rent?",))]
    found = scores.score(examined(shelf, asked, task="question"))
    assert (found.round_trip, found.bleu_1) == (1, pytest.approx(1))


def test_calibration_error_weighs_each_bins_gap_by_its_size():
    judged = [(0.95, True), (0.95, True), (0.95, False), (0.25, False)]
    assert calibration.expected_error(judged) == pytest.approx((3 * (0.95 - 2 / 3) + 0.25) / 4)
    assert calibration.accuracy_by_share(judged)[1::2] == [(0.5, 1), (1, 0.5)]


@pytest.mark.parametrize(("given", "right"), [("The U.S. Navy", "us navy!"), ("a b b c", "b d")])
def test_the_f1_that_answers_are_judged_by_is_squads(given, right):
    assert words.f1(given, right) == pytest.approx(scores.f1(given, [right]))


PIECES = ["the", "A", "an", "Cat", "cat's", "3.5", "35", "é", "-", "…", "x_y", " ", " ", "\n"]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(TEXTS, st.lists(TEXTS, min_size=1, max_size=3))
def test_the_measures_agree_with_torchmetrics_and_rouge_score(text, answers):
    theirs = squad({"id": "0", "prediction_text": text}, {"id": "0", "answers": {"text": answers}})
    assert 100 * scores.exact_match(text, answers) == theirs["exact_match"].item()
    assert 100 * scores.f1(text, answers) == pytest.approx(theirs["f1"].item())
    rouge = RougeScorer(["rougeL"]).score_multi(answers, text)["rougeL"].fmeasure
    assert scores.rouge_l(text, answers) == pytest.approx(rouge)
