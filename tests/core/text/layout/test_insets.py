import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from citewell.core.text.layout import ocr
from tests.core.text.reading import chunks_of, sentences
from tests.fakes.files import draw_paragraph, picture_of

ABOVE, BELOW = " ".join(sentences(4, 1)), " ".join(sentences(4, 2))
LINE = "The excess on the policy is now 350 pounds."
LETTER = picture_of(LINE).crop((0, 0, 900, 200))


@pytest.fixture
def minutes(page):
    draw_paragraph(page, ABOVE, 72, 750)
    draw_paragraph(page, BELOW, 72, 200)
    return page


@pytest.mark.parametrize("stored", ["whole", "in strips", "upside down"])
def test_a_scanned_insert_is_read_in_its_place_and_labelled(minutes, stored):
    if stored == "in strips":
        for top in range(0, 200, 10):
            strip = ImageReader(LETTER.crop((0, top, 900, top + 10)))
            minutes.drawImage(strip, 72, 595 - top / 2, 450, 5)
    else:
        minutes.drawImage(ImageReader(LETTER.rotate(180 * (stored != "whole"))), 72, 500, 450, 100)
    chunks = chunks_of(minutes.saved())
    assert [(c.text, c.ocr) for c in chunks] == [(ABOVE, False), (LINE, True), (BELOW, False)]
    assert chunks[1].boxes[0][1] == pytest.approx(1 - 558 / 842, abs=0.01)
    assert minutes.read_notices() == []


def test_a_picture_on_every_page_is_read_once(page):
    for text in (ABOVE, BELOW):
        draw_paragraph(page, text, 72, 750)
        page.drawImage(ImageReader(LETTER), 72, 500, 450, 100)
        page.showPage()
    assert page.read_lines() == [ABOVE, LINE, BELOW]


def test_a_picture_with_a_shadow_is_read_once(minutes):
    minutes.drawImage(ImageReader(LETTER.point(lambda _: 200)), 76, 496, 450, 100)
    minutes.drawImage(ImageReader(LETTER), 72, 500, 450, 100)
    assert " ".join(minutes.read_lines()) == f"{ABOVE} {LINE} {BELOW}"


def test_an_insert_on_a_background_is_read(minutes):
    minutes.drawImage(ImageReader(LETTER), 72, 500, 450, 100)
    minutes.drawImage(ImageReader(Image.new("RGBA", (600, 800))), 0, 0, 595, 842, mask="auto")
    assert " ".join(minutes.read_lines()) == f"{ABOVE} {LINE} {BELOW}"


def test_words_that_are_printed_over_a_picture_are_not_read_twice(minutes):
    minutes.drawImage(ImageReader(LETTER), 72, 500, 450, 100)
    minutes.drawString(100, 510, "Received on Monday")
    text = " ".join(minutes.read_lines())
    assert (text.count("Received"), text.count(LINE)) == (1, 1)


@pytest.mark.parametrize("box", [(72, 500, 90, 20), (0, 0, 595, 842)], ids=["logo", "background"])
def test_a_logo_or_a_background_needs_no_ocr(page, monkeypatch, box):
    monkeypatch.delattr(ocr, "ocr_lines")
    page.drawImage(ImageReader(LETTER), *box)
    draw_paragraph(page, f"{ABOVE} {BELOW}", 72, 750)
    assert page.read_notices() == ["Left out: pictures."]
