import io
from collections import OrderedDict
from pathlib import Path

import pytest
from PIL import Image

from citewell.core.records.documents import Notice
from citewell.core.text import picture_text
from citewell.core.text.layout import ocr
from citewell.core.text.parts import Block, Omissions, Source
from citewell.core.text.picture_text import PictureReader
from tests.fakes.files import picture_of

LINE = "Toner is reordered every 9 weeks."


@pytest.fixture(autouse=True)
def nothing_remembered(monkeypatch):
    monkeypatch.setattr(picture_text, "_sheets_by_digest", OrderedDict())


@pytest.fixture
def omissions():
    return Omissions()


@pytest.fixture
def reader(omissions):
    return PictureReader(Source(Path("a.docx")), omissions)


def saved(image, kind="PNG"):
    stream = io.BytesIO()
    image.save(stream, kind)
    return stream.getvalue()


def screenshot(*lines):
    return saved(picture_of(*lines).crop((0, 50, 900, 110 + 46 * len(lines))))


def texts(parts):
    return [part.text for part in parts if isinstance(part, Block)]


def test_a_picture_is_read_once_and_labelled(reader, omissions):
    (block,) = (part for part in reader.parts(screenshot(LINE)) if isinstance(part, Block))
    assert (block.text, block.ocr, block.lines) == (LINE, True, ())
    assert list(reader.parts(screenshot(LINE))) == []
    assert not omissions


def test_a_picture_that_another_document_had_needs_no_ocr(reader, monkeypatch):
    list(reader.parts(screenshot(LINE)))
    monkeypatch.delattr(ocr, "ocr_lines")
    other = PictureReader(Source(Path("b.eml")), Omissions())
    assert texts(other.parts(screenshot(LINE))) == [LINE]


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        (screenshot(LINE), (100, 12)),
        (saved(picture_of(LINE).resize((200, 160))), None),
        (saved(picture_of(LINE).resize((900, 8))), None),
        (saved(Image.new("1", (8_000, 7_000))), None),
        (screenshot(LINE)[:900], None),
        (b"<svg/>", None),
    ],
    ids=["shown small", "icon", "border", "too large", "damaged", "unknown"],
)
def test_a_logo_or_a_bad_picture_is_left_out_unread(reader, omissions, monkeypatch, content, shown):
    monkeypatch.delattr(ocr, "ocr_lines")
    assert (texts(reader.parts(content, shown)), omissions) == ([], {"pictures"})


def test_a_large_logo_is_left_out_but_a_short_figure_is_not(reader, omissions):
    assert (texts(reader.parts(screenshot("Acme Limited"))), omissions) == ([], {"pictures"})
    assert texts(reader.parts(screenshot("Total 450"))) == ["Total 450"]


@pytest.mark.parametrize("limit", ["MOST_PICTURES", "MOST_LABELS"])
def test_pictures_past_a_limit_get_one_notice(reader, monkeypatch, limit):
    monkeypatch.setattr(picture_text, limit, 1)
    parts = [part for n in (1, 2, 3) for part in reader.parts(screenshot(f"Total {n}50"))]
    (notice,) = (part for part in parts if isinstance(part, Notice))
    assert texts(parts) == ["Total 150"]
    assert "save it as an image" in notice.message
