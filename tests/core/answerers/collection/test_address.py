import pytest
from reportlab.pdfgen.canvas import Canvas

TERMS = """# Unit terms

## 1. Term

1.1 The hire runs from month to month.

## 2. Use

2.1 The corridor is clear.

2.2 The Customer must not:

(a) store petrol;

(b) keep animals, except:

(i) goldfish; or

(ii) bees;

(c) sleep in the unit.

## Appendix A: Prices

The padlock is five pounds.
"""


def pages(shelf, name, *texts):
    canvas = Canvas(str(shelf.folder / name))
    for text in texts:
        canvas.drawString(72, 700, text)
        canvas.showPage()
    canvas.save()
    shelf.add(shelf.folder / name)


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("What does clause 1.1 say?", "1.1 The hire runs from month to month."),
        ("clause 2.2(c)", "2.2 The Customer must not:\n(c) sleep in the unit."),
        ("show me section 2.2(b)(ii) of the terms", "(b) keep animals, except:\n(ii) bees;"),
        ("Tell me about section 1", "1. Term\n1.1 The hire runs from month to month."),
        ("what's in appendix A", "Appendix A: Prices\nThe padlock is five pounds."),
    ],
)
def test_a_clause_is_quoted_with_the_words_that_lead_up_to_it(shelf, ask, question, text):
    shelf.put("terms.md", TERMS)
    assert ask(question).text == text


def test_a_page_comes_from_the_document_that_is_named_and_needs_no_reader(shelf, ask):
    pages(shelf, "garden-rules.pdf", "Sheds must be green.", "Hens must be shut in.")
    pages(shelf, "boat-manual.pdf", "Check the bilge.", "Coil the ropes.", "Lock the hatch.")
    shelf.engine.loader.loaded.clear()
    assert ask("What is on page 2 of the garden rules?").text == "Hens must be shut in."
    assert ask("read me the last page of the boat manual").text == "Lock the hatch."
    assert ask("What is on page 3?").text == "Lock the hatch."
    assert ask("How many pages does the boat manual have?").text == "boat-manual.pdf: 3 pages"
    assert shelf.engine.loader.loaded == []


def test_a_page_is_never_guessed(shelf, ask):
    pages(shelf, "garden-rules.pdf", "Sheds must be green.", "Hens must be shut in.")
    pages(shelf, "boat-manual.pdf", "Check the bilge.", "Coil the ropes.", "Lock the hatch.")
    either, missing = ask("What is on page 2?"), ask("What is on page 3 of the garden rules?")
    assert not either.found
    assert "boat-manual.pdf, garden-rules.pdf" in either.notices[-1]
    assert not missing.found
    assert "ends on page 2" in missing.notices[-1]


def test_a_follow_up_stays_in_the_document(shelf, ask):
    pages(shelf, "garden-rules.pdf", "Sheds must be green.", "Hens must be shut in.")
    pages(shelf, "boat-manual.pdf", "Check the bilge.", "Coil the ropes.")
    first = ask("What is on page 1 of the boat manual?")
    assert ask("and page 2?", history=(first.turn,)).text == "Coil the ropes."


def test_a_question_at_an_address_reads_only_what_is_there(shelf, ask):
    pages(shelf, "gates.pdf", "The gate is red.", "The gate is blue.")
    answer = ask("What colour is the gate on page 2?")
    assert (answer.text, [each.passage.source.page for each in answer.citations]) == ("blue", [2])


def test_careful_sums_up_a_long_clause_only_if_it_is_asked_to(shelf, ask):
    rules = " ".join(f"Rule number {n} is about the gate." for n in range(30))
    shelf.put("rules.md", f"# 1. Gates\n\n{rules}\n\n# 2. Sheds\n\n{rules.replace('gate', 'shed')}")
    said = "Rule number 3 is about the gate. Rule number 9 is about the gate."
    shelf.engine.loader.scripted.replies = [f"{said} Gates cost 400 pounds."]
    assert ask("What does section 1 say?", effort="careful").form == "quote"
    assert ask("Summarise section 1", effort="careful").text == said


def test_a_muted_passage_stays_out(shelf, ask):
    pages(shelf, "gates.pdf", "The gate is red.", "The code is 4471.", "The end.")
    shelf.kb.edits.mute(shelf.passages(words="code")[0].id)
    assert not ask("What is on page 2?").found


def test_a_section_that_is_only_spoken_of_is_answered_in_the_ordinary_way(shelf, ask):
    shelf.put("law.txt", "Under section 504 the ramp is compulsory.")
    assert "compulsory" in ask("What does section 504 say about the ramp?").written
