import pytest

from citewell.core.progress import SILENT
from citewell.core.records.questions import Turn
from citewell.core.understanding import referents

CASES = [
    ("When does the lease begin?", "1 April", "and when does it end?", "When does the lease end?"),
    ("Who is the caretaker?", "Ann Lee", "What is her number?", "What is Ann Lee's number?"),
    ("how many sick days do i get", "10", "can i keep them", "Can i keep sick days?"),
    ("When was the boiler serviced?", "3 May", "Where?", "Where was the boiler serviced?"),
    ("How much is the deposit?", "£900", "what about the rent?", "How much is the rent?"),
    ("What were sales in 2020?", "4 million", "and in 2021?", "What were sales in 2021?"),
    ("Where is the gym?", "Upstairs", "When are the bins collected?", None),
    ("When is the alarm tested?", "Mondays", "How long does it take to get out?", None),
]


@pytest.mark.real_models
def test_the_small_reader_completes_a_follow_up_and_leaves_another_question_alone():
    from citewell.core.models.loader import Loader

    reader = Loader().generator(None, SILENT)
    understood = [
        referents.standing_alone(reader, typed, [Turn(first, answer)], SILENT)
        for first, answer, typed, _ in CASES
    ]
    assert understood == [case[-1] for case in CASES]
