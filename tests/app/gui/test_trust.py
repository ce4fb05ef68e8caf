import pytest

from citewell.app.gui.evidence.passage_card import PassageCard
from citewell.app.gui.state.asking import Asking
from citewell.core.models import catalog
from citewell.core.progress import SILENT
from citewell.core.trust import confidence
from citewell.core.trust.confidence import Fit


@pytest.fixture
def gates(user):
    user.add("a.txt", "The gate is red.")
    user.add("b.txt", "The gate is green.")
    user.choose("Decoding", "Retrieval", "Keyword")


def test_disagreeing_sources_are_shown_and_unticking_one_answers_again(user, gates):
    assert user.ask("What is the gate?").text == "red"
    assert (user.sees("The sources disagree"), user.sees("green [2] b.txt")) == (True, True)
    user.click("Answer without it", user.unfold())
    assert (user.answer().text, user.sees("The sources disagree")) == ("green", False)
    user.click("Put back")
    assert user.answer().text == "red"


def test_a_narrow_card_keeps_its_weight_and_lets_its_match_go(user, gates):
    user.ask("What is the gate?")
    for card in user.visible(PassageCard):
        card.setMaximumWidth(300)
    user.wait(lambda: not user.sees("Match"))
    assert user.sees("Relied on")


def test_a_new_question_brings_back_what_was_unticked(user, gates):
    user.ask("What is the gate?")
    user.click("Answer without it", user.unfold())
    assert user.ask("What about the gate?").text == "red"


def test_the_answer_from_memory_stands_beside_the_answer(user, gates):
    user.ask("What is the gate?")
    user.choose("Task", "Also Answer Without Documents")
    user.click("Ask the last question again")
    assert (user.answer().text, user.sees("perhaps")) == ("red", True)


def test_a_why_question_is_offered_an_explanation(user, gates):
    user.choose("Task", "Short Answer")
    user.ask("Why the gate?")
    user.more("Explain in Full")
    assert user.window.asking.request.task == "answer"
    assert user.sees("The gate is red. [1]")
    assert user.sees("Cats like fish. [unsupported]")


def test_the_task_menu_checks_a_claim_and_writes_a_quiz(user):
    user.add("a.txt", "The gate is red.")
    user.choose("Task", "Check a Claim")
    assert user.ask("The gate is blue.").text == "refuted"
    user.choose("Task", "Write Quiz")
    user.ask("red")
    assert user.sees("What about the gate? [1]")


def test_a_click_reads_a_passage_that_was_skipped(user, engine):
    engine.loader.generator(None, SILENT).is_lazy = True
    user.add("a.txt", "The gate is dark red.")
    user.add("b.txt", "Rent comes monthly.")
    assert not user.ask("What is the dark red gate?").citations[1].read
    user.click("Details")
    assert user.sees("Not read")
    user.click("Read them too")
    assert user.answer().citations[1].posterior < 0.01


def test_confidence_is_put_in_words_and_strictness_is_remembered(user, gates, monkeypatch):
    fit = Fit("flan-t5-base", None, 0.85, {}, {"balanced": 0.5, "strict": 0.9})
    monkeypatch.setattr(confidence, "_fits", lambda: [fit])
    user.ask("What is the gate?")
    assert (user.sees("The sources disagree"), user.sees("onfident")) == (True, False)
    assert user.sees("Disputed. Otherwise, answers like this one are right about 7 times in 10.")
    user.choose("Decoding", "Passages", "1")
    assert user.sees("Fairly confident: answers like this one are right about 7 times in 10.")
    user.choose("Task", "Short Answer")
    user.choose("Task", "Strictness", "Strict")
    user.click("Ask the last question again")
    assert user.sees("Not sure")
    assert Asking(user.session).request.strictness == "strict"


def test_the_model_picker_shows_size_licence_and_speed_and_is_remembered(user, gates, engine):
    user.ask("What is the gate?")
    user.choose("Decoding", "Model")
    table = user.dialog().table
    names = [spec.name for spec in table.model().rows]
    small = names.index("flan-t5-small")
    assert table.model().cells(small)[1:4] == ("311 MB", "Apache-2.0", "fastest")
    assert names == [spec.name for spec in catalog.generators() if spec.tested]
    table.selectRow(small)
    user.click("OK", user.dialog())
    assert engine.loader.loaded[-1] == Asking(user.session).request.model == "flan-t5-small"
