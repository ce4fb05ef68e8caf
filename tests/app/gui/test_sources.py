import pytest
from PIL import Image
from PySide6.QtGui import QDesktopServices

from citewell.app.gui.evidence import page_images
from tests.fakes.files import write_drawn_pdf, write_pdf


def marked_text(view):
    blocks = (view.document().findBlockByNumber(n) for n in range(view.blockCount()))
    return [
        b.blockNumber()
        for b in blocks
        if any(r.format.background().style().value for r in b.textFormats())
    ]


@pytest.mark.parametrize("rotation", [0, 90])
def test_a_citation_opens_its_page_with_the_marks_on_the_ink(user, folder, rotation):
    user.drop(
        write_drawn_pdf(folder / "a.pdf", [("The gate is red.", 300, 200)], rotation=rotation)
    )
    user.settle()
    user.ask("What is the gate?")
    user.click("[1]  a.pdf, page 1")
    sheet = user.dialog().page.sheet
    (mark,), picture = sheet.marks(), sheet.grab().toImage()
    area = mark.toAlignedRect()
    inside = [
        picture.pixelColor(x, y)
        for x in range(area.left(), area.right())
        for y in range(area.top(), area.bottom())
    ]
    assert min(colour.red() for colour in inside) < 150
    assert max(colour.blue() for colour in inside) < 150
    assert user.dialog().page.viewport().rect().intersects(area.translated(sheet.pos()))


def test_other_pages_have_no_marks_and_a_locked_file_asks_for_its_password(user, folder):
    user.window.importing.add(
        [write_pdf(folder / "a.pdf", ["Cats purr.", "The gate is red."], "pw")], "pw"
    )
    user.settle()
    user.ask("What is the gate?")
    user.choose("View", "Source")
    viewer = user.dialog()
    assert (user.sees("needs its password"), "The gate is red." in viewer.text.toPlainText()) == (
        True,
        True,
    )
    user.click("Enter password…")
    user.reply("pw")
    assert (user.sees("2 of 2"), len(viewer.page.sheet.boxes)) == (True, 1)
    user.click("‹")
    assert (user.sees("1 of 2"), viewer.page.sheet.boxes) == (True, ())


def test_the_right_one_of_two_equal_sentences_is_marked(user):
    user.add(
        "a.md",
        "# North 🐈\n\n{0}\n\n# South\n\n{0}".format("The gate by the old mill is red."),
    )
    user.ask("The south gate?")
    user.click("[1]  a.md")
    view = user.dialog().text
    lines = view.toPlainText().split("\n")
    assert marked_text(view) == [lines.index("South"), lines.index("South") + 1]


def test_a_file_opens_in_its_own_app_until_it_has_moved(user, folder, monkeypatch):
    opened = []
    monkeypatch.setattr(
        QDesktopServices, "openUrl", lambda url: opened.append(url.toLocalFile()) or True
    )
    user.add("a #1.txt", "The gate is red.")
    user.ask("What is the gate?")
    user.click("[1]  a #1.txt")
    user.click("Open in its own app")
    assert opened == [(folder / "a #1.txt").as_posix()]
    user.click("Close")
    (folder / "a #1.txt").unlink()
    user.click("[1]  a #1.txt")
    assert user.sees("has been moved or deleted")


def test_a_photo_is_turned_as_it_was_read(qapp, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (41, 20), "red").save(tmp_path / "a.jpg", exif=exif)
    image = page_images.render(tmp_path / "a.jpg", "image", 1, "").image
    assert (image.width(), image.height(), image.pixelColor(9, 30).red() > 240) == (20, 41, True)
