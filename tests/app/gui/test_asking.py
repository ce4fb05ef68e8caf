import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette, QTextDocument
from PySide6.QtWidgets import QLabel, QProgressBar

from citewell.app.gui.evidence.passage_card import PassageCard
from citewell.app.gui.widgets.heat_map import HeatMap
from citewell.core.progress import SILENT
from citewell.core.records.questions import Decoding
from citewell.core.system import settings
from tests.fakes.files import write_pdf


@pytest.fixture
def lease(user):
    pages = ["The rent is 940 pounds.", "The gate is dark red."]
    user.drop(write_pdf(user.folder / "lease.pdf", pages))
    user.settle()


def test_a_dropped_pdf_answers_with_its_page_highlight_and_weights(user, lease):
    answer = user.ask("What colour is the gate?")
    card = user.unfold()
    assert (answer.text, user.documents()) == ("dark red", ["lease.pdf"])
    assert card.source.text() == "[1]  lease.pdf, page 2"
    assert ">dark red</span>" in card.body.text()
    first = answer.citations[0]
    assert user.sees(f"Relied on {first.posterior:.0%}", card)
    assert user.sees(f"Match {first.prior:.0%}", card)
    assert card.findChild(QProgressBar).value() == round(1000 * first.posterior)


def test_the_papers_terms_and_k_are_in_the_tooltips_and_the_details(user, lease):
    user.ask("What colour is the gate?")
    assert "posterior" in user.cards()[0].weight.toolTip()
    assert user.sees("Quick, read a passage at a time (RAG-Sequence)")
    assert (user.sees("k = 5"), user.sees("osterior"), len(user.cards())) == (False, False, 1)
    user.click("Details")
    assert (user.sees("k = 5"), user.sees("osterior"), len(user.cards())) == (True, True, 2)


def test_switching_the_decoding_answers_again_and_rag_token_has_a_heat_map(user, lease):
    user.ask("What is the gate?")
    assert user.visible(HeatMap) == []
    user.choose("Decoding", "RAG-Token")
    (heat_map,) = user.visible(HeatMap)
    assert user.answer().decoding is Decoding.TOKEN
    assert [heat_map.horizontalHeaderItem(i).text() for i in range(2)] == ["dark", "red"]
    user.choose("Decoding", "Passages", "1")
    assert len(user.answer().citations) == 1


def test_compare_shows_the_three_decodings_and_the_candidates(user, lease):
    user.ask("What is the gate?")
    user.choose("Decoding", "Compare")
    dialog = user.dialog()
    assert all(user.sees(decoding.value, dialog) for decoding in Decoding)
    assert dialog.table.verticalHeaderItem(0).text() == "dark red"
    assert (dialog.table.columnCount(), dialog.table.item(0, 3).text()) == (3 + 2, "94%")


def test_passages_appear_before_the_answer_and_escape_cancels(user, lease, engine, qtbot):
    generator = engine.loader.generator(None, SILENT)
    generator.may_read.clear()
    user.type_question("What is the gate?")
    user.wait(lambda: user.visible(PassageCard))
    user.window.activateWindow()
    qtbot.waitUntil(user.window.isActiveWindow)
    qtbot.keyClick(user.window.ask_page.question, Qt.Key.Key_Escape)
    assert user.answer() is None
    assert user.sees("Stopped.")
    generator.may_read.set()
    assert user.ask("What is the rent?").text == "940 pounds"


def test_a_question_that_is_too_long_gets_its_message_in_place(user, lease):
    user.window.asking.ask("word " * 10_000)
    user.settle()
    assert user.sees("The question is too long")


