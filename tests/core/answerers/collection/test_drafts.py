import pytest

from citewell.core.history import provenance
from citewell.core.history.file import History

REQUEST = "Write an email to the landlord about the deposit"
DRAFT = """Dear [Landlord],
I hope you are well. The deposit is 1200 pounds. The deposit earns interest at 4%.
Tenants get a free parking space.
Kind regards,"""


@pytest.fixture
def writer(shelf):
    shelf.put("lease.txt", "The deposit is 1200 pounds.")
    shelf.engine.loader.scripted.replies = [DRAFT]
    return shelf.engine.loader.scripted


def test_facts_are_cited_or_marked_and_the_rest_is_wording(writer, ask):
    answer = ask(REQUEST, effort="careful")
    assert answer.form == "draft"
    assert answer.text == DRAFT.replace("4%.", "4%. [unsupported]").replace(
        "space.", "space. [unsupported]"
    )
    assert [each.text for each in answer.sentences if each.passage_id] == [
        "The deposit is 1200 pounds."
    ]
    assert answer.body.wording == ("Dear [Landlord],", "I hope you are well.", "Kind regards,")
    assert "2 sentences" in answer.notices[0]


def test_no_document_vouches_for_the_persons_own_circumstances(writer, shelf, ask):
    shelf.put("form.txt", "Tick if true: my deposit is overdue.")
    writer.replies = ["My deposit is overdue. The deposit is [1300] pounds."]
    assert ask(REQUEST, effort="careful").text.count("[unsupported]") == 2


def test_an_item_of_a_list_is_checked_even_if_it_is_only_a_name(writer, ask):
    writer.replies = ["The deposit is 1200 pounds.\n1. Huawei Technologies Company"]
    answer = ask(REQUEST, effort="careful")
    assert answer.text.endswith("Company [unsupported]")
    assert answer.body.wording == ()


def test_a_follow_up_rewrites_the_draft_from_the_same_sources(writer, ask):
    first = ask(REQUEST, effort="careful")
    writer.replies = ["The deposit is 1200 pounds.", "Hi! The deposit is 1200 pounds."]
    second = ask("make it shorter", effort="careful", history=(first.turn,))
    third = ask("friendlier please", effort="careful", history=(second.turn,))
    assert (second.form, second.text, third.form) == (
        "draft",
        "The deposit is 1200 pounds.",
        "draft",
    )
    assert "Kind regards" in writer.messages[1]
    assert "[unsupported]" not in writer.messages[1]
    assert "make it shorter" in writer.messages[1]
    assert "lease.txt" in writer.messages[2]


def test_quick_says_that_it_needs_careful(writer, ask):
    answer = ask(REQUEST)
    assert (answer.found, writer.messages) == (False, [])
    assert "needs Careful" in answer.notices[-1]


def test_nothing_is_drafted_from_no_sources(writer, ask, monkeypatch):
    monkeypatch.setattr("citewell.core.retrieval.scoring.UNRELATED", -5)
    assert not ask("Write a letter to the vet about worming tablets", effort="careful").found
    assert writer.messages == []


def test_a_draft_rests_on_every_document_that_was_read(writer, shelf, ask):
    shelf.put("scheme.txt", "The deposit scheme pays 4% interest.")
    answer = ask(REQUEST, effort="careful")
    assert sorted(provenance.sources(answer).values()) == ["lease.txt", "scheme.txt"]


@pytest.mark.parametrize(
    "question",
    [
        REQUEST,
        "What changed?",
        "List my documents",
        "make a table of the deposit in each lease",
        "What is on page 9?",
    ],
)
def test_every_form_comes_back_from_the_history_as_it_was(writer, shelf, question):
    shelf.put("lease-v2.txt", "The deposit is 1300 pounds.")
    answer = shelf.save(question, task="auto", effort="careful" if question == REQUEST else "quick")
    with History(shelf.kb.path) as history:
        (entry,) = history.entries.all()
    assert entry.answer == answer
    assert type(answer.body).__name__ in (
        "Composed",
        "Changes",
        "Catalogued",
        "Tabulated",
        "Declined",
    )
