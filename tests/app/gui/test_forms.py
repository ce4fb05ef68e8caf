"""Every form of answer, as it is drawn and pointed at."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCharFormat
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QTableView

from citewell.app.gui.evidence import typesetting
from citewell.app.gui.widgets.heat_map import HeatMap
from citewell.app.gui.widgets.prose import Prose
from citewell.core.records.answers import Step
from citewell.core.records.bodies import Calculated
from citewell.core.records.calculations import Calculation, UsedRow
from tests.fakes.files import write_pdf
from tests.fakes.scribe import Scribe, written

pytestmark = pytest.mark.usefixtures("no_child_parser")

SENTENCES = (
    ("It has a red gate.", (0.9, 0.1)),
    ("Slate tops it.", (0.02, 0.98)),
    ("Ann built it.", ()),
)


@pytest.fixture
def house(user, folder):
    user.drop(write_pdf(folder / "a.pdf", ["The gate is red.", "The roof is slate."]))
    user.settle()


def prose(user, name="Answer"):
    return [each for each in user.visible(Prose) if each.accessibleName() == name][-1]


def formats(view):
    blocks = map(view.document().findBlockByNumber, range(view.document().blockCount()))
    return [
        (b.text()[r.start : r.start + r.length], QTextCharFormat(r.format))
        for b in blocks
        for r in b.textFormats()
    ]


def centre_of(view, sentence):
    cursor = view.document().find(SENTENCES[sentence][0])
    cursor.setPosition((cursor.anchor() + cursor.position()) // 2)
    return view.cursorRect(cursor).center()


def shapes(answer):
    return [
        (line.shape, "".join(piece.text for piece in line.pieces).replace("\u00a0", " "))
        for line in typesetting.body(answer).lines
    ]


def test_pointing_at_a_sentence_lights_its_sources_and_a_click_opens_the_page(
    user, house, engine, monkeypatch
):
    Scribe(engine, monkeypatch, lambda answer: written(answer, *SENTENCES))
    user.ask("What is the gate?")
    assert user.sees("It has a red gate. [1][2] Slate tops it. [2] Ann built it. [unsupported]")
    assert user.sees("Careful, written by Scribe from several passages at once")
    view, seen = prose(user), []
    for sentence in range(3):
        QTest.mouseMove(view.viewport(), centre_of(view, sentence))
        seen.append([c.weight.text() for c in user.cards() if c.property("lit")])
    assert seen == [["This sentence 90%", "This sentence 10%"], ["This sentence 98%"], []]
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=centre_of(view, 1))
    user.wait(lambda: user.sees("2 of 2"))


def test_every_passage_that_written_prose_cites_is_listed(user, house, engine, monkeypatch):
    def rewrite(answer):
        first = answer.citations[0]
        cited = (replace(first, passage=replace(first.passage, id=n)) for n in range(1, 9))
        return written(replace(answer, citations=tuple(cited)), ("It is red.", (1 / 8,) * 8))

    Scribe(engine, monkeypatch, rewrite)
    user.ask("What is the gate?")
    assert user.sees("It is red. [1][2][3][4][5][6][7][8]")
    assert len(user.cards()) == 8


def test_unsupported_text_looks_different_and_opens_nothing(user, house, engine, monkeypatch):
    Scribe(engine, monkeypatch, lambda answer: written(answer, *SENTENCES))
    user.ask("What is the gate?")
    view = prose(user)
    looks = {
        text.strip(): (f.fontItalic(), f.foreground().color().name()) for text, f in formats(view)
    }
    assert (looks["Ann built it."][0], looks["Slate tops it."][0]) == (True, False)
    assert looks["Ann built it."][1] != looks["Slate tops it."][1]
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=centre_of(view, 2))
    assert "No passage supports" in user.window.statusBar().currentMessage()


def test_nothing_that_a_writer_produces_becomes_markup(user, house, engine, monkeypatch):
    text = '<a href="x">Go</a> ![a](b.png) <img src=c> **now** https://example.org'
    extra = {"notices": (text,), "steps": (Step(text, text, None),)}
    scribe = Scribe(engine, monkeypatch, lambda a: written(a, (text, (1.0, 0.0)), **extra))
    scribe.may_finish.clear()
    user.type_question("What is the gate?")
    user.wait(lambda: user.sees(text))
    drawn = formats(prose(user, "Draft"))
    scribe.may_finish.set()
    user.settle()
    for name in ("Answer", "Steps"):
        assert text in prose(user, name).toPlainText()
        drawn += formats(prose(user, name))
    assert not any(each.isAnchor() or each.isImageFormat() for _, each in drawn)
    assert {each.textFormat() for each in user.visible(QLabel)} == {Qt.TextFormat.PlainText}


def test_the_quick_answer_stays_while_text_streams_and_after_a_stop(
    user, house, engine, monkeypatch
):
    Scribe(engine, monkeypatch, lambda answer: written(answer, *SENTENCES)).may_finish.clear()
    user.type_question("What is the gate?")
    user.wait(lambda: user.sees("It has a red gate. Slate tops it. Ann built it."))
    user.wait(lambda: user.offers("Stop"))
    assert (user.sees("Quick answer"), user.sees("not yet checked")) == (True, True)
    assert (user.sees("The gate is red."), len(user.cards())) == (True, 1)
    user.click("Stop")
    assert (user.answer(), user.sees("Quick answer")) == (None, True)
    assert (user.sees("Unfinished draft"), user.sees("Slate tops")) == (True, True)


def test_the_heat_map_has_no_row_for_a_passage_that_was_not_read(user, house, engine, monkeypatch):
    def with_one_read(answer):
        first, *others = answer.citations
        return replace(answer, citations=(first, *(replace(each, read=False) for each in others)))

    Scribe(engine, monkeypatch, with_one_read)
    user.choose("Decoding", "RAG-Token")
    cited = user.ask("What is the gate?").citations
    (heat_map,) = user.visible(HeatMap)
    assert (len(cited) > 1, heat_map.rowCount()) == (True, 1)


def test_steps_and_notices_are_shown(user, house, engine, monkeypatch):
    steps = Step("Which gate?", "the red one", 1), Step("Who made it?", None, None)
    Scribe(engine, monkeypatch, lambda a: replace(a, steps=steps, notices=("The server stopped.",)))
    user.ask("What is the gate?")
    assert prose(user, "Steps").toPlainText().splitlines() == [
        "1.\tWhich gate?  the red one [1]",
        "2.\tWho made it?  Not found",
    ]
    assert user.sees("The server stopped.")


def test_a_calculations_rows_open_in_the_source_and_export(
    user, house, engine, monkeypatch, folder
):
    rows = UsedRow(1, ("gate", "3"), (1,)), UsedRow(2, ("=roof", "4"), (1,))
    working = Calculation("The sum of cost", "SUM(cost)", 2, "", ("part", "cost"), rows)
    figure = {"text": "7", "body": Calculated(working)}
    Scribe(engine, monkeypatch, lambda answer: replace(answer, **figure))
    user.ask("What is the gate?")
    assert all(map(user.sees, ("The sum of cost", "SUM(cost)", "2 rows went into it")))
    (table,) = user.visible(QTableView)
    place = table.visualRect(table.model().index(1, 0)).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=place)
    user.wait(lambda: user.sees("2 of 2"))
    user.click("Close")
    user.click("Export rows…")
    user.pick_file(folder / "rows.csv")
    lines = (folder / "rows.csv").read_text("utf-8-sig").splitlines()
    assert ("gate,3" in lines[1], "'=roof,4" in lines[2]) == (True, True)


def test_a_marked_last_column_is_brought_into_sight_with_its_whole_name(
    user, house, engine, monkeypatch
):
    titles = "part", "maker", "year", "cost of fitting it, in pounds"
    working = Calculation("Sum", "SUM", 1, "", titles, (UsedRow(1, ("gate", "a", "b", "3"), (3,)),))
    figure = {"text": "3", "body": Calculated(working)}
    Scribe(engine, monkeypatch, lambda answer: replace(answer, **figure))
    user.ask("What is the gate?")
    header = user.visible(QTableView)[0].horizontalHeader()
    assert header.visualIndex(3) == 2
    assert header.sectionSize(3) >= header.fontMetrics().horizontalAdvance(titles[3])


def test_one_documents_passages_are_told_apart_while_shut(user):
    user.add("a.md", "# Flat\n\n## Front\n\nThe gate is red.\n\n## Back\n\nThe gate is green.")
    user.ask("What is the gate?")
    assert (user.sees("Front"), user.sees("Back")) == (True, True)


def test_code_and_lists_keep_their_shape(shelf):
    shelf.put(
        "a.md", "# Backups\n\nBackups need this:\n\n```\n$ dump -f db\n```\n\n1. Wait.\n2. Check."
    )
    assert shapes(shelf.ask("backups", task="auto")) == [
        ("text", "Backups need this:"),
        ("code", "$ dump -f db"),
        ("item", "1.\tWait."),
        ("item", "2.\tCheck. [1]"),
    ]


def test_documents_are_listed_each_with_its_sentence(shelf):
    shelf.put("a.txt", "Cats purr. The gate is red.")
    answer = shelf.ask("Which documents mention the gate?", task="auto")
    assert shapes(answer) == [("text", "a.txt [1]"), ("close", "The gate is red.")]


@pytest.mark.parametrize(
    ("line", "is_code"),
    [
        ("$ ls -l", True),
        ("select count(*) from users;", True),
        ("tmux kill-server", True),
        ("New Year's Day", False),
        ("Use pg_dump for this:", False),
        ("and then the tenant must give two months' notice in writing to", False),
    ],
)
def test_code_is_told_from_prose(line, is_code):
    assert typesetting.is_code(line) is is_code


def test_not_found_says_what_was_searched_and_shows_the_closest_passage(user, house):
    user.choose("Task", "Short Answer")
    user.ask("Who won the slate cup?")
    assert user.sees("Not sure")
    assert user.sees("only the closest passage")
    assert user.sees("Searched your document for “Who won the slate cup?”")
    assert user.sees("No document that was searched has the word “won” or “cup”.")
    assert prose(user, "From the closest passage").toPlainText() == "“The roof is slate.” [1]"


def test_a_best_guess_is_marked_and_changes_no_later_question(user, house):
    user.ask("Who won?")
    user.click("Show best guess")
    assert (user.answer().found, user.sees("A guess")) == (True, True)
    assert not user.ask("Who lost?").found


def test_all_documents_are_offered_only_if_they_have_the_answer(user, house):
    user.add("b.txt", "The fee is sixty.")
    user.window.asking.prefer(documents=(2,))
    user.ask("What is the cellar?")
    assert not user.offers("Search all documents")
    user.ask("What is the gate?")
    user.click("Search all documents")
    assert (user.answer().text, user.window.asking.request.documents) == ("red", (2,))
