from pptx import Presentation

from tests.core.text.reading import chunks_of


def test_each_slide_is_a_page_with_its_groups_tables_and_notes(tmp_path):
    deck = Presentation()
    first = deck.slides.add_slide(deck.slide_layouts[1])
    first.shapes.title.text = "Plan"
    first.placeholders[1].text = "Hire two."
    first.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "By June."
    first.notes_slide.notes_text_frame.text = "Ask about money."
    table = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_table(2, 2, 0, 0, 9, 9).table
    for index, text in enumerate(["Role", "Pay", "Cook", "30"]):
        table.cell(*divmod(index, 2)).text = text
    deck.save(tmp_path / "a.pptx")
    assert [(c.page, c.title, c.headings, c.text) for c in chunks_of(tmp_path / "a.pptx")] == [
        (1, "Plan", ("Plan",), "Plan\nHire two.\nBy June.\nAsk about money."),
        (2, "Plan", (), "Role: Cook; Pay: 30"),
    ]
