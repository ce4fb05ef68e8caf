import pytest
from PIL import ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader

from tests.core.text.reading import lines_of, notices_of
from tests.fakes.files import picture_of

LINE = "The deposit is 260 185 pounds."


def marked(words, height=21, rise=0, colour="black"):
    """A picture of the line, with a stroke along some of its words at a height from their top."""
    picture, font = picture_of(LINE).crop((0, 0, 700, 200)), ImageFont.load_default(34)
    left = 60 + font.getlength(LINE[: LINE.index(words)])
    ends = left - 2, 80 + height + rise, left + font.getlength(words) + 2, 80 + height - rise
    ImageDraw.Draw(picture).line(ends, colour, 3)
    return picture


@pytest.mark.parametrize(("rise", "colour"), [(0, "black"), (4, "red"), (-3, "blue")])
def test_a_figure_that_is_struck_out_in_a_scan_is_left_out(tmp_path, rise, colour):
    marked("260", rise=rise, colour=colour).save(tmp_path / "a.png")
    assert lines_of(tmp_path / "a.png") == ["The deposit is 185 pounds."]
    assert notices_of(tmp_path / "a.png") == ["Left out: struck-out text."]


def test_a_line_that_is_all_struck_out_leaves_nothing(tmp_path):
    marked(LINE).save(tmp_path / "a.png")
    assert lines_of(tmp_path / "a.png") == [""]


@pytest.mark.parametrize("height", [34, 37])
def test_an_underline_strikes_nothing(tmp_path, height):
    marked("deposit is 260", height).save(tmp_path / "a.png")
    assert lines_of(tmp_path / "a.png") == [LINE]


def test_a_strike_counts_in_a_scan_that_has_its_own_text_layer(page):
    page.drawImage(ImageReader(marked("260")), 0, 500, 350, 100)
    font = ImageFont.load_default(34)
    page.setFontSize(17)
    for word in LINE.split():
        page.drawString(30 + font.getlength(LINE[: LINE.rindex(word)]) / 2, 543.5, word, mode=3)
    assert page.read_lines() == ["The deposit is 185 pounds."]
