"""A mute or a deletion follows its text when the file changes."""

import json

import pytest

from citewell.core.store import staging
from tests.fakes.files import write_pdf
from tests.fakes.shelf import corpus

pytestmark = pytest.mark.usefixtures("no_child_parser")

CODE, BINS = "The alarm code is 4821.", "Bins go out on Tuesday."
RENT, ROOF = "The rent is due on the first of the month.", "The roof is made of slate."
NEW = "Parking costs nothing at weekends."


def paragraphs(*texts):
    return "\n\n".join(texts)


def shown(shelf):
    return " ".join(" ".join(p.text for p in shelf.passages() if p.state == "active").split())


def hide(shelf, word, way="mute"):
    for passage in shelf.passages(words=word):
        getattr(shelf.kb.edits, way)(passage.id)


@pytest.fixture
def house(shelf):
    """A watched file whose middle paragraph is muted."""
    shelf.write("a.txt", f"{CODE} {BINS}")
    shelf.add(shelf.folder)
    hide(shelf, "4821")
    shelf.put("a.txt", paragraphs(RENT, f"{CODE} {BINS}", ROOF))
    assert shown(shelf) == f"{RENT} {ROOF}"
    return shelf


@pytest.mark.parametrize(
    "now",
    [
        [RENT, f"{CODE} Bins go out on Friday.", ROOF],
        [RENT, f"The new alarm code is 4821. {BINS}", ROOF],
        [RENT, f"The alarm code is 9053. {BINS}", ROOF],
        [RENT, "To disarm, key in 4821. Recycling is collected weekly.", ROOF],
        [RENT, CODE, "Keep it secret.", BINS, ROOF],
        [RENT, "Alarm:\n- front, 4821\n- back, 4821\nBins: Tuesday", ROOF],
        [BINS, RENT, ROOF, "Type 4821 to get in."],
        [f"{RENT} The ALARM code is 4821! {ROOF}"],
    ],
)
def test_a_mute_follows_its_text_however_that_is_reworded_or_moved(house, now):
    house.put("a.txt", paragraphs(*now))
    assert shown(house) == f"{RENT} {ROOF}"
    assert all("4821" not in text for text in house.search("What is the alarm code?"))


def test_what_was_visible_stays_so_even_when_it_changes_too(house):
    rent = RENT.replace("first", "last")
    house.put("a.txt", paragraphs(rent, f"{CODE} Bins go out on Friday.", ROOF, NEW))
    assert shown(house) == f"{rent} {ROOF} {NEW}"


def test_other_text_in_its_place_is_not_hidden(house):
    house.put("a.txt", paragraphs(RENT, NEW, ROOF))
    assert shown(house) == f"{RENT} {NEW} {ROOF}"


def test_it_stays_hidden_through_many_versions_and_after_being_left_out_of_one(house):
    for middle in (
        f"{CODE} Bins go out on Friday.",
        BINS,
        NEW,
        f"Our alarm code is 4821.\n\n{NEW}",
    ):
        house.put("a.txt", paragraphs(RENT, middle, ROOF))
        assert ("4821" in shown(house), "Bins" in shown(house)) == (False, False)
    assert NEW in shown(house)


def test_what_the_person_restores_stays_restored(house):
    house.put("a.txt", paragraphs(RENT, f"{CODE} Bins go out on Friday.", ROOF))
    hide(house, "4821", "restore")
    house.put("a.txt", paragraphs(RENT, f"{CODE} Bins go out on Monday.", ROOF))
    assert f"{CODE} Bins go out on Monday." in shown(house)


@pytest.mark.parametrize("others", [[RENT, ROOF], []])
def test_it_follows_a_file_that_is_renamed_and_changed_at_once(house, others):
    (house.folder / "a.txt").unlink()
    house.write("b.txt", paragraphs(f"{CODE} Bins go out on Friday.", *others))
    house.sync()
    assert (house.names(), shown(house)) == (["b.txt"], " ".join(others))


@pytest.mark.parametrize(("way", "state"), [("mute", "muted"), ("delete", "deleted")])
@pytest.mark.parametrize("is_large", [False, True])
def test_a_corpus_line_is_followed_by_its_words_or_its_id(shelf, monkeypatch, way, state, is_large):
    monkeypatch.setattr(staging, "_SMALL_CORPUS", 0 if is_large else 100)

    def line(text):
        return json.dumps({"id": "door", "text": text})

    shelf.put("a.jsonl", corpus(RENT, CODE) + line("Knock twice."))
    hide(shelf, "4821", way), hide(shelf, "knock", way)
    shelf.put("a.jsonl", corpus(NEW, RENT, f"Note: {CODE}") + line("Ring once."))
    assert shown(shelf) == f"{NEW} {RENT}"
    assert [each.state for each in shelf.passages(changed=True)] == [state] * 2


def test_a_muted_edit_hides_the_files_new_text_too(shelf):
    shelf.put("a.txt", f"{CODE} {BINS}")
    shelf.kb.edits.edit(1, "The alarm code is 9053.")
    shelf.kb.edits.mute(1)
    shelf.put("a.txt", f"{CODE} Bins go out on Friday.")
    assert shown(shelf) == ""


def test_what_an_edit_took_out_stays_out(shelf):
    shelf.put("a.txt", f"{CODE} {BINS}")
    shelf.kb.edits.edit(1, BINS)
    for day in ("Friday", "Monday"):
        shelf.put("a.txt", f"{CODE} Bins go out on {day}.")
        assert ("4821" in shown(shelf), day in shown(shelf)) == (False, True)


def test_rows_stay_hidden_and_new_rows_of_the_same_table_do_not(shelf):
    shelf.put("a.csv", "Firm,Amount,Note\nAqua,40,Late. Disputed.\nVolt,65,Paid\n")
    shelf.kb.edits.mute(1)
    shelf.put(
        "a.csv", "Firm,Amount,Note\nAqua,41,Late. Settled.\nVolt,65,Paid\nGas,7,Due\nOil,9,Due"
    )
    assert shown(shelf) == "Firm: Gas; Amount: 7; Note: Due Firm: Oil; Amount: 9; Note: Due"
    assert shelf.ask("What is the total amount?", task="auto").text == "16"


def test_a_mute_follows_its_text_to_another_page(shelf):
    path = write_pdf(shelf.folder / "a.pdf", [f"{CODE} {BINS}"])
    shelf.add(path)
    shelf.kb.edits.mute(1)
    shelf.add(write_pdf(path, [RENT, f"{CODE} Bins go out on Friday."]))
    assert shown(shelf) == RENT
