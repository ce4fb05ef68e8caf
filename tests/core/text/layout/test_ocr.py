import socket

import pytest
from PIL import Image, ImageOps

from citewell.core.text.layout import ocr
from citewell.core.text.parser import Parser
from tests.core.text.reading import chunks_of, notices_of
from tests.fakes.files import picture_of, write_scan

LINES = ("The lease of the old mill ends in", "March, and the rent is due monthly.")
TEXT = " ".join(LINES)


@pytest.fixture(autouse=True)
def offline_and_small(monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("used the network"))
    monkeypatch.setattr(ocr, "LONGEST_SIDE", 900)


def test_a_stamped_scan_is_read_and_labelled(tmp_path):
    path = write_scan(tmp_path / "a.pdf", [picture_of(*LINES)], stamp="Received 4 May")
    (chunk,) = chunks_of(path)
    assert (chunk.text, chunk.ocr, chunk.page) == (f"{TEXT}\nReceived 4 May", True, 1)
    assert len(chunk.boxes) == 3
    assert chunk.boxes[0][:2] == pytest.approx((0.06, 0.11), abs=0.02)


@pytest.mark.parametrize(("angle", "corner"), [(180, (1, 1)), (90, (0, 1)), (3, (0, 0))])
def test_a_turned_or_skewed_photo_is_read_upright(tmp_path, angle, corner):
    picture_of(*LINES).rotate(angle, expand=True, fillcolor="white").save(tmp_path / "a.png")
    (chunk,) = chunks_of(tmp_path / "a.png")
    left, top, right, bottom = chunk.boxes[0]
    assert chunk.text == TEXT
    assert (round((left + right) / 2), round((top + bottom) / 2)) == corner


def test_two_columns_with_a_narrow_gutter_are_read_apart(tmp_path):
    left = [
        "the mill stands by the",
        "river and grinds corn",
        "for all of the farms in",
        "the valley below it.",
    ]
    right = [
        "its wheel was built of",
        "oak and still turns on",
        "every day when water",
        "is high in the spring.",
    ]
    page = picture_of(*left)
    gutter = ImageOps.invert(page).getbbox()[2] + 32
    page.paste(picture_of(*right).crop((60, 0, 500, 740)), (gutter, 0))
    page.save(tmp_path / "a.png")
    assert chunks_of(tmp_path / "a.png")[0].text.split() == " ".join(left + right).split()


def test_a_scan_resumes_from_its_checkpoint(tmp_path, monkeypatch):
    path = tmp_path / "a.tiff"
    picture_of("First sheet").save(path, save_all=True, append_images=[picture_of("Second sheet")])
    kept = tmp_path / "not" / "yet"
    first = chunks_of(path, checkpoint=kept)
    assert [(chunk.page, chunk.text) for chunk in first] == [
        (1, "First sheet"),
        (2, "Second sheet"),
    ]
    monkeypatch.delattr(ocr, "ocr_lines")
    assert chunks_of(path, checkpoint=kept) == first


def test_a_blank_scan_adds_nothing(tmp_path):
    path = write_scan(tmp_path / "a.pdf", [Image.new("RGB", (90, 74), "white")])
    assert chunks_of(path, checkpoint=tmp_path / "kept") == []
    assert len(notices_of(path)) == 1
    assert not (tmp_path / "kept").exists()


def test_ocr_starts_no_telemetry(tmp_path, monkeypatch):
    """When it is on, ONNX Runtime puts a device id and a queue of events in the user's folder."""
    home = tmp_path / "home"
    home.mkdir()
    for name in ("HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(home))
    for name in ("ORT_DISABLE_TELEMETRY", "CI"):
        monkeypatch.delenv(name, raising=False)
    picture_of(*LINES).save(tmp_path / "a.png")
    with Parser() as parser:
        assert [chunk.text for chunk in parser.parse(tmp_path / "a.png")] == [TEXT]
    assert list(home.iterdir()) == []
