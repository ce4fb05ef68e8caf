import pytest
from reportlab.pdfgen.canvas import Canvas

from citewell.core.errors import UnreadableFileError
from tests.core.text.reading import chunks_of, notices_of, texts_of
from tests.fakes.files import write_drawn_pdf, write_pdf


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
