"""Careful's answers: the chat model reads each source apart, and a variant decodes them."""

import math

import pytest

from citewell.app.output import phrases, to_json
from citewell.core.generation import writing
from citewell.core.models.local_writer import LocalWriter
from citewell.core.records.events import Drafted, EarlyAnswer, MoreText
from citewell.core.records.plans import Plan
from citewell.core.records.questions import Decoding, Request
from citewell.core.trust import confidence
from citewell.core.trust.confidence import Fit
from tests.fakes.chat import Script, ScriptedChat
from tests.fakes.shelf import corpus

FEE = "The entry fee is 12 pounds."
ASKED = "How much is the entry fee?"
FILLER = "Boats came in and went out again, as they do on every day of the year. " * 6


@pytest.fixture
def chat(engine):
    engine.loader.scripted = LocalWriter("Chatter", ScriptedChat())
    return engine.loader.scripted.generator


@pytest.fixture
def ask(shelf, chat):
    def ask(question, scripts, **options):
        chat.scripts = scripts
        return shelf.ask(question, task="auto", effort="careful", **options)

    return ask


def read(chat):
    return list(dict.fromkeys(source.split(".")[0] for source, _ in chat.asked))


@pytest.mark.parametrize("decoding", Decoding)
def test_an_answer_is_decoded_by_the_chosen_variant_and_has_its_probability(shelf, ask, decoding):
    shelf.put("pool.txt", FEE)
    answer = ask(ASKED, {"fee": Script(FEE)}, decoding=decoding)
    assert (answer.form, answer.text, answer.written, answer.writer) == ("written", FEE, FEE, None)
    assert answer.log_probability == pytest.approx(8 * math.log(0.99), abs=1e-4)
    assert "".join(each.text for each in answer.tokens) == FEE * (decoding is Decoding.TOKEN)
    assert "a document at a time" in phrases.method(answer)


@pytest.mark.parametrize("decoding", Decoding)
def test_the_weights_are_the_posterior_and_a_sources_own_odds_shape_its_prior(shelf, ask, decoding):
    shelf.put("north.txt", f"{FEE} North.")
    shelf.put("south.txt", f"{FEE} South.")
    scripts = {"North": Script(FEE, answers=1.0), "South": Script(FEE, answers=3.0)}
    answer = ask(ASKED, scripts, decoding=decoding, retrieval="keyword")
    weights = {each.passage.document: each.posterior for each in answer.citations}
    south = 1 / (1 + math.exp(-2))
    assert weights == pytest.approx({"south.txt": south, "north.txt": 1 - south})
    assert answer.sentences[0].posterior == pytest.approx((south, 1 - south))
    assert answer.rivals == ()


def test_a_rule_and_its_exception_are_read_together_and_each_sentence_cites_its_own(shelf, ask):
    free = "Children pay no entry fee on Mondays."
    shelf.put("pool.md", f"## Prices\n\n{FEE} {FILLER}\n\n## Children\n\n{free} {FILLER}")
    answer = ask(ASKED, {"Mondays": Script(f"{FEE} {free}")})
    cited = {each.passage.id: each for each in answer.citations}
    for sentence, heading in zip(answer.sentences, ("Prices", "Children"), strict=True):
        own = cited[sentence.passage_id]
        assert own.passage.source.headings == (heading,)
        assert own.passage.text[slice(*own.evidence)] == sentence.text
    assert sum(each.posterior for each in answer.citations) == pytest.approx(1)
    assert sum(each.prior for each in answer.citations) == pytest.approx(1)


def test_reading_stops_when_the_other_sources_cannot_matter(shelf, ask, chat):
    shelf.put("pool.txt", FEE)
    shelf.put("gym.txt", "The gym has a side door, and no fee.")
    answer = ask(ASKED, {"entry": Script(FEE)}, retrieval="keyword")
    assert (read(chat), [each.read for each in answer.citations]) == (["pool"], [True, False])
    assert all(c.read for c in ask(ASKED, {"entry": Script(FEE)}, read_all=True).citations)


def test_it_reads_on_when_the_first_source_does_not_answer(shelf, ask, chat):
    shelf.put("notice.txt", "Ask us how much the entry fee is. Entry fee, entry fee.")
    shelf.put("pool.txt", f"{FEE} Swim well.")
    scripts = {"Ask": Script("Ask us.", answers=-4.0), "Swim": Script(FEE)}
    answer = ask(ASKED, scripts, retrieval="keyword")
    assert (read(chat), answer.text) == (["notice", "pool"], FEE)
    assert answer.citations[0].passage.document == "pool.txt"


