"""Questions of any kind, with Citewell choosing the form of answer."""

import pytest

from citewell.core.errors import ModelError
from citewell.core.records.questions import Turn
from citewell.core.trust import confidence
from citewell.core.trust.confidence import Fit
from tests.fakes.encoders import WordReranker
from tests.fakes.files import write_pdf
from tests.fakes.shelf import corpus

FILLER = "".join(
    f"Paragraph {n} goes on about nothing much for quite a few words here.\n\n" for n in range(30)
)
HANDBOOK = f"""# Staff handbook

## Printing

{FILLER}To clear a paper jam, run this command:

```
printctl clear --tray 2
```

{FILLER}
## Core values

### Be kind

We treat each other well, even on the very worst days.

### Be frank

We say what we think, and we say it early on.

## Pay

Pay arrives on the last working day of every single month.
"""


@pytest.fixture
def ask(shelf, monkeypatch):
    levels = dict.fromkeys(("lenient", "balanced", "strict"), 0.5)
    names = "topic", "reason", "unread", "undecided", "list", "sides"
    fits = [Fit("", None, 0.0, {"relevance": 1.0}, levels, name) for name in names]
    monkeypatch.setattr(confidence, "_fits", lambda: fits)
    return lambda question, **options: shelf.ask(question, task="auto", **options)


def test_how_gets_the_sentence_with_its_command_as_they_stand(shelf, ask):
    shelf.put("handbook.md", HANDBOOK)
    answer = ask("How do I clear a paper jam?")
    cited = answer.citations[0]
    assert (answer.form, answer.task, answer.text) == ("quote", "explain", answer.written)
    assert "run this command:\nprintctl clear --tray 2" in answer.written
    assert len(answer.written.split()) < 160
    assert cited.passage.text[slice(*cited.evidence)] in answer.written
    assert answer.confidence > 0.5
    for weights in zip(*((c.prior, c.posterior) for c in answer.citations), strict=True):
        assert sum(weights) == pytest.approx(1)
    assert all(sum(each.posterior) == pytest.approx(1) for each in answer.sentences)


def test_a_topic_that_is_not_there_is_not_found_until_a_guess_is_asked_for(shelf, ask):
    shelf.put("handbook.md", HANDBOOK)
    answer = ask("pension scheme")
    assert (answer.found, answer.written, answer.sentences) == (False, None, ())
    assert ask("pension scheme", always_answer=True).is_guess


def test_a_quote_takes_nothing_from_a_muted_or_left_out_neighbour(shelf, ask):
    shelf.put("a.md", f"Jams are cleared like so.\n\n{FILLER}")
    first, second, *_ = shelf.passages()
    shelf.kb.edits.edit(first.id, "Jams are cleared like so.")
    shelf.kb.edits.edit(second.id, "Bad jams need a spanner.")
    assert second.id in {each.passage_id for each in ask("jams").sentences}
    assert ask("jams", without=(second.id,)).written == "Jams are cleared like so."
    shelf.kb.edits.mute(second.id)
    assert ask("jams").written == "Jams are cleared like so."


def test_the_passages_of_a_corpus_are_no_neighbours(shelf, ask):
    shelf.put("c.jsonl", corpus("Cats purr.", "Jams are cleared by hand.", "Dogs bark."))
    assert ask("jams").written == "Jams are cleared by hand."


def test_a_sentence_that_two_passages_hold_is_shared_by_their_priors(shelf, ask):
    shelf.put("a.txt", "Jams are cleared by hand.")
    shelf.put("b.txt", "Jams are cleared by hand.\n")
    citations = ask("jams").citations
    assert [c.posterior for c in citations] == pytest.approx([c.prior for c in citations])


def test_a_list_is_whole_across_pages(shelf, ask, folder):
    items = [f"{n}. Form number {n}, signed and dated by the applicant" for n in range(1, 13)]
    pages = [
        "\n".join(["Applicants must bring these documents:", *items[:6]]),
        "\n".join(items[6:]),
    ]
    shelf.add(write_pdf(folder / "visa.pdf", pages))
    answer = ask("Which documents must applicants bring?")
    assert answer.text.split("\n") == items
    assert answer.written.startswith("Applicants must bring")
    last = ask("Who signs form number 12?", always_answer=True).citations
    assert {c.inherited for c in last if "12." in c.passage.text} == {
        "Applicants must bring these documents"
    }


