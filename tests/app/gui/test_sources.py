import pytest
from PIL import Image
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QDialog

from citewell.app.gui.evidence import page_images
from citewell.app.gui.evidence.source_viewer import SourceViewer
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
    sheet = user.source().page.sheet
    (mark,), picture = sheet.marks(), sheet.grab().toImage()
    area = mark.toAlignedRect()
    inside = [
        picture.pixelColor(x, y)
        for x in range(area.left(), area.right())
        for y in range(area.top(), area.bottom())
    ]
    assert min(colour.red() for colour in inside) < 150
    assert max(colour.blue() for colour in inside) < 150
    assert user.source().page.viewport().rect().intersects(area.translated(sheet.pos()))


def test_other_pages_have_no_marks_and_a_locked_file_asks_for_its_password(user, folder):
    user.window.importing.add(
        [write_pdf(folder / "a.pdf", ["Cats purr.", "The gate is red."], "pw")], "pw"
    )
    user.settle()
    user.ask("What is the gate?")
    user.choose("View", "Source")
    viewer = user.source()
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
    view = user.source().text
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


@pytest.fixture
def wide(user, folder):
    user.window.resize(1400, 900)
    user.drop(write_pdf(folder / "a.pdf", ["Cats purr.", "The gate is red."]))
    user.settle()
    user.ask("What is the gate?")


def test_with_room_a_source_opens_beside_its_answer_and_without_in_a_dialog(user, wide):
    for _ in range(2):
        user.click("[1]  a.pdf, page 2")
    answer, source = user.window.ask_page.thread_view.last, user.source()
    assert (user.visible(QDialog), user.sees("2 of 2", source)) == ([], True)
    assert (
        answer.mapTo(user.window, answer.rect().topRight()).x()
        < source.mapTo(user.window, source.rect().topLeft()).x()
    )
    assert min(answer.width(), source.width()) > 450
    user.window.resize(800, 500)
    user.wait(lambda: not user.visible(SourceViewer))
    user.click("[1]  a.pdf, page 2")
    assert user.source().window() is user.dialog()


def test_a_source_beside_the_answer_takes_the_keyboard_and_gives_it_back(user, wide):
    prose = user.tab_to("Answer")
    user.press("Return", "Alt+Left")
    assert user.sees("1 of 2")
    user.press("Esc")
    assert (user.visible(SourceViewer), QApplication.focusWidget()) == ([], prose)


@pytest.mark.parametrize(
    "move_on",
    [
        lambda user: user.ask("Do cats purr?"),
        lambda user: user.choose("View", "History"),
        lambda user: user.session.erase([1]),
    ],
    ids=["question", "page", "erasing"],
)
def test_a_source_does_not_outstay_its_answer(user, wide, move_on):
    user.click("[1]  a.pdf, page 2")
    move_on(user)
    user.settle()
    assert user.visible(SourceViewer) == []
