from dataclasses import replace

import pytest

from citewell.core.errors import RequestError
from citewell.core.history import correcting, erasure, reports
from citewell.core.history.file import History
from citewell.core.records.answers import Step
from citewell.core.records.questions import Request
from tests.fakes.shelf import holding

pytestmark = pytest.mark.usefixtures("no_child_parser")

SECRETS = ("zanzibar", "quokka", "marzipan", "xylophone")
TEXT = "The code is Zanzibar. Keep the quokka away from all the others at the end of the day."


@pytest.fixture
def traces(shelf, library):
    shelf.write("secret.txt", TEXT)
    shelf.write("gate.txt", "The gate is red.")
    shelf.add(shelf.folder)
    for edit in (None, "The code is Marzipan.", "The code is Xylophone."):
        if edit:
            shelf.kb.edits.edit(2, edit)
        for question in ("The code?", "The gate?", "Keep the quokka away from all the others?"):
            shelf.save(question)
    correcting.correct(shelf.kb, shelf.ask("The code?"), "Zanzibar", "The code was Zanzibar.")
    correcting.correct(shelf.kb, shelf.ask("The gate?"), "blue", None)
    library.reports.mkdir()
    for name, question in (("a.html", "The code?"), ("b.html", "The gate?")):
        answer = shelf.ask(question)
        page = answer.citations[0].passage.text
        reports.write(library.reports / name, page, shelf.kb.identity, [answer])


@pytest.fixture
def erase(shelf, library):
    def erase(*names):
        plan = erasure.plan(library, shelf.kb, erasure.find(shelf.kb, list(map(str, names))))
        erasure.erase(library, shelf.kb, plan)
        return plan

    return erase


def forget_departures(shelf):
    """As the first release did."""
    shelf.kb.db.run("DELETE FROM departed")


def test_a_word_that_mended_a_question_goes_with_the_last_document_that_had_it(shelf, home, erase):
    for name in ("a.txt", "b.txt"):
        shelf.put(name, f"The garden is in {name}.")
    shelf.put("gate.txt", "The gate is red.")
    answer = shelf.save("What is the gate for the gardenn?", task="auto", k=1)
    shelf.save("The gate?", history=(answer.turn,), k=1)
    correcting.correct(shelf.kb, answer, "blue", None)
    erase("a.txt")
    assert shelf.saved()[0] == ("What is the gate for the garden?", "red")
    erase("b.txt")
    assert shelf.saved() == [("What is the gate for the gardenn?", "red"), ("The gate?", "red")]
    assert holding(home, "garden?") == []
    assert shelf.corrected() == ["blue"]


def test_no_byte_of_the_text_is_left_even_with_another_connection_open(
    shelf, library, home, traces, erase
):
    assert all(holding(home, secret) for secret in SECRETS)
    with library.open() as other:
        assert other.documents.all()
        plan = erase("secret.txt")
        assert (holding(home, *SECRETS), len(plan.corrections)) == ([], 1)
    assert ({said for _, said in shelf.saved()}, shelf.corrected()) == ({"red"}, ["blue"])
    assert (shelf.names(), shelf.ask("The gate?").text) == (["gate.txt"], "red")
    assert [path.name for path in library.reports.iterdir()] == ["b.html"]


def renamed(shelf, text=TEXT):
    (shelf.folder / "secret.txt").unlink()
    shelf.write("new.txt", text)
    shelf.sync()


def removed(shelf, name="secret.txt"):
    shelf.kb.documents.remove_named([name])


def added_again(shelf, text=TEXT):
    removed(shelf)
    shelf.put("secret.txt", text)


def missing(shelf):
    (shelf.folder / "secret.txt").unlink()
    shelf.sync()


@pytest.mark.parametrize(
    ("change", "name"),
    [
        (removed, "Secret.txt"),
        (added_again, "secret.txt"),
        (lambda s: added_again(s, "Quite another text."), "secret.txt"),
        (missing, "secret.txt"),
        (renamed, "new.txt"),
        (lambda s: renamed(s, f"{TEXT} And one more thing."), "new.txt"),
        (lambda s: (renamed(s), removed(s, "new.txt")), "new.txt"),
        (lambda s: (s.put("copy.txt", TEXT), removed(s)), "secret.txt"),
        (lambda s: (removed(s), forget_departures(s)), "secret.txt"),
        (lambda s: (removed(s), forget_departures(s), s.put("new.txt", TEXT)), "new.txt"),
    ],
)
def test_a_document_is_erased_whatever_became_of_its_file(shelf, home, traces, erase, change, name):
    change(shelf)
    erase(name)
    assert (holding(home, *SECRETS), shelf.corrected()) == ([], ["blue"])


def test_an_erased_file_that_was_away_is_not_imported_when_it_returns(shelf, traces, erase):
    missing(shelf)
    erase("secret.txt")
    shelf.write("secret.txt", TEXT)
    assert shelf.sync()["secret.txt"] == "skipped"


def test_what_may_still_hold_its_text_is_named(shelf, traces, erase):
    renamed(shelf, f"{TEXT} And one more thing.")
    assert [each.name for each in erase("secret.txt").successors] == ["new.txt"]


def test_a_file_with_no_record_points_to_the_names_that_it_may_have_had(shelf, traces, erase):
    renamed(shelf)
    removed(shelf, "new.txt")
    forget_departures(shelf)
    assert [each.name for each in erase("new.txt").doubtful] == ["secret.txt"]


