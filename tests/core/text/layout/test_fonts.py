import pytest
from reportlab.pdfbase import pdfmetrics, ttfonts

from citewell.core.text.layout import fonts
from tests.core.text.reading import chunks_of, sentences
from tests.fakes.files import draw_paragraph

LINE = "The pavilion key costs 35 pounds and is kept at the bakery."
TERMS = {"Arson": "25Y", "Burglary": "40Y", "Forgery": "15Y", "Theft": "12Y"}
MAPS = {
    "shifted": lambda code: code - 29 if code > 32 else code,
    "rotated letters": lambda code: (code - 84) % 26 + 97 if 97 <= code <= 122 else code,
    "Chinese": lambda code: code + 0x4E00,
    "private": lambda code: code + 0xE000,
    "missing": lambda code: 0xFFFD,
}


@pytest.fixture
def mismapped(monkeypatch):
    """Makes a font whose map gives `to(code)` for each character."""

    def font(to):
        honest = ttfonts.makeToUnicodeCMap
        monkeypatch.setattr(
            ttfonts, "makeToUnicodeCMap", lambda name, codes: honest(name, [to(c) for c in codes])
        )
        pdfmetrics.registerFont(ttfonts.TTFont("Vera", "Vera.ttf"))
        return "Vera"

    return font


@pytest.mark.parametrize("kind", MAPS)
def test_a_page_in_a_font_with_a_wrong_map_is_read_by_ocr(page, mismapped, kind):
    draw_paragraph(page, LINE, 72, 700, font=mismapped(MAPS[kind]))
    assert [(chunk.text, chunk.ocr) for chunk in chunks_of(page.saved())] == [(LINE, True)]


@pytest.mark.parametrize("kind", MAPS)
def test_one_such_line_on_a_sound_page_is_read_by_itself(page, mismapped, kind):
    sound = " ".join(sentences(4))
    draw_paragraph(page, sound, 72, 700)
    draw_paragraph(page, LINE, 72, 500, font=mismapped(MAPS[kind]))
    read = [(chunk.text, chunk.ocr) for chunk in chunks_of(page.saved())]
    assert read == [(sound, False), (LINE, True)]


def test_short_figures_in_a_font_with_no_map_are_read_too(page, mismapped):
    font = mismapped(MAPS["shifted"])
    rows = [["Offence", "Kind", "Term"], *([name, "Felony", term] for name, term in TERMS.items())]
    page.table(rows, [("FONT", (2, 1), (2, -1), font)], colWidths=90)
    assert {row["Offence"]: row["Term"] for row in page.read_rows()} == TERMS


@pytest.mark.parametrize("code", [0xFFFD, 0, 0x1C, 0x0C, 0xE001])
def test_ligatures_that_map_to_nothing_are_filled_in(page, mismapped, code):
    font = mismapped(lambda each: code if each in (0xFB01, 0xFB02) else each)
    draw_paragraph(page, "Staff ﬁle it on the ﬁfth ﬂoor of the ﬂat.", 72, 700, font=font)
    assert page.read_lines() == ["Staff file it on the fifth floor of the flat."]
    assert page.read_notices() == []


def test_characters_that_ocr_cannot_supply_are_reported(page, mismapped, monkeypatch):
    monkeypatch.setattr(fonts, "line_reading", lambda _: ("", 0.0))
    font = mismapped(lambda code: 0xFFFD if code == 0xFB01 else code)
    draw_paragraph(page, "It is on the ﬁfth storey of the hotel.", 72, 700, font=font)
    assert page.read_notices() == ["Left out: characters that a font doesn't name."]


def test_odd_text_in_a_sound_font_is_kept_as_it_is_stored(page):
    codes = "XKCD-4471 QZW/PB7 JJG-88B WVX-0O0 KPM-1Il"
    page.drawString(72, 700, codes)
    assert [(chunk.text, chunk.ocr) for chunk in chunks_of(page.saved())] == [(codes, False)]


def test_ordinary_text_needs_no_ocr(page, monkeypatch):
    monkeypatch.delattr(fonts, "line_reading")
    page.drawString(72, 700, LINE)
    assert page.read_lines() == [LINE]
