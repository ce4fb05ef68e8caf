import io
import struct
from base64 import b64encode
from email.message import EmailMessage

import docx
import pytest
from msgforge import Message
from pptx import Presentation
from xlsxwriter import Workbook

from tests.core.text.reading import chunks_of, lines_of, notices_of
from tests.fakes.compound_files import record, setting, write_doc, write_ppt
from tests.fakes.files import picture_of, write, write_zip

LINES = ["Toner is reordered every 9 weeks.", "The old code was 4471 until May."]
SAVED = io.BytesIO()
picture_of(LINES[0], *[""] * 9, LINES[1]).save(SAVED, "PNG")
PNG = SAVED.getvalue()


def word(path, width=None):
    document = docx.Document()
    for _ in range(2):
        cell = document.add_table(1, 2).cell(0, 1)
        cell.paragraphs[0].add_run().add_picture(io.BytesIO(PNG), width)
    document.save(path)


def slide(path, crop=0):
    deck = Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    shapes.add_picture(io.BytesIO(PNG), 0, 0).crop_bottom = crop
    deck.save(path)


def workbook(path):
    with Workbook(path) as book:
        book.add_worksheet().insert_image("A1", "a.png", {"image_data": io.BytesIO(PNG)})


def mail(path):
    message = EmailMessage()
    message.set_content('<img src="cid:one">', subtype="html")
    message.add_related(PNG, "image", "png", cid="<one>")
    write(path, bytes(message))


def outlook(path):
    message = Message("", html_body='<img src="cid:one">')
    message.attach_bytes("a.png", PNG, mime_type="image/png", content_id="one").save(path)


def book(path):
    package = '<p><item id="c" href="t/c.html" media-type="html"/><itemref idref="c"/></p>'
    members = {"META-INF/container.xml": '<c><rootfile full-path="p.opf"/></c>', "p.opf": package}
    write_zip(path, members | {"t/c.html": '<img src="../a.png">', "a.png": PNG})


BITMAP = record(0xF01E, bytes(17), PNG, instance=0x6E0)
SHAPE = record(0xF004, [record(0xF00B, setting(0x4104, 1, "I"), instance=1)])


def old_word(path):
    held = SHAPE + record(0xF007, bytes(36), BITMAP)
    data = struct.pack("<I24x4H32x", 68 + len(held), 9000, 7400, 1000, 1000) + held
    write_doc(path, [("\x01", setting(0x6A03, 0, "I")), "\r"], data=data)


DATA = f"data:image/png;base64,{b64encode(PNG).decode()}"
FRAME = '<a><body><p><frame width="12cm" height="9cm"><image href="a.png"/></frame></p></body></a>'
WRITERS = {
    ".docx": word,
    ".doc": old_word,
    ".pptx": slide,
    ".ppt": lambda path: write_ppt(path, [[SHAPE]], [record(0xF007, bytes(36))], pictures=BITMAP),
    ".xlsx": workbook,
    ".eml": mail,
    ".msg": outlook,
    ".epub": book,
    ".html": lambda path: write(path, f'<img src="{DATA}">'),
    ".md": lambda path: write(path, f"![]({DATA})"),
    ".odt": lambda path: write_zip(path, {"content.xml": FRAME, "a.png": PNG}),
    ".rtf": lambda path: write(path, rf"{{\rtf1{{\*\shppict{{\pict\pngblip {PNG.hex()}}}}}}}"),
}


@pytest.mark.parametrize("suffix", WRITERS)
def test_the_text_of_a_picture_is_read_once_and_labelled_as_ocr(tmp_path, suffix):
    WRITERS[suffix](path := tmp_path / f"a{suffix}")
    assert [line for line in lines_of(path) if not line.startswith("Date")] == LINES
    assert chunks_of(path)[-1].ocr
    assert notices_of(path) == []


def test_what_was_cropped_away_is_not_read(tmp_path):
    slide(tmp_path / "a.pptx", crop=0.5)
    assert lines_of(tmp_path / "a.pptx") == LINES[:1]


def test_a_picture_that_is_shown_as_small_as_a_logo_is_only_reported(tmp_path):
    word(tmp_path / "a.docx", docx.shared.Inches(1))
    assert lines_of(tmp_path / "a.docx") == [""]
    assert notices_of(tmp_path / "a.docx")[-1] == "Left out: pictures."
