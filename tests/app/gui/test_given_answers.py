"""An answer that has been given stays, unless what it cites or its decoding changes."""

import pytest
from PySide6.QtCore import Qt

from citewell.core.history.file import History

pytestmark = pytest.mark.usefixtures("no_child_parser")

OFFER = "Ask the last question again"


@pytest.fixture
def answer(user):
    user.add("a.txt", "The gate is red.")
    user.add("b.txt", "Their old gate is green.")
    return user.ask("What is the gate?")


def tick(user, row):
    documents = user.window.sidebar.list
    documents.setCurrentIndex(documents.model().index(row))
    user.qtbot.keyClick(documents, Qt.Key.Key_Space)
    user.settle()


def shown(user):
    return [each.answer.text for each in user.window.asking.talk.exchanges]


def saved(user):
    with History(user.session.path) as history:
        return [each.said for each in reversed(history.entries.headings())]


def test_ticking_leaves_the_answer_and_the_history_and_offers_to_ask_again(user, answer):
    for row in (0, 1, 0):
        tick(user, row)
    assert (user.answer() is answer, saved(user)) == (True, ["red"])
    assert user.sees("The ticked documents have changed.")
    user.click(OFFER)
    assert shown(user) == saved(user) == ["red", "green"]
    assert (user.sees("Only in b.txt"), user.offers(OFFER)) == (True, False)


def test_the_offer_goes_when_the_tick_is_taken_back_or_a_thread_is_begun(user, answer):
    offered = []
    for _ in range(3):
        tick(user, 1)
        offered.append(user.offers(OFFER))
    user.press("Ctrl+N")
    assert (offered, user.offers(OFFER)) == ([True, False, True], False)


@pytest.mark.parametrize("path", [("Strictness", "Strict"), ("Check a Claim",), ("Also Answer",)])
def test_a_choice_in_the_task_menu_leaves_the_answer(user, answer, path):
    user.choose("Task", *path)
    assert (user.answer() is answer, user.offers(OFFER)) == (True, True)


def test_a_change_to_a_passage_that_is_not_cited_leaves_the_answer(user, answer):
    user.session.change(lambda kb: kb.edits.add_note("Roof", "The roof is slate."), "")
    user.settle()
    assert (user.answer() is answer, user.offers(OFFER)) == (True, True)


def test_the_answer_follows_a_cited_passage_that_is_muted_and_brought_back(user, answer):
    user.click("Mute", user.unfold())
    assert shown(user) == ["green"]
    user.choose("Edit", "Undo")
    assert (shown(user), user.offers(OFFER)) == (["red"], False)
