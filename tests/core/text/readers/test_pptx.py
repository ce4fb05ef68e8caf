from zipfile import ZipFile

from pptx import Presentation

from tests.core.text.reading import chunks_of, lines_of, notices_of
from tests.fakes.files import write_zip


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
        (1, "Plan", ("Plan",), "Plan\n- Hire two.\nBy June.\nAsk about money."),
        (2, "Plan", (), "Role: Cook; Pay: 30"),
    ]


def rewritten(tmp_path, change):
    """A deck of one text box, with `change` applied to the XML of each part."""
    deck = Presentation()
    deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(0, 0, 9, 9).text = "Flow: 42."
    deck.save(tmp_path / "a.pptx")
    with ZipFile(tmp_path / "a.pptx") as old:
        parts = {name: change(old.read(name)) for name in old.namelist()}
    return write_zip(tmp_path / "b.pptx", parts)


def test_a_shape_that_is_written_twice_is_read_once(tmp_path):
    def wrapped(xml):
        if b"Flow" not in xml:
            return xml
        shape = xml[xml.index(b"<p:sp>") : xml.index(b"</p:spTree>")]
        twice = b"<AlternateContent><Choice>%b</Choice><Fallback>%b</Fallback></AlternateContent>"
        return xml.replace(shape, twice % (shape, shape))

    assert lines_of(rewritten(tmp_path, wrapped)) == ["Flow: 42."]


def test_strict_open_xml_is_read(tmp_path):
    def strict(xml):
        for kind in (b"presentationml", b"drawingml", b"officeDocument"):
            old = b"http://schemas.openxmlformats.org/%b/2006/" % kind
            xml = xml.replace(old, b"http://purl.oclc.org/ooxml/%b/" % kind)
        return xml

    assert lines_of(rewritten(tmp_path, strict)) == ["Flow: 42."]


def test_a_hidden_shape_is_left_out_and_reported(tmp_path):
    path = rewritten(tmp_path, lambda xml: xml.replace(b'name="TextBox', b'hidden="1" name="'))
    assert (chunks_of(path), notices_of(path)[-1]) == ([], "Left out: hidden text.")


def test_numbered_paragraphs_count_up(tmp_path):
    item = b'<a:p><a:pPr><a:buAutoNum type="alphaLcParenR"/></a:pPr><a:r><a:t>Go</a:t></a:r></a:p>'
    path = rewritten(tmp_path, lambda xml: xml.replace(b"</p:txBody>", item * 2 + b"</p:txBody>"))
    assert lines_of(path) == ["Flow: 42.", "a) Go", "b) Go"]