def test_where_no_source_answers_nothing_is_written_and_the_closest_is_given(shelf, ask, chat):
    shelf.put("pool.txt", "The entry fee rose.")
    answer = ask(ASKED, {"fee": Script("The entry fee rose.", answers=-12.0)})
    assert (answer.found, len(chat.asked)) == (False, 1)
    assert to_json.answer(answer)["closest"]["text"] == "The entry fee rose."
    guess = ask(ASKED, chat.scripts, always_answer=True)
    assert (guess.text, guess.is_guess, guess.closest) == ("The entry fee rose.", True, None)


def test_in_another_language_a_words_other_form_is_no_look_alike_but_a_name_may_be(shelf, ask):
    said = "Das Rad von Hartmann wird im Keller abgestellt."
    shelf.put("haus.txt", said)
    scripts = {"Keller": Script(said)}
    assert ask("Wo soll ich das Rad von Hartmann abstellen?", scripts).text == said
    assert not ask("Wo soll ich das Rad von Hartwann abstellen?", scripts).found


def test_an_answer_from_memory_is_not_shown(shelf, ask):
    shelf.put("atlas.txt", "The capital of France is Lille.")
    assert not ask("What is the capital of France?", {"Lille": Script("It is in Paris.")}).found


def test_the_sources_own_sentence_stands_in_for_an_answer_that_fails_the_check(shelf, ask):
    shelf.put("pool.txt", f"Towels are free. {FEE}")
    answer = ask(ASKED, {"fee": Script("The entry fee is 21 pounds.")})
    assert (answer.text, answer.log_probability) == (FEE, None)
    assert "failed the check" in answer.notices[0]


def test_one_item_that_stands_in_has_no_bullet(shelf, ask):
    shelf.put("pool.md", f"- Towels are free.\n- {FEE}")
    assert ask(ASKED, {"fee": Script("The entry fee is 21 pounds.")}).text == FEE


def test_prose_does_not_run_on_from_a_command_that_stands_in(shelf, ask):
    command, after = "printctl clear tray", "The printer then restarts."
    shelf.put("jam.md", f"```\n{command}\n```\n\n{after}")
    script = Script(f"Run printctl clear tray 9. {after}", quotes=command)
    assert ask("How do I clear the tray?", {"tray": script}).written == f"{command}\n{after}"


@pytest.mark.parametrize("slip", [("5", "50"), ("desk", "desk 7")])
def test_a_step_that_fails_gives_way_to_the_sentence_that_it_rewords(shelf, ask, slip):
    steps = "Book a lane at the desk.", "Pay the lane deposit of 5 pounds.", "Show your ticket."
    shelf.put("pool.txt", " ".join(steps))
    whole = "\n".join(f"{number}. {each}" for number, each in enumerate(steps, 1))
    answer = ask("How do I book a lane?", {"lane": Script(whole.replace(*slip))})
    assert answer.written == whole


def test_nothing_stands_in_for_a_later_sentence_that_rewords_none(shelf, ask):
    shelf.put("pool.txt", f"Towels are free. {FEE}")
    answer = ask(ASKED, {"fee": Script(f"{FEE} Towels hang beside the 3 sauna doors.")})
    assert answer.text == FEE
    assert answer.notices == ("One sentence failed the check, and was left out.",)


def test_nothing_stands_in_for_an_answer_about_someone_who_is_not_there(shelf, ask):
    shelf.put("staff.txt", "Our cook Petra Moss earns 90 pounds a day.")
    script = Script("Our cook Petra Lind earns 90 pounds a day.")
    assert not ask("What does Petra Lind earn?", {"cook": script}).found


def test_an_acronym_of_the_sources_own_name_does_not_keep_its_words_from_standing_in(shelf, ask):
    true = "The Rowing Club charges 12 pounds for entry."
    shelf.put("club.txt", true)
    script = Script("The RC charges 21 pounds for entry.", quotes=true)
    assert ask("What does the RC charge for entry?", {"entry": script}).text == true


def test_a_premise_is_doubted_as_far_as_the_question_is_in_the_passages_words(shelf, ask):
    shelf.put("pool.txt", FEE)
    questions = "The entry fee is?", "What is the entry fee for dogs?", "What is the entry fee?"
    held, partly, wholly = (
        ask(each, {"fee": Script(FEE)}).features["false_premise"] for each in questions
    )
    assert held == 0
    assert partly == pytest.approx(wholly * 2 / 3)
    assert wholly > 7


def test_a_first_word_does_not_keep_the_sources_words_from_standing_in(shelf, ask):
    true = "The Rowing Club charges 12 pounds for entry."
    shelf.put("club.txt", true)
    script = Script("Lately RC charges 21 pounds for entry.", quotes=true)
    assert ask("What does the RC charge for entry lately?", {"entry": script}).text == true


