import pytest
from reportlab.lib.utils import simpleSplit

from tests.core.text.reading import chunks_of, lines_of, notices_of, sentences, texts_of
from tests.fakes.files import FONT, write_drawn_pdf

BOLD = "Helvetica-Bold"
TABLE = [
    ("Item", "Stock", "Shelf"),
    ("Brass hinge", "340", "North"),
    ("Steel bolt", "95", "South"),
    ("Oak peg", "12", "East"),
]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "drawn.pdf"


def column(text, x, y=680, width=220):
    return [(line, x, y - 12 * n) for n, line in enumerate(simpleSplit(text, FONT, 10, width))]


def grid(rows, y=600):
    return [
        (cell, 72 + 150 * across, y - 16 * down)
        for down, row in enumerate(rows)
        for across, cell in enumerate(row)
    ]


def by_height(drawn):
    return sorted(drawn, key=lambda each: -each[2])


@pytest.mark.parametrize("stored", [list, by_height], ids=["by column", "by line"])
def test_columns_are_read_one_after_the_other(path, stored):
    left, right = " ".join(sentences(6, 1)), " ".join(sentences(6, 2))
    title = "A title that runs right across both of the columns below it"
    drawn = [*stored(column(left, 72) + column(right, 320)), (title, 100, 700, 14, BOLD)]
    assert " ".join(lines_of(write_drawn_pdf(path, drawn))) == f"{title} {left} {right}"


@pytest.mark.parametrize("key", [lambda cell: 0, lambda cell: cell[1]], ids=["by row", "by column"])
def test_a_table_is_read_row_by_row_with_its_names(path, key):
    assert lines_of(write_drawn_pdf(path, sorted(grid(TABLE), key=key))) == [
        "Item Stock Shelf",
        "Brass hinge 340 North (Item: Brass hinge; Stock: 340; Shelf: North)",
        "Steel bolt 95 South (Item: Steel bolt; Stock: 95; Shelf: South)",
        "Oak peg 12 East (Item: Oak peg; Stock: 12; Shelf: East)",
    ]


def test_a_wrapped_cell_stays_in_one_piece(path):
    row = [("Brass hinge for", 72, 584), ("garden gates", 72, 572), ("340", 222, 584)]
    row += [("North wall, behind", 372, 584), ("the ladder", 372, 572)]
    assert lines_of(write_drawn_pdf(path, grid(TABLE[:1]) + row))[1].startswith(
        "Brass hinge for garden gates 340 North wall, behind the ladder (Item: Brass hinge for"
    )


def test_a_header_names_the_rows_on_the_next_page(path):
    overleaf = grid([("Iron nail", "none", "West"), ("Tin tack", "few", "East")])
    assert lines_of(write_drawn_pdf(path, grid(TABLE), overleaf))[-2] == (
        "Iron nail none West (Item: Iron nail; Stock: none; Shelf: West)"
    )


def test_a_split_word_is_joined_and_a_compound_keeps_its_hyphen(path):
    lines = ["A read-only copy of the agree-", "ment stays here and is read-", "only for all."]
    drawn = [(line, 72, 600 - 12 * n) for n, line in enumerate(lines)]
    assert texts_of(write_drawn_pdf(path, drawn)) == [
        "A read-only copy of the agreement stays here and is read-only for all."
    ]


def test_a_running_header_is_kept_once_and_page_numbers_become_labels(path):
    pages = [
        [("Acme handbook", 72, 760), (body, 72, 600), (f"Page {number} of 90", 290, 30)]
        for number, body in enumerate(["Alpha.", "Beta.", "Gamma.", "Delta."], start=11)
    ]
    assert [(c.text, c.page_label) for c in chunks_of(write_drawn_pdf(path, *pages))] == [
        ("Acme handbook\nAlpha.", "11"),
        ("Beta.", "12"),
        ("Gamma.", "13"),
        ("Delta.", "14"),
    ]


