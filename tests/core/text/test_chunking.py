from citewell.core.records.documents import Notice
from citewell.core.text import boundaries
from citewell.core.text.chunking import chunks
from citewell.core.text.parts import Block, LineBox, Page, Title, heading
from tests.core.text.reading import sentences

TERM, RENT = "It runs for one year from May.", "It is due on the first of the month."


def cut(*parts):
    return list(chunks(parts))


def test_a_chunk_opens_with_its_heading_and_knows_those_above():
    found = cut(
        *(heading("Lease", 1), heading("Term", 2), Block(TERM)),
        *(heading("Rent", 2), Block(RENT), heading("Annex", 1), Block(TERM)),
    )
    assert [(chunk.text, chunk.headings) for chunk in found] == [
        (f"Lease\nTerm\n{TERM}", ("Lease", "Term")),
        (f"Rent\n{RENT}", ("Lease", "Rent")),
        (f"Annex\n{TERM}", ("Annex",)),
    ]


def test_a_declared_title_beats_the_first_heading():
    assert cut(Title("Lease"), heading("Draft", 1))[0].title == "Lease"


def test_a_heading_just_below_a_date_titles_every_chunk():
    found = cut(Block("Signed at the mill on 1 May 2026"), heading("Lease", 1), Block(TERM))
    assert [chunk.title for chunk in found] == ["Lease", "Lease"]


def test_a_numbered_or_late_heading_is_no_title():
    assert cut(heading("1. Term", 1), Block("Text."))[0].title == ""
    assert {chunk.title for chunk in cut(*[Block("Text.")] * 5, heading("Rent", 1))} == {""}


def test_a_page_ends_a_chunk_and_restarts_the_offsets():
    found = cut(Page(1, "iv"), heading("Term", 1), Block("One."), Page(2, ocr=True), Block("Two."))
    assert [(c.page, c.page_label, c.start, c.end, c.ocr, c.headings) for c in found] == [
        (1, "iv", 0, 9, False, ("Term",)),
        (2, None, 0, 4, True, ("Term",)),
    ]


def test_a_long_section_is_cut_as_if_it_had_been_held_whole():
    paragraphs = sentences(3000)
    text = "\n".join(paragraphs)
    found = cut(*map(Block, paragraphs))
    assert [(c.start, c.end) for c in found] == boundaries.spans(text, boundaries.PROSE)
    assert all(text[chunk.start : chunk.end] == chunk.text for chunk in found)


def test_chunks_come_before_the_document_has_ended():
    blocks = map(Block, sentences(3000))
    next(chunks(blocks))
    assert len(list(blocks)) > 1000


def test_a_chunk_has_the_boxes_of_its_own_lines():
    lines = sentences(30)
    found = cut(*(Block(t, lines=(LineBox(0, len(t), (0, n, 1, n)),)) for n, t in enumerate(lines)))
    assert len(found) > 2
    for chunk in found:
        assert [lines[box[1]] for box in chunk.boxes] == chunk.text.split("\n")


def test_pages_without_text_are_listed_in_one_notice():
    found = cut(Page(1), Page(2), Block("Text."), Page(3), Page(4), Page(5))
    assert found[-1] == Notice("No text was found on pages 1, 3-5.")


def test_nuls_and_lone_surrogates_are_dropped():
    assert cut(Block("a\x00b\ud800c"))[0].text == "abc"


def test_code_is_never_cut_nor_parted_from_the_words_that_lead_to_it():
    code = "\n".join(f"run --step {n}. Then wait" for n in range(12))
    for seed in range(30):
        blocks = [*map(Block, sentences(5, seed)), Block("Type this"), Block(code, "code")]
        found = cut(*blocks, *map(Block, sentences(5, seed + 1)))
        assert any(f"Type this\n{code}" in chunk.text for chunk in found)


def test_long_code_is_cut_only_between_its_lines():
    lines = [f"say('{sentence} {sentence}')" for sentence in sentences(60)]
    found = cut(Block("\n".join(lines), "code"))
    assert len(found) > 5
    assert [line for chunk in found for line in chunk.text.split("\n")] == lines


def test_an_item_is_never_parted_from_its_number():
    for seed in range(30):
        items = (" ".join(sentences(5, 9 * seed + n)) for n in range(6))
        found = cut(*(Block(f"{n}. {item}") for n, item in enumerate(items, start=1)))
        assert not any(chunk.text[-2].isdigit() for chunk in found)


def test_any_bullet_becomes_a_dash_but_a_minus_stays():
    assert cut(Block("• keys\n▪ 2 fobs\n– card\n– 5 degrees"))[0].text == (
        "- keys\n- 2 fobs\n- card\n– 5 degrees"
    )


def test_only_the_passage_that_came_from_a_picture_is_labelled_as_ocr():
    typed, seen = Block("The gate is painted red every spring."), "The roof is slate, laid in 1931."
    assert [chunk.ocr for chunk in chunks([typed, Block(seen, ocr=True), typed])] == [
        *(False, True, False)
    ]
