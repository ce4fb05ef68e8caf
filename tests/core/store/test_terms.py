import pytest

from citewell.core.store import terms

STAFF = [
    "Name: Ann Reed; Role: Chief Executive; Room: 4",
    "Name: Bob Shaw; Role: Assistant to the CEO; Room: 5",
    "Name: Cy Tull; Role: Office manager; Room: 6",
    "Name: Di Vane; Role: CFO; Room: 7",
]


@pytest.mark.parametrize(
    ("question", "kept"),
    [
        ("Which room is Cy Tull in?", [2]),
        ("What is Shaw's room?", [1]),
        ("Who is the CEO?", [0, 1]),
        ("Who is the chief financial officer?", [0, 2, 3]),
        ("Where is the boss's office?", [0, 1, 2, 3]),
    ],
)
def test_no_row_is_dropped_for_saying_it_in_other_words(question, kept):
    rows = terms.with_matching_rows(question, "\n".join(STAFF)).split("\n")
    assert {STAFF[n] for n in kept} <= set(rows)
    assert len(kept) > 1 or len(rows) == 1