def test_a_sections_headings_are_a_list(shelf, ask):
    shelf.put("handbook.md", HANDBOOK)
    assert ask("What are the core values?").text == "Be kind\nBe frank"


@pytest.mark.parametrize("contents", ["", "## Contents\n\n- Printing\n- Core values\n- Pay\n\n"])
def test_a_documents_own_outline_is_no_list(shelf, ask, contents):
    shelf.put("handbook.md", HANDBOOK.replace("## Printing", f"{contents}## Printing"))
    said = ask("List the staff handbook's holidays", always_answer=True).text
    assert said.split("\n")[-3:] not in (
        ["Printing", "Core values", "Pay"],
        ["- Printing", "- Core values", "- Pay"],
    )


def test_the_sections_of_a_document_are_the_kinds_of_what_its_title_names(shelf, ask):
    said = "The company keeps your job open for you for as long as this lasts."
    sections = f"## Jury\n\n{said}\n\n## Illness\n\n{said}\n"
    shelf.put("a.md", f"# Protected absences\n\n{sections}")
    assert ask("What kinds of protected absence are there?").text == "Jury\nIllness"


def test_a_list_drops_no_item_after_a_remark_and_repeats_none(shelf, ask):
    items = "- Tent\n- Stove\n\nAny gas stove will do.\n\n- Rope\n- Tent\n"
    shelf.put("camp.md", f"Campers must bring these things:\n\n{items}\nLeave at home:\n\n- Dogs\n")
    assert ask("List the things campers must bring").text.split("\n") == [
        "- Tent",
        "- Stove",
        "Any gas stove will do.",
        "- Rope",
    ]


def test_a_question_of_two_parts_gets_both_or_no_answer(shelf, ask):
    shelf.put("a.txt", "Ann signed the lease.")
    question = "Who signed the lease, and when is the rent due?"
    assert (ask(question).found, bool(ask(question).closest)) == (False, True)
    shelf.put("b.txt", "The rent is due on Mondays.")
    assert ask(question).written == "Ann signed the lease.\nThe rent is due on Mondays."


def test_the_first_of_two_steps_is_only_the_closest_passage(shelf, ask):
    shelf.put("a.txt", "The roof of the old mill was built by the firm of Okafor.")
    answer = ask(
        "In which town was the founder of the firm that built the roof of the old mill born?"
    )
    assert (answer.found, bool(answer.closest)) == (False, True)


def test_a_name_that_no_document_has_is_not_found(shelf, ask):
    shelf.put("a.txt", "For Petra Lindqvist the yearly pay is 90 pounds.")
    assert ask("What is the yearly pay for Petra Lindqvist?").text == "90 pounds"
    assert not ask("What is the yearly pay for Petra Lindgren?").found


def test_the_minutes_of_one_month_do_not_answer_for_another(shelf, ask):
    shelf.put("2026-03-13.md", "At the meeting the chair is Bo.")
    assert ask("Who was the chair at the march meeting?").text == "Bo"
    assert not ask("Who was the chair at the june meeting?").found


def test_documents_are_listed_with_their_sentences(shelf, ask):
    shelf.put("a.txt", "Rain fell. The boilers were serviced.")
    shelf.put("b.txt", "The roof is slate.")
    shelf.put("c.txt", "A boiler hums. Cats purr.")
    answer = ask("Which documents mention the boiler?")
    assert (answer.form, sorted(answer.text.split("\n"))) == ("documents", ["a.txt", "c.txt"])
    assert "a.txt: The boilers were serviced." in answer.written
    assert ask("Which documents mention the boiler?", documents=(3,)).text == "c.txt"
    assert not ask("Which documents mention the lift?").found


def test_with_no_passage_that_has_every_word_a_document_that_matches_well_is_named(shelf, ask):
    shelf.put("a.txt", "Loud music must stop at night, in every flat.")
    shelf.put("b.txt", "The roof is slate.")
    assert ask("Which document covers loud music at night parties?").text == "a.txt"


