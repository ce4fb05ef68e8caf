import pytest

from tests.fakes.shelf import corpus


def said(shelf, question, *texts, task="answer"):
    for number, text in enumerate(texts):
        shelf.put(f"{'abc'[number]}.txt", text)
    answer = shelf.ask(question, task=task, retrieval="keyword", always_answer=True)
    return {answer.text, *(each.text for each in answer.rivals)}


@pytest.mark.parametrize(
    ("one", "other"),
    [("1.5%", "15%"), ("£9,40", "£940"), ("Ann Lee", "Bo Day"), ("1 May", "31 May")],
)
def test_the_same_sentence_with_another_value_disagrees(shelf, one, other):
    one = one.replace(".", ",")  # The stand-in reader stops at a full stop.
    assert said(shelf, "The fee?", f"The fee is {one}.", f"The fee is {other}.") == {one, other}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The late fee comes to 1.5% a month.", "The late fee comes to 15% a month."),
        ("The late fee comes to £9.40 a month.", "The late fee comes to £940 a month."),
        ("A late fee is allowed here.", "A late fee is not allowed here."),
    ],
)
def test_a_quote_is_contradicted_by_its_twin(shelf, one, other):
    assert said(shelf, "late fee", one, other, task="auto") == {one, other}


def test_another_document_may_give_another_figure_in_its_own_words(shelf):
    texts = "The fee is 40 pounds.", "From now on, for every one of us, the fee is 55 pounds."
    assert said(shelf, "The fee?", *texts) == {"40 pounds", "55 pounds"}


@pytest.mark.parametrize(
    "other",
    [
        "In 2021 in Leeds the fee is 55 pounds.",
        "In 2020 in York the fee is 55 pounds.",
        "In 2020 in Leeds the fee is 40 pounds or so.",
        "In 2020 in Leeds the rent is 55 pounds.",
    ],
)
def test_another_year_place_or_thing_is_no_disagreement(shelf, other):
    first = "In 2020 in Leeds the fee is 40 pounds."
    assert said(shelf, "The fee in Leeds in 2020?", first, other) == {"40 pounds"}


def test_parallel_sections_do_not_disagree(shelf):
    sections = (
        f"## {n}\n\nFor each visit here the fee is {f} pounds.\n\n"
        for n, f in (("Zoo", 4), ("Pool", 5))
    )
    shelf.put("a.md", "".join(sections))
    assert shelf.ask("The fee?").rivals == ()


def test_a_conflicting_copy_within_a_corpus_disagrees(shelf):
    shelf.put(
        "c.jsonl", corpus("Rain fell. The fee is 40 pounds.", "Rain fell. The fee is 55 pounds.")
    )
    assert len(shelf.ask("The fee?").rivals) == 1
