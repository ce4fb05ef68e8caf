import pytest

from citewell.core.language import enumerations


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Type: Family (not selected: Adult, Junior)", True),
        ("It is for everyone except Junior.", True),
        ("It is for Family and Junior.", False),
        ("Adult (not renewed), Junior", False),
        ("It is not free. Junior costs less.", False),
    ],
)
def test_an_item_after_a_negation_in_its_clause_is_ruled_out(text, expected):
    assert enumerations.is_ruled_out(text, text.index("Junior")) is expected


@pytest.mark.parametrize(
    ("question", "expected"), [("Who sang?", "Ann, Bo and Cy"), ("Who sang with Ann?", "Bo")]
)
def test_a_name_widens_to_its_list_unless_the_question_names_another(question, expected):
    text = "It was sung by Ann, Bo and Cy in 1990."
    start = text.index("Bo")
    assert text[slice(*enumerations.whole(text, (start, start + 2), question))] == expected
