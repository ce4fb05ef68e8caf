from queue import SimpleQueue

import pytest

from citewell.core.conversation import Conversation
from citewell.core.errors import StorageError
from citewell.core.history.file import History
from citewell.core.progress import SILENT
from citewell.core.records.events import Answered, EarlyAnswer, MoreText, PassagesFound
from citewell.core.records.questions import Request, Turn
from citewell.core.store.knowledge_base import history_path
from citewell.core.system.jobs import UNEXPECTED, Queue


class Owner(Queue):
    """A queue whose callbacks run when the test lets them."""

    def __init__(self):
        self._calls = SimpleQueue()
        super().__init__(self._calls.put, pytest.fail)

    def finish(self):
        while self.jobs:
            self._calls.get(timeout=60)()


@pytest.fixture
def queue():
    queue = Owner()
    yield queue
    queue.shut_down()


@pytest.fixture
def talk(shelf):
    shelf.put("a.txt", "The gate is red. The roof is slate.")
    return Conversation(shelf.engine, lambda: shelf.kb, keeps=lambda answer: answer.found)


def saved(shelf):
    with History(shelf.kb.path) as history:
        return [heading.question for heading in history.entries.headings()]


def test_a_follow_up_is_understood_and_the_answers_that_are_kept_are_saved(talk, shelf):
    talk.ask(Request(question="How old is the roof?"))
    answer = talk.ask(Request(question="What colour is it?"))
    talk.ask(Request(question="Who won?"))
    assert (answer.asked, answer.question) == ("What colour is it?", "What colour is the roof?")
    assert talk.turns[1] == Turn("What colour is the roof?", "slate")
    assert saved(shelf) == ["What colour is the roof?", "How old is the roof?"]


def test_events_come_in_order_and_their_text_adds_up_to_the_answer(talk):
    events = []
    answer = talk.ask(Request(question="Why the gate?", task="explain"), listener=events.append)
    kinds = [PassagesFound, EarlyAnswer, MoreText, MoreText, Answered]
    assert (list(map(type, events)), events[1].answer.text) == (kinds, "red")
    assert events[2].text + events[3].text == answer.text == events[4].answer.text


def test_a_new_question_cancels_the_one_in_hand_and_may_follow_it_up(talk, shelf, queue):
    generator, first, second = shelf.engine.loader.generator(None, SILENT), [], []
    generator.may_read.clear()
    talk.submit(queue, Request(question="How old is the roof?"), first.append, pytest.fail, False)
    talk.submit(queue, Request(question="What colour is it?"), second.append, pytest.fail, False)
    generator.may_read.set()
    queue.finish()
    assert (first, second[-1].answer.text) == ([], "slate")
    assert saved(shelf) == ["What colour is the roof?"]


def test_asking_again_replaces_the_last_turn(talk, queue):
    talk.ask(Request(question="How old is the roof?"))
    for again in (False, True):
        talk.submit(queue, Request(question="What colour is it?"), print, pytest.fail, again)
        queue.finish()
    assert [turn.question for turn in talk.turns][1:] == ["What colour is the roof?"]


def test_a_history_that_cannot_be_written_costs_the_answer_only_if_nobody_listens(talk, shelf):
    history_path(shelf.kb.path).write_text("Not a database at all." * 10)
    with pytest.raises(StorageError):
        talk.ask(Request(question="The gate?"))
    problems = []
    lenient = Conversation(shelf.engine, lambda: shelf.kb, lambda _: True, problems.append)
    assert lenient.ask(Request(question="The gate?")).text == "red"
    assert "wasn't saved" in problems[0]


def test_an_unexpected_error_ends_the_wait_and_is_still_raised(talk, shelf, queue, monkeypatch):
    monkeypatch.setattr(shelf.engine, "ask", lambda *_: 1 / 0)
    problems = []
    talk.submit(queue, Request(question="The gate?"), print, problems.append, False)
    with pytest.raises(ZeroDivisionError):
        queue.finish()
    assert problems == [UNEXPECTED]