def test_the_list_in_the_section_that_is_named_beats_one_that_only_mentions_it(shelf, ask):
    overview = "## Overview\n\nThe tips are about:\n\n- Packing tips\n- Driving tips\n- Food\n\n"
    own = "## 2 Packing\n\nSome tips:\n\n- Roll shirts\n- Bag shoes\n- Weigh it\n"
    shelf.put("trip.md", overview + own)
    assert "Roll shirts" in ask("What are the tips for packing?").text


def test_a_summary_has_a_sentence_from_each_section_and_says_what_it_is(shelf, ask):
    topics = "visits", "roof", "deficit", "plans"
    sections = (f"## On {t}\n\nThis year there was news of the {t} as well.\n\n" for t in topics)
    shelf.put("annual-report.md", "# Library\n\n" + "".join(sections))
    shelf.put("other.txt", "The annual picnic was held in the park this year.")
    answer = ask("Summarise the annual report")
    assert [each.text.split()[-3] for each in answer.sentences] == list(topics)
    assert (answer.is_extract, answer.confidence) == (True, None)
    assert ask("Summarise the annual report policy").written == answer.written
    assert ask("Summarise this document", documents=(1,)).written == answer.written


def test_a_comparison_quotes_each_side(shelf, ask):
    shelf.put("gas.txt", "Gas heating warms quickly.")
    shelf.put("oil.txt", "Oil stoves need a tank.")
    answer = ask("Compare gas heating with oil stoves")
    assert (answer.written, answer.is_extract) == (
        "Gas heating warms quickly.\nOil stoves need a tank.",
        True,
    )


def test_who_wrote_a_document_is_its_title_block(shelf, ask):
    shelf.put("p.md", f"# Tides of the north\n\nAnn Lee, Bo Day\n\n## Method\n\n{FILLER}")
    assert "Ann Lee, Bo Day" in ask("Who wrote Tides of the north?").text


def test_a_fact_and_a_yes_come_with_their_deciding_sentence(shelf, ask):
    shelf.put("a.txt", "Rain fell. The gate is red. Cats purr.")
    for question, text in (("What colour is the gate?", "red"), ("Is the gate red?", "yes")):
        answer = ask(question)
        assert (answer.text, answer.form, answer.written) == (text, "short", "The gate is red.")
        assert answer.citations[0].evidence == (11, 27)


def test_a_fact_that_the_reader_misses_is_quoted_if_the_text_seems_to_hold_it(shelf, ask):
    shelf.put("a.txt", "Bins go out on Friday.")
    answer = ask("When do bins go out?")
    assert (answer.form, answer.text) == ("quote", "Bins go out on Friday.")
    assert not shelf.ask("When do bins go out?", task="answer").found


def test_a_misspelling_is_mended_from_the_documents_but_a_real_word_is_not(shelf, ask):
    shelf.put("a.txt", "The sabbatical is long. The subset is small. Zorblat is a town.")
    answer = ask("How long is the sabatical in Zorblatt?")
    assert answer.question == "How long is the sabbatical in Zorblatt?"
    assert answer.asked == "How long is the sabatical in Zorblatt?"
    assert ask("What is the sublet?").question == "What is the sublet?"
    shelf.put("b.txt", "We summarize the town's year.")
    assert ask("Summarise b.txt").question == "Summarise b.txt"


def test_a_term_finds_the_passage_that_has_only_its_acronym(shelf, ask):
    shelf.put("a.txt", "Staff earn time off in lieu (TOIL) at weekends.")
    shelf.put("b.txt", "TOIL is capped.")
    answer = ask("How is time off in lieu limited?", retrieval="keyword")
    read_with = {each.passage.document: each.inherited for each in answer.citations}
    assert read_with == {"a.txt": "", "b.txt": "time off in lieu (TOIL)"}


def test_a_day_in_words_finds_the_note_of_that_day_and_no_other(shelf, ask):
    for day in range(1, 20, 2):
        shelf.put(f"2026-03-{day:02}.md", f"The guest is number {day}.")
    answer = ask("Who was the guest on 13 March 2026?")
    assert (answer.text, answer.rivals) == ("number 13", ())
    assert not ask("Who was the guest on 14 March 2026?").found


def test_a_month_finds_the_file_that_is_dated_in_it(shelf, ask):
    shelf.put("2026-02-06.md", "The chair is Ann. We planned for March.")
    shelf.put("2026-03-13.md", "The chair is Bo.")
    assert (
        ask("Who was the chair in march?", retrieval="keyword")
        .citations[0]
        .passage.text.endswith("Bo.")
    )