def test_corrections_that_merely_share_its_words_stay(shelf, erase):
    shelf.put("pets.txt", "The count is 3. The cat is in.")
    shelf.put("data.txt", "Level 2 says yes.")
    correcting.correct(shelf.kb, shelf.ask("The count?"), "2", None)
    correcting.add(shelf.kb, "Is the cat in?", "answer", "yes", None)
    correcting.add(shelf.kb, "Which level?", "answer", "2", None)
    assert [each.question for each in erase("data.txt").corrections] == ["Which level?"]
    assert shelf.corrected() == ["2", "yes"]


def test_a_report_goes_for_showing_the_document_and_not_for_a_name(shelf, library, erase):
    shelf.put("data.txt", TEXT)
    shelf.put("metadata.txt", "The gate is red.")
    library.reports.mkdir()
    gate, code = shelf.ask("The gate?"), shelf.ask("The code?")
    reports.write(library.reports / "mine.html", "metadata.txt", shelf.kb.identity, [gate])
    reports.write(library.reports / "another's.html", "data.txt", "another", [code])
    for name, text in (("old.html", "The gate is red."), ("old secret.html", TEXT)):
        (library.reports / name).write_text(f"<summary>metadata.txt</summary>{text}</details>")
    assert [path.name for path in erase("data.txt").reports] == ["old secret.html"]
    assert len(list(library.reports.iterdir())) == 3


@pytest.mark.parametrize("is_recorded", [True, False])
def test_a_namesake_in_another_folder_keeps_its_answers(shelf, erase, is_recorded):
    shelf.put("a/notes.txt", "The gate is red.")
    shelf.save("The gate?")
    removed(shelf, "notes.txt")
    if not is_recorded:
        forget_departures(shelf)
    shelf.put("b/notes.txt", "The roof is slate.")
    shelf.save("The roof?")
    erase(shelf.folder / "b" / "notes.txt")
    assert shelf.saved() == [("The gate?", "red")]


def test_two_departed_namesakes_must_be_told_apart(shelf, erase):
    for folder in "ab":
        shelf.put(f"{folder}/notes.txt", f"Notes of {folder}.")
        removed(shelf, "notes.txt")
    with pytest.raises(RequestError, match="Say which"):
        erase("notes.txt")
    assert len(erase(shelf.folder / "a").documents) == 1


def test_namesakes_that_left_with_no_record_are_erased_by_number(shelf, erase):
    for folder, text in (("a", "The gate is red."), ("b", "The roof is slate.")):
        shelf.put(f"{folder}/notes.txt", text)
        shelf.save(f"{text[:8]}?")
        removed(shelf, "notes.txt")
    forget_departures(shelf)
    with pytest.raises(RequestError, match="#2, #1"):
        erase(shelf.folder / "b" / "notes.txt")
    erase("#2")
    assert shelf.saved() == [("The gate?", "red")]


def test_a_question_that_shares_a_turn_of_phrase_stays(shelf, traces, erase):
    questions = "Who pays at the end of the month?", "And the gate at the end of the day?"
    for question in questions:
        shelf.save(question)
    erase("secret.txt")
    assert {question for question, _ in shelf.saved()} >= set(questions)


def test_what_came_from_an_erased_answer_or_correction_goes_too(shelf, home, erase):
    shelf.put("secret.txt", TEXT)
    answer = shelf.save("The code?")
    request = Request(question="Where does Zanzibar lie?")
    follow_up = replace(shelf.ask(request.question), asked="Where does it lie?", text=None)
    with History(shelf.kb.path) as history:
        history.entries.add(request, follow_up)
    for right in ("Marzipan", "Xylophone"):
        correcting.correct(shelf.kb, answer, right, f"The password is {right}.")
        assert shelf.save("The password?").text == right
    erase("secret.txt")
    assert (holding(home, *SECRETS), shelf.saved()) == ([], [])


def test_a_follow_up_that_took_a_few_words_of_a_long_answer_goes_too(shelf, home, erase):
    shelf.put("secret.txt", TEXT)
    asked = Request(question="Why the code?")
    first = replace(shelf.ask(asked.question), text="It was chosen in Zanzibar, last year.")
    follow_up = replace(first, question="Where does Zanzibar lie?", asked="Where does it lie?")
    with History(shelf.kb.path) as history:
        history.entries.add(asked, first)
        history.entries.add(asked, replace(follow_up, text=None, citations=()))
    erase("secret.txt")
    assert shelf.saved() == []


def test_a_deleted_note_can_be_erased(shelf, home, erase):
    shelf.kb.edits.delete(shelf.kb.edits.add_note("Code", TEXT).id)
    erase("code")
    assert holding(home, *SECRETS) == []


def test_a_plan_and_an_unknown_name_erase_nothing(shelf, library, traces, erase):
    before = shelf.saved()
    assert erasure.plan(library, shelf.kb, erasure.find(shelf.kb, ["secret.txt"])).answers
    with pytest.raises(RequestError, match="no document called"):
        erase("secret.txt", "absent.txt")
    assert ("secret.txt" in shelf.names(), shelf.saved()) == (True, before)


def test_erasing_that_was_cut_short_is_finished_by_a_sync(shelf, library, home):
    shelf.put("secret.txt", TEXT)
    shelf.kb.documents.erase([1])
    assert "unfinished erasing" in library.check(None)[0]
    shelf.sync()
    assert holding(home, *SECRETS) == []


def test_an_answer_goes_if_one_of_its_steps_came_from_the_document(shelf, erase):
    shelf.put("secret.txt", TEXT)
    shelf.put("gate.txt", "The gate is red.")
    request = Request(question="The gate?", k=1)
    answer = shelf.engine.ask(shelf.kb, request)
    with History(shelf.kb.path) as history:
        history.entries.add(request, replace(answer, steps=(Step("The code?", "Zanzibar", 1),)))
        history.entries.add(request, answer, "another thread")
    assert len(erase("secret.txt").answers) == len(shelf.saved()) == 1