@pytest.mark.parametrize(("said", "is_found"), [("cost 30", False), ("never cost 12", True)])
def test_no_row_stands_in_for_a_sum_that_the_writer_made(shelf, ask, said, is_found):
    row = "Item: towels; Cost: 12"
    shelf.put("bill.txt", f"{row}\nItem: towels; Cost: 18")
    script = Script(f"The towels {said}.", quotes=row)
    assert ask("Tell me about the towels.", {"towels": script}).found == is_found


def test_the_share_of_sentences_that_failed_is_a_feature_of_confidence(shelf, ask):
    shelf.put("pool.txt", FEE)
    answer = ask(ASKED, {"fee": Script(f"{FEE} The entry fee doubles in Whitby.")})
    assert (answer.text, answer.features["failed"]) == (FEE, 0.5)


@pytest.mark.parametrize(
    "question",
    [
        "In which town does the person who built the roof of the pool hall stay?",
        "Where is the home of the person that built the roof of the pool hall?",
    ],
)
def test_a_passage_that_only_the_first_one_leads_to_is_read_with_it(shelf, ask, chat, question):
    home = "Ada Lind lives in Whitby."
    shelf.put("roof.txt", "The roof of the pool hall was built by Ada Lind.")
    shelf.put("people.txt", home)
    for number in range(6):
        shelf.put(f"{number}.txt", f"The roof of shed {number} leaks.")
    scripts = {home: Script(home), "roof": Script("Nobody knows.", answers=-9.0)}
    answer = ask(question, scripts, retrieval="keyword")
    assert (answer.text, answer.writer) == (home, "Chatter")
    assert "built by Ada Lind" in chat.asked[-1][0]


def test_the_writer_points_at_the_words_that_stand_in_and_is_asked_about_those(shelf, ask, chat):
    shelf.put("minutes.md", "- Facilitator: Ada Lind\n\nThe chair at the meeting was mended.")
    script = Script("Ada Lind held the chair at the meeting.", quotes="Facilitator, Ada Lind")
    answer = ask("Who had the chair at the meeting?", {"Ada": script})
    assert answer.text == "Facilitator: Ada Lind"
    assert f"Proposed answer: {answer.text}\n" in chat.asked[-1][1]


def test_in_an_answer_of_two_parts_the_sources_words_stand_in_for_the_part_that_fails(shelf, ask):
    opens = "The pool opens at nine on weekdays."
    shelf.put("pool.txt", f"{FEE} {opens}")
    script = Script(f"{FEE} The pool opens at nine on weekdays in Whitby.")
    answer = ask("What is the pool fee, and when does the pool open?", {"fee": script})
    assert [each.text for each in answer.sentences] == [FEE, opens]


def test_a_date_in_a_files_name_is_read_in_words_too(shelf, ask, chat):
    shelf.put("2024-02-09.txt", FEE)
    ask(ASKED, {"fee": Script(FEE)})
    assert "(9 February 2024)" in chat.asked[0][0]


def test_a_refusal_is_no_candidate(shelf, ask, chat):
    shelf.put("pool.txt", FEE)
    chat.blurts = "Sorry, it is not there."
    assert ask(ASKED, {"fee": Script(FEE)}).text == FEE


def test_two_sources_that_answer_differently_are_both_given_by_name(shelf, ask):
    other = FEE.replace("12", "15")
    shelf.put("wales.txt", f"{FEE} Daffodils.")
    shelf.put("scotland.txt", f"Thistles. Here, {other.lower()}")
    answer = ask(ASKED, {"Daffodils": Script(FEE, 5.5), "Thistles": Script(other)})
    assert phrases.sides(answer) == [f"{FEE}  [1] wales.txt", f"{other}  [2] scotland.txt"]


def test_a_comparison_reads_its_sides_in_one_prompt_and_says_so(shelf, ask, chat):
    gas, oil = "Gas heating warms quickly.", "Oil stoves need a tank."
    shelf.put("gas.txt", gas)
    shelf.put("oil.txt", oil)
    answer = ask("Compare gas heating with oil stoves", {"Gas": Script(f"{gas} {oil}")})
    assert all(gas in source and oil in source for source, _ in chat.asked)
    names = {each.passage.id: each.passage.document for each in answer.citations}
    assert [names[each.passage_id] for each in answer.sentences] == ["gas.txt", "oil.txt"]
    assert "several passages at once" in phrases.cautions(answer)[0]


