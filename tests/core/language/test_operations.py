import pytest

from citewell.core.language import operations


@pytest.mark.parametrize(
    ("question", "figure", "fits"),
    [
        ("How many goals did the top player score?", "5", True),
        ("How many goals did the top player score?", "Aloisi", False),
        ("How many badges did we buy?", "£25", False),
        ("How many pounds did we spend?", "£25", True),
        ("Who scored most?", "5", False),
    ],
)
def test_a_figure_must_be_of_the_sort_that_was_asked_for(question, figure, fits):
    assert operations.could_answer(question, figure) is fits
