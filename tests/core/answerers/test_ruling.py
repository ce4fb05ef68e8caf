"""Careful's yes or no, with the source's own words for its reason."""

import math

import pytest

from citewell.app.output import phrases
from citewell.core.generation.chat import Chat
from citewell.core.models.local_writer import LocalWriter
from citewell.core.progress import SILENT
from citewell.core.records.events import Drafted
from citewell.core.records.questions import Decoding, Request
from tests.fakes.chat import Script, ScriptedChat

RULE = "Staff must wait 90 days for leave."
ASKED = "I started 6 weeks ago, can I take leave?"


@pytest.fixture
def chat(engine):
    engine.loader.scripted = LocalWriter("Chatter", ScriptedChat())
    return engine.loader.scripted.generator


@pytest.fixture
def ask(shelf, chat):
    def ask(scripts, **options):
        chat.scripts = scripts
        return shelf.ask(ASKED, task="auto", effort="careful", **options)

    return ask


@pytest.mark.parametrize("decoding", Decoding)
@pytest.mark.parametrize(("lean", "verdict"), [(4.0, "yes"), (-4.0, "no")])
def test_the_reason_is_the_sources_sentence_however_loosely_it_was_quoted(
    shelf, ask, chat, decoding, lean, verdict
):
    shelf.put("leave.txt", f"Leave is booked online. {RULE}")
    answer = ask({"90": Script("You wait 9 days for leave", verdict=lean)}, decoding=decoding)
    assert (answer.text, answer.written, answer.notices) == (verdict, RULE, ())
    assert answer.tokens == ()  # The loose words are shown nowhere.
    assert chat.asked[-1][0] == RULE  # The verdict was drawn again, from the reason alone.


CASE = "If you started weeks ago, take unpaid leave."


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (f"Desks are shared. {RULE} {CASE}", f"{RULE} {CASE}"),
        (f"{CASE} {RULE} Desks are shared.", f"{CASE} {RULE}"),
        (f"{RULE}\n\n{CASE}", RULE),
        (f"Taking started leave. {RULE}", RULE),
    ],
)
def test_the_reason_takes_in_a_better_sentence_beside_it_in_its_paragraph(shelf, ask, text, reason):
    shelf.put("leave.md", text)
    assert ask({"90": Script(RULE)}).written == reason


def test_a_clear_no_settles_the_question_as_well_as_a_clear_yes(chat):
    chat.scripts = {"90": Script(RULE, answers=3.0, verdict=-6.0)}
    ruling = Chat(chat, Request(question=ASKED), SILENT).ruling(RULE, ASKED)
    assert ruling == pytest.approx((3.0, -6.0))


@pytest.mark.parametrize(("alone", "verdict"), [(-8.0, "no"), (-5.0, "yes")])
def test_the_reason_alone_must_outweigh_both_readings_of_its_source(shelf, ask, alone, verdict):
    shelf.put("leave.txt", f"Leave is welcome. {RULE}")
    scripts = {"welcome": Script(RULE, verdict=3.0), "90": Script(RULE, verdict=alone)}
    assert ask(scripts).text == verdict


def test_a_silent_source_gives_no_verdict_and_nothing_is_written(shelf, ask, chat):
    shelf.put("leave.txt", "Leave forms are blue.")
    assert not ask({"blue": Script("Leave forms are blue.", answers=-9.0)}).found
    assert len(chat.asked) == 1


def test_there_is_no_verdict_without_words_of_the_source_behind_it(shelf, ask):
    shelf.put("leave.txt", RULE)
    assert not ask({"90": Script("Everyone deserves a holiday in summer")}).found


@pytest.mark.parametrize("decoding", Decoding)
def test_the_weights_are_the_posterior_of_the_quotation(shelf, ask, decoding):
    shelf.put("north.txt", f"{RULE} North.")
    shelf.put("south.txt", f"{RULE} South.")
    scripts = {"North": Script(RULE, answers=1.0), "South": Script(RULE, answers=3.0)}
    answer = ask(scripts, decoding=decoding, retrieval="keyword")
    south = 1 / (1 + math.exp(-2))
    assert [each.posterior for each in answer.citations] == pytest.approx([south, 1 - south])
    assert answer.log_probability == pytest.approx(9 * math.log(0.99), abs=1e-4)
    assert "".join(each.text for each in answer.tokens) == f'{RULE}"' * (decoding is Decoding.TOKEN)


def test_a_source_that_rules_the_other_way_is_given_too(shelf, ask):
    other = "Staff must wait 30 days for leave."
    shelf.put("wales.txt", RULE)
    shelf.put("scotland.txt", other)
    answer = ask({"90": Script(RULE, 5.5, verdict=-5.0), "30": Script(other)})
    assert answer.text == "no"
    assert phrases.sides(answer)[-1] == f"{other}  [2] scotland.txt"


@pytest.mark.parametrize("said", [RULE, 'All "new staff" must wait 90 days for leave.'])
def test_a_quotation_ends_at_its_own_closing_mark(shelf, chat, said):
    shelf.put("leave.txt", said)
    chat.scripts, events = {"90": Script(said)}, []
    request = Request(question=ASKED, task="auto", effort="careful")
    shelf.engine.ask(shelf.kb, request, listener=events.append)
    heard = "".join(each.text for each in events if isinstance(each, Drafted))
    assert heard == said.replace('"', "")
