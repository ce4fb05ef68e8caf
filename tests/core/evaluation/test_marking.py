import json

import pytest

from citewell.core.evaluation import marking, scores
from citewell.core.evaluation.outcomes import Examiner
from citewell.core.ingest.question_files import Labelled, read_labelled
from citewell.core.progress import SILENT
from citewell.core.records.questions import Request

LIST = Labelled("?", ("x",), items=("Ann Lee", "Bo Day", "Cy Fox", "Di Orr"))
POINTS = Labelled("?", ("x",), points=(("500",), ("refund", "repay")), never=("fine",))


@pytest.mark.parametrize(
    ("labelled", "text", "is_right"),
    [
        (LIST, "Ann Lee, Bo Day and Cy Fox", True),
        (LIST, "Ann Lee and Bo Day", False),
        (LIST, "Ann Lee, Bo Day and Cy Fox" + " and more" * 20, False),
        (POINTS, "You get £500 refunded.", True),
        (POINTS, "You get £1,500 refunded.", False),
        (POINTS, "You repay 500, and a fine.", False),
        (Labelled("?", ("1,500",)), "£1500.00 a year", True),
        (Labelled("?", ("1,500",)), "1,501", False),
        (Labelled("?", ("3 million",)), "$3 Million", True),
        (Labelled("?", ("3 million",)), "3 billion", False),
        (Labelled("?", ("33.33",), kind="arithmetic"), "33.3%", True),
        (Labelled("?", ("Cats sleep all day long",), kind="long"), "Most cats sleep a lot", True),
    ],
)
def test_each_sort_of_label_has_its_rule(labelled, text, is_right):
    assert marking.is_right(labelled, text, None) == is_right


def test_scores_are_given_by_kind_and_a_line_may_name_its_document(shelf, tmp_path):
    shelf.put("a.txt", "The rent is 940 pounds.")
    shelf.put("b.txt", "The rent is 490 pounds.")
    lines = [
        {"question": "The rent?", "answers": ["940"], "document": "a.txt"},
        {"question": "The rent?", "answers": ["940"], "document": "b.txt"},
        {"question": "Who won?", "answers": []},
    ]
    (tmp_path / "q.jsonl").write_text("\n".join(map(json.dumps, lines)))
    examiner = Examiner(shelf.engine, shelf.kb, Request(question="", task="auto"))
    found = scores.score(list(examiner.examine(read_labelled(tmp_path / "q.jsonl"), SILENT)))
    assert found.by_kind == {
        "amount": scores.Marks(2, 0.5, 0.5),
        "unanswerable": scores.Marks(1, 1.0, None),
    }