def test_pages_that_differ_only_in_a_number_keep_their_text(path):
    pages = [[(f"Invoice {n} is due.", 72, 720), ("Pay by post.", 72, 690)] for n in range(1, 6)]
    assert texts_of(write_drawn_pdf(path, *pages))[3] == "Invoice 4 is due.\nPay by post."


def test_larger_and_bold_lines_are_headings(path):
    first, second = sentences(2)
    drawn = [("Lease of the Mill", 72, 700, 18, FONT), ("Term", 72, 660, 10, BOLD)]
    drawn += [*column(first, 72, 640), ("Rent", 72, 560, 10, BOLD), *column(second, 72, 540)]
    assert [(c.title, c.headings) for c in chunks_of(write_drawn_pdf(path, drawn))] == [
        ("Lease of the Mill", ("Lease of the Mill", "Term")),
        ("Lease of the Mill", ("Lease of the Mill", "Rent")),
    ]


@pytest.mark.parametrize(
    ("rotation", "corner"),
    [(0, (0.1, 0.24)), (90, (0.74, 0.1)), (180, (0.81, 0.74)), (270, (0.24, 0.81))],
)
def test_boxes_are_fractions_of_the_page_as_it_is_shown(path, rotation, corner):
    drawn = [("Hello, world.", 61.2, 594)]
    (chunk,) = chunks_of(write_drawn_pdf(path, drawn, rotation=rotation))
    assert chunk.text == "Hello, world."
    assert [box[:2] for box in chunk.boxes] == [pytest.approx(corner, abs=0.012)]


OPENING = "If a booking is cancelled less than a week before the event, the fee that is charged is"


@pytest.mark.parametrize("ending", ["85 pounds.", "paid to the clerk.", "Council's to set."])
def test_a_sentence_that_runs_over_a_page_stays_with_the_page_where_it_starts(path, ending):
    overleaf = [(ending, 72, 700), ("Keys are returned by noon on the next day.", 72, 688)]
    first, second = chunks_of(write_drawn_pdf(path, column(OPENING, 72, 124), overleaf))
    assert (first.page, first.text) == (1, f"{OPENING} {ending}")
    assert [box[1] > 0.8 for box in first.boxes] == [True, True]
    assert (second.page, second.text, len(second.boxes)) == (2, overleaf[1][0], 1)
    assert second.boxes[0][1] == pytest.approx(1 - 697 / 792, abs=0.004)


def test_a_page_that_only_ends_a_sentence_is_not_called_empty(path):
    write_drawn_pdf(path, column(OPENING, 72, 124), [("85 pounds.", 72, 700)])
    assert (texts_of(path), notices_of(path)) == ([f"{OPENING} 85 pounds."], [])


@pytest.mark.parametrize("top", [("5. Keys are returned.", 72, 700), ("Keys", 72, 700, 16, BOLD)])
def test_an_item_or_a_heading_overleaf_ends_no_sentence(path, top):
    write_drawn_pdf(path, column(OPENING, 72, 124), [top, ("By noon.", 72, 660)])
    assert texts_of(path)[0] == OPENING


@pytest.mark.parametrize("overleaf", [True, False], ids=["next page", "next column"])
def test_a_footnote_is_not_spliced_into_a_sentence(path, overleaf):
    before, after = " ".join(sentences(4, 1)), " ".join(sentences(4, 2))
    first = [*column(f"{before} {OPENING}", 72, 300), ("Members pay half.", 72, 90, 8, FONT)]
    second = column(f"paid to the clerk. {after}", 320, 300)
    lines = lines_of(write_drawn_pdf(path, *([first, second] if overleaf else [first + second])))
    assert f"{OPENING} paid to the clerk." in " ".join(lines)
    assert "Members pay half." in lines


@pytest.mark.parametrize("x", [40, 320])
def test_a_manuscripts_line_numbers_are_not_read_into_its_sentences(path, x):
    text = " ".join(sentences(4))
    lines = column(text, 72)
    numbers = [(str(n), x, y, 6, FONT) for n, (_, _, y) in enumerate(lines, start=41)]
    assert " ".join(lines_of(write_drawn_pdf(path, by_height(lines + numbers)))) == text
