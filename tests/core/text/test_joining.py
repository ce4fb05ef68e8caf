from citewell.core.text.chunking import chunks
from citewell.core.text.parts import Block, Page, heading

LONG = "The rent is due on the first of the month."
ROW = Block("Item: Brass hinge; Stock: 340; Shelf: North", "row")


def cut(*parts):
    return [(chunk.text, chunk.headings) for chunk in chunks(parts)]


def test_a_section_of_a_few_words_joins_the_next_or_else_the_last():
    short, rent = (heading("Pets", 2), Block("None.")), (heading("Rent", 2), Block(LONG))
    assert cut(*short, *rent) == [(f"Pets\nNone.\nRent\n{LONG}", ("Rent",))]
    assert cut(*rent, *short) == [(f"Rent\n{LONG}\nPets\nNone.", ("Rent",))]


def test_short_sections_stand_under_the_heading_that_they_share():
    sections = [part for name in "ABC" for part in (heading(name, 2), Block("None."))]
    assert cut(heading("Rules", 1), *sections) == [
        ("Rules\nA\nNone.\nB\nNone.\nC\nNone.", ("Rules",))
    ]


def test_a_tables_caption_and_source_stay_with_it():
    found = cut(
        *(heading("Stock", 1), Block("In May:"), ROW, Block("Counted twice.")),
        *(heading("Rent", 1), Block(LONG)),
    )
    assert found[0] == (f"Stock\nIn May:\n{ROW.text}\nCounted twice.", ("Stock",))


def test_a_row_never_moves_under_another_heading():
    found = cut(heading("2025", 1), Block("Sales: 4", "row"), heading("2026", 1), ROW)
    assert [headings for _, headings in found] == [("2025",), ("2026",)]


def test_nothing_is_joined_across_pages_or_to_a_listing():
    assert len(cut(Page(1), Block(LONG), Page(2), Block("No pets."))) == 2
    assert len(cut(Block(LONG, listing=True), Block("No pets."))) == 2