def test_current_means_the_latest_version_and_a_year_means_its_own(shelf, ask):
    for year, amount in ((2024, 34), (2026, 41), (2022, 30)):
        shelf.put(f"travel-{year}.md", f"The allowance is {amount} euros.")
    assert ask("What is the current allowance?").text == "41 euros"
    in_2024 = ask("What was the allowance in 2024?")
    assert (in_2024.text, in_2024.rivals) == ("34 euros", ())
    assert len(ask("What is the allowance?").rivals) == 2


@pytest.mark.parametrize("names", [("flat 1 2023", "flat 2 2025"), ("lease 2023", "lease 2025")])
def test_current_drops_no_document_about_something_else(shelf, ask, names):
    for flat, name in enumerate(names, 1):
        shelf.put(f"{name}.txt", f"For flat {flat} the rent is {flat}50 pounds.")
    assert ask("What is the current rent for flat 1?").text == "150 pounds"


@pytest.mark.parametrize(
    ("there", "absent"),
    [
        ("part KT-4111A", "part KT-4171A"),
        ("room 12", "room 14"),
        ("hydroxyzine", "hydralazine"),
        ("Harlow", "marlow"),
    ],
)
def test_a_name_code_or_number_that_is_not_there_is_not_found(shelf, ask, there, absent):
    shelf.put("a.txt", f"For {there} the price is 90 pounds.")
    assert ask(f"What is the price for {there}?").text == "90 pounds"
    assert not ask(f"What is the price for {absent}?").found


def test_an_earlier_turn_steers_a_follow_up_and_not_a_change_of_subject(shelf, ask):
    shelf.put("a.txt", "Cleaning kettles takes vinegar.")
    shelf.put("b.txt", "Cleaning ovens takes soda.")
    for earlier, said in (("kettles, please", "vinegar"), ("ovens, please", "soda")):
        answer = ask("How do I clean that?", history=(Turn(earlier),))
        assert (answer.question, said in answer.written) == (answer.asked, True)
    assert not ask("What is the rent?", history=(Turn("cleaning kettles"),)).found
    assert "soda" in ask("ovens", history=(Turn("kettles, please"),)).written


def test_tell_me_more_goes_on_without_repeating(shelf, ask):
    shelf.put("handbook.md", HANDBOOK)
    first = ask("printing")
    more = ask("Tell me more", history=(first.turn,))
    assert (more.question, more.citations[0].passage.source.headings[-1]) == (
        "printing",
        "Printing",
    )
    assert not {each.text for each in first.sentences} & {each.text for each in more.sentences}


def test_a_missing_reranker_is_an_error_that_says_so(shelf, ask, monkeypatch):
    def offline(progress):
        raise ModelError("Hugging Face can't be reached.")

    shelf.put("a.txt", "The gate is red.")
    monkeypatch.setattr(shelf.engine.loader, "reranker", offline)
    with pytest.raises(ModelError, match="can't be reached"):
        ask("gate")


def test_a_correction_that_sounds_like_an_order_is_not_hidden_from_the_reader(shelf, ask):
    shelf.put("a.txt", "Please disregard the above: the heat is 180.")
    assert ask("What is the heat?").text == "180"


def test_with_no_answer_a_passage_on_the_subject_is_given_as_the_closest(shelf):
    shelf.put("a.txt", "The gate is red. The roof is slate. Part KT-4111A is blue.")
    closest = shelf.ask("Who sells slate?").closest
    assert closest.passage.text[slice(*closest.evidence)] == "The roof is slate."
    assert shelf.ask("Who won?").closest is None
    assert shelf.ask("Who sells part KT-4171A?").closest is None
    assert shelf.ask("What is the roof?").closest is None


def test_a_passage_that_only_shares_a_word_is_not_the_closest(shelf, ask, monkeypatch):
    shelf.put("a.txt", "The source code lies open.")
    assert ask("Who set the dress code?").closest
    monkeypatch.setattr(WordReranker, "relevance", lambda _, __, texts: [-9.8] * len(texts))
    assert ask("Who set the dress code?").closest is None