@pytest.mark.parametrize(
    ("subjects", "named"),
    [(("gas {1}", "oil"), ("gas {1}", "oil")), (("gas",), ("one side", "the other"))],
)
def test_a_comparison_is_asked_for_side_by_side(subjects, named):
    message = writing.with_manner(Plan("Which {0}?", "Which {0}?", "comparison", subjects=subjects))
    assert message.startswith("Which {0}?")
    assert all(f"only about {each}." in message for each in named)


def test_steps_and_commands_keep_their_lines_and_their_symbols(shelf, ask):
    said = "To clear a jam:\n1. Open tray 2.\n```sh\nprintctl clear *.job <tray>\n```"
    shelf.put("jam.md", said.replace("\n1.", "\n\n1.").replace("\n```sh", "\n\n```sh"))
    answer = ask("How do I clear a jam?", {"jam": Script(said)})
    assert answer.written == "To clear a jam:\n1. Open tray 2.\nprintctl clear *.job <tray>"


def test_a_block_of_code_is_given_whole_or_not_at_all(shelf, ask):
    shelf.put("jam.md", "Jams clear when checks are off.\n\n```\nset +e\nclear\nset -e\n```\n")
    said = "Jams clear when checks are off. To clear jams:\n```\nset +e\nclear\nset -e\n```"
    assert ask("How do I clear jams?", {"Jams": Script(said)}).written.endswith("clear\nset -e")
    invented = Script(said.replace("clear\n", "wipe everything\n"))
    assert ask("How do I clear jams?", {"Jams": invented}).text == "Jams clear when checks are off."


def test_the_passages_of_a_corpus_are_separate_sources(shelf, ask, chat):
    shelf.put("c.jsonl", corpus(FEE, "The exit fee is 3 pounds."))
    ask(ASKED, {"entry": Script(FEE)}, read_all=True)
    assert {source.count("fee") for source, _ in chat.asked} == {1}
    assert len({source for source, _ in chat.asked}) == 2


def test_a_muted_or_left_out_neighbour_is_in_no_source(shelf, ask, chat):
    shelf.put("pool.txt", f"Secret one. {FILLER}\n\n{FEE} {FILLER}\n\nSecret two. {FILLER}")
    first, _, last = shelf.passages()
    shelf.kb.edits.mute(first.id)
    assert ask(ASKED, {"fee": Script(FEE)}, without=(last.id,)).text == FEE
    assert not any("Secret" in source for source, _ in chat.asked)


def test_an_answer_that_is_cut_off_loses_its_last_sentence_and_says_so(shelf, ask, monkeypatch):
    shelf.put("pool.txt", f"{FEE} It is paid at the desk or by card.")
    monkeypatch.setitem(writing.briefs()["answer"], "limit", 12)
    answer = ask(ASKED, {"fee": Script(f"{FEE} It is paid at the desk or by card.")})
    assert (answer.text, "may be incomplete" in answer.notices[0]) == (FEE, True)


def test_confidence_decides_whether_a_written_answer_is_shown(shelf, ask, monkeypatch):
    levels = dict.fromkeys(("lenient", "balanced", "strict"), 0.5)
    fit = Fit("", None, -2.0, {"answerable": 1.0}, levels, "written")
    monkeypatch.setattr(confidence, "_fits", lambda: [fit])
    shelf.put("pool.txt", FEE)
    sure, unsure = (ask(ASKED, {"fee": Script(FEE, odds)}) for odds in (4.0, 1.0))
    assert (sure.text, sure.confidence) == (FEE, pytest.approx(1 / (1 + math.exp(-2))))
    assert (unsure.found, unsure.closest.passage.text) == (False, FEE)


def test_the_quick_answer_comes_first_and_the_draft_streams_after_it(shelf, chat):
    shelf.put("pool.txt", FEE)
    chat.scripts, events = {"fee": Script(FEE)}, []
    request = Request(question=ASKED, task="auto", effort="careful")
    shelf.engine.ask(shelf.kb, request, listener=events.append)
    assert (type(events[1]), events[1].answer.text) == (EarlyAnswer, "12 pounds")
    pieces = [each.text for each in events if isinstance(each, Drafted)]
    assert ("".join(pieces), len(pieces)) == (FEE, 6)


def test_text_that_fails_the_check_is_only_ever_a_draft(shelf, chat):
    shelf.put("pool.txt", FEE)
    chat.scripts, events = {"fee": Script(f"{FEE} Towels cost 4 pounds.")}, []
    request = Request(question=ASKED, task="auto", effort="careful")
    shelf.engine.ask(shelf.kb, request, listener=events.append)
    assert [each.text for each in events if isinstance(each, MoreText)] == [FEE]