def test_swapping_knowledge_bases_answers_again_and_reloads_nothing(user, lease, engine, qtbot):
    user.ask("What is the gate?")
    user.choose("Knowledge Base", "New")
    user.reply("other")
    assert user.sees("Ask your own documents")
    user.add("b.txt", "The gate is green.")
    assert user.ask("What is the gate?").text == "green"
    user.window.sidebar.switcher.setFocus()
    user.press("Up")
    assert user.session.name == "other"
    user.press("Up", "Return")
    assert (user.answer().text, user.documents()) == ("dark red", ["lease.pdf"])
    assert engine.loader.loaded == ["e5-small-v2", "flan-t5-base"]
    user.choose("Knowledge Base", "Ask Side by Side", "other")
    titles = [label.text() for label in user.dialog().findChildren(QLabel, "title")]
    assert titles == ["dark red", "green"]


def test_ticking_a_document_limits_the_question_to_it(user, lease, qtmodeltester):
    user.add("b.txt", "Their old gate is green.")
    assert user.ask("What is the gate?").text == "dark red"
    model = user.window.sidebar.model
    model.setData(model.index(0), Qt.CheckState.Checked.value, Qt.ItemDataRole.CheckStateRole)
    assert [c.passage.document for c in user.ask("What is the gate?").citations] == ["b.txt"]
    qtmodeltester.check(model)
    user.click("Only 1 document  ×")
    assert user.ask("What is the gate?").text == "dark red"


def test_a_change_of_letter_case_alone_is_not_shown_as_an_understanding(user, lease):
    user.ask("what is the gate")
    user.window.asking.talk.update(understood="What is the Gate?")
    assert not user.sees("Understood as")
    user.window.asking.talk.update(understood="What is the garden gate?")
    assert user.sees("Understood as")


def test_an_empty_start_offers_a_folder(user, folder):
    (folder / "a.txt").write_text("The gate is red.")
    user.click("Add a folder…")
    user.pick_file(folder)
    assert (user.documents(), user.offers("Add folder…")) == (["a.txt"], True)
    assert [each.path for each in user.session.contents.folders] == [folder]


def test_markup_in_a_document_or_its_name_is_shown_as_text(user):
    text = "The gate is <b>red</b> &amp; {bold}. <img src=x>"
    user.add("&lt;i&gt;.txt", text)
    assert user.ask("What is the gate?").text == "<b>red</b> &amp; {bold}"
    card = user.unfold()
    assert user.sees("The gate is <b>red</b> &amp; {bold}.")
    shown = QTextDocument()
    shown.setHtml(card.body.text())
    assert shown.toPlainText() == text
    others = [label for label in user.visible(QLabel) if label is not card.body]
    assert {label.textFormat() for label in others} == {Qt.TextFormat.PlainText}


def test_an_empty_start_offers_the_sample_and_its_questions(user):
    user.click("Try the sample documents")
    assert (user.session.name, len(user.documents())) == ("Sample", 5)
    user.click("When does the lease end?")
    assert user.answer().citations[0].passage.document == "Lease.md"


def test_the_theme_changes_at_once_and_is_remembered(user, home):
    for name, is_dark in (("Dark", True), ("Light", False)):
        user.choose("View", "Theme", name)
        background = user.window.palette().color(QPalette.ColorRole.Window)
        assert (background.lightness() < 128, settings.load(home).theme) == (is_dark, name.lower())


def test_an_unexpected_error_does_not_leave_the_window_reading(user, lease, engine, qtbot):
    engine.loader.generator(None, SILENT).read = lambda *_: 1 / 0
    with qtbot.captureExceptions() as raised:
        user.ask("What is the gate?")
    assert (user.sees("Something went wrong"), user.sees("Reading the")) == (True, False)
    assert [kind for kind, _, _ in raised] == [ZeroDivisionError]


def test_a_quote_is_shown_with_its_citation_and_a_mended_word_can_be_taken_back(user):
    user.add("a.txt", "The holidays last twelve weeks.")
    user.ask("holidys")
    assert user.sees("Understood as: holidays")
    assert user.sees("The holidays last twelve weeks. [1]")
    assert "<span" in user.unfold().body.text()
    user.click("Ask as typed")
    assert (user.answer().question, user.sees("Understood as")) == ("holidys", False)
