import pytest

from tests.core.text.reading import lines_of, sentences
from tests.fakes.drawings import Drawing
from tests.fakes.files import draw_paragraph

TEXT = " ".join(sentences(8))


def stamp(page, text, x, y, angle, size):
    page.saveState()
    page.translate(x, y)
    page.rotate(angle)
    page.setFillGray(0.7)
    page.setFontSize(size)
    page.drawString(0, 0, text)
    page.restoreState()


@pytest.mark.parametrize("angle", [15, 30, 45, -35, 60])
def test_a_tiled_watermark_is_given_once_after_the_text(page, angle):
    for x in range(40, 600, 170):
        for y in range(20, 840, 90):
            stamp(page, "Sample copy only", x, y, angle, 14)
    draw_paragraph(page, TEXT, 72, 700)
    assert " ".join(page.read_lines()) == f"{TEXT} Sample copy only"


@pytest.mark.parametrize("angle", [0, 40])
def test_a_large_stamp_on_every_page_is_given_once(page, angle):
    for _ in range(3):
        draw_paragraph(page, TEXT, 72, 500)
        stamp(page, "NOT FINAL", 120, 450, angle, 60)
        page.showPage()
    assert " ".join(page.read_lines()) == f"{TEXT} NOT FINAL {TEXT} {TEXT}"


def test_a_title_with_a_line_close_under_it_is_no_watermark(page):
    stamp(page, "Annual report", 72, 700, 0, 40)
    draw_paragraph(page, TEXT, 72, 688)
    assert page.read_lines()[0] == "Annual report"


def test_a_slanted_stamp_on_a_scan_stays_out_of_its_sentences(tmp_path):
    page, text = Drawing(tmp_path / "a.pdf", pagesize=(420, 200)), " ".join(sentences(3))
    draw_paragraph(page, text, 20, 150, width=250)
    stamp(page, "Received", 310, 110, 25, 16)
    assert " ".join(lines_of(page.scanned())) == f"{text} Received"
