import pytest
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName, PDFString
from reportlab.pdfgen.canvas import Canvas

from citewell.core.errors import UnreadableFileError
from tests.core.text.reading import chunks_of, lines_of, notices_of, texts_of
from tests.fakes.files import picture_of, write_drawn_pdf, write_pdf


def test_chunks_know_their_page_and_an_empty_page_is_reported(tmp_path):
    path = write_pdf(tmp_path / "a.pdf", ["One.", "", "Three."])
    assert [(c.page, c.text, c.ocr) for c in chunks_of(path)] == [
        (1, "One.", False),
        (3, "Three.", False),
    ]
    assert notices_of(path) == ["No text was found on page 2."]


@pytest.mark.parametrize(
    ("given", "fault"), [(None, "needs a password"), ("no", "password is wrong")]
)
def test_a_locked_pdf_opens_only_with_its_password(tmp_path, given, fault):
    path = write_pdf(tmp_path / "a.pdf", ["Secret."], password="open")
    with pytest.raises(UnreadableFileError, match=fault):
        chunks_of(path, password=given)
    assert texts_of(path, password="open") == ["Secret."]


def test_another_files_password_does_not_stop_one_that_needs_none(tmp_path):
    assert texts_of(write_pdf(tmp_path / "a.pdf", ["Open."], password=""), password="x") == [
        "Open."
    ]


def test_the_title_comes_from_the_metadata(tmp_path):
    path = write_drawn_pdf(tmp_path / "a.pdf", [("Text.", 72, 600)], title="Mill Lease")
    assert chunks_of(path)[0].title == "Mill Lease"


def test_a_declared_page_label_is_kept(tmp_path):
    canvas = Canvas(str(tmp_path / "a.pdf"))
    canvas.addPageLabel(0, "ROMAN_LOWER", start=4)
    canvas.drawString(72, 600, "Preface.")
    canvas.save()
    assert chunks_of(tmp_path / "a.pdf")[0].page_label == "iv"


def test_sideways_text_is_read_in_its_own_direction(tmp_path):
    canvas = Canvas(str(tmp_path / "a.pdf"))
    canvas.rotate(90)
    canvas.drawString(100, -214, "Second line.")
    canvas.drawString(100, -200, "First line.")
    canvas.save()
    assert texts_of(tmp_path / "a.pdf")[0].split() == ["First", "line.", "Second", "line."]


def test_what_was_typed_into_a_form_stands_beside_its_label(tmp_path):
    canvas = Canvas(str(tmp_path / "a.pdf"))
    canvas.drawString(72, 600, "Tenant:")
    canvas.acroForm.textfield(name="tenant", value="Ann Roe", x=130, y=595, height=18)
    canvas.save()
    assert texts_of(tmp_path / "a.pdf") == ["Tenant: Ann Roe"]


@pytest.fixture
def canvas(tmp_path):
    return Canvas(str(tmp_path / "a.pdf"))


@pytest.fixture
def read(canvas, tmp_path):
    def saved(reader=lines_of):
        canvas.save()
        return reader(tmp_path / "a.pdf")

    return saved


def annotate(canvas, kind, box, **texts):
    entries = {key: PDFString(text) for key, text in texts.items()}
    canvas._addAnnotation(
        PDFDictionary({"Subtype": PDFName(kind), "Rect": PDFArray(box), **entries})
    )


@pytest.mark.parametrize("x", [72, 150], ids=["box first", "words first"])
@pytest.mark.parametrize("kind", ["check box", "button", "printed"])
def test_each_choice_says_whether_it_is_ticked(canvas, read, kind, x):
    for y, label in ((600, "Basic"), (570, "Premium")):
        canvas.drawString(92, y, label)
        place, is_chosen = {"x": x, "y": y - 2, "size": 12}, label == "Premium"
        if kind == "check box":
            canvas.acroForm.checkbox(name=label, checked=is_chosen, **place)
        elif kind == "button":
            canvas.acroForm.radio(name="cover", value=label, selected=is_chosen, **place)
        else:
            canvas.rect(x, y - 2, 12, 12)
            canvas.lines([(x, y - 2, x + 12, y + 10)] * is_chosen)
    assert read() == ["Premium (not selected: Basic)"]


def test_typed_text_strikes_and_comments_that_were_added_to_a_page_count(canvas, read):
    canvas.drawString(72, 600, "Reading:")
    canvas.drawString(72, 500, "800 900 pounds")
    annotate(canvas, "FreeText", [130, 595, 300, 613], Contents="58213")
    annotate(canvas, "StrikeOut", [72, 497, 93, 510])
    annotate(canvas, "Text", [9, 9, 29, 29], Contents="Agreed by phone.", T="Ann")
    assert read() == ["Reading: 58213", "900 pounds", "Comment by Ann: Agreed by phone."]


def test_an_underline_or_a_grid_line_strikes_nothing(canvas, read):
    canvas.drawString(72, 600, "900 pounds")
    canvas.line(72, 598, 135, 598)
    canvas.line(20, 603, 500, 603)
    assert read() == ["900 pounds"]


def test_text_that_is_covered_unpainted_or_off_the_page_is_left_out(canvas, read):
    canvas.drawString(72, 600, "The rent is")
    canvas.drawString(135, 600, "800")
    canvas.setFillGray(1)
    canvas.rect(133, 596, 30, 15, stroke=0, fill=1)
    canvas.setFillGray(0)
    canvas.drawString(135, 600, "950")
    canvas.drawString(900, 600, "700")
    canvas.drawString(72, 400, "600", mode=3)
    assert read() == ["The rent is 950"]


def test_white_text_on_a_dark_ground_and_a_scans_own_layer_are_read(canvas, read):
    canvas.drawImage(ImageReader(picture_of()), 60, 380, 100, 60)
    canvas.rect(60, 590, 200, 30, fill=1)
    canvas.setFillGray(1)
    canvas.drawString(72, 600, "Prices")
    canvas.drawString(72, 400, "Scanned", mode=3)
    assert read() == ["Prices", "Scanned"]


def test_code_keeps_its_lines(canvas, read):
    code = ["make the whole of the project from nothing", "make the tests and then run all of them"]
    canvas.drawString(72, 630, "To build it:")
    canvas.setFont("Courier", 12)
    for number, line in enumerate(code):
        canvas.drawString(72, 600 - 14 * number, line)
    assert read() == ["To build it:", *code]
