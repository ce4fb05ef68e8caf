import pytest

MAIL = "From: {0}\nTo: me@example.org\nSubject: {1}\nDate: {2} 09:00:00 +0000\n\nHello there.\n"


@pytest.fixture
def house(shelf):
    shelf.write("council/minutes/2025-02-02.md", "The hall was booked.")
    shelf.write("council/minutes/2026-01-15.md", "The fence was mended.")
    shelf.write("council/meeting-rules.md", "The quorum is five.")
    shelf.write("recipes/pie.md", "---\ntags: [freezer, fish]\n---\n# Pie\n\nPoach it.")
    shelf.write("recipes/soup.md", "# Soup\n\nSimmer it. #freezer")
    shelf.write("recipes/salad.txt", "Never put it in the freezer.")
    shelf.add(shelf.folder)
    return shelf


@pytest.mark.parametrize(
    ("question", "lines"),
    [
        (
            "how many sets of council minutes do i have",
            ["2 documents:", "2025-02-02.md", "2026-01-15.md"],
        ),
        ("What's in the recipes folder?", ["3 documents:", "pie.md", "salad.txt", "soup.md"]),
        ("Which notes are tagged freezer?", ["2 documents tagged “freezer”:", "pie.md", "soup.md"]),
        ("list my minutes from last year", ["1 document dated 2025:", "2025-02-02.md"]),
        ("which of the minutes is most recent", ["2026-01-15.md (15 January 2026)"]),
    ],
)
def test_documents_are_counted_and_listed(house, ask, question, lines):
    assert ask(question).text.splitlines() == lines


def test_only_the_documents_that_are_asked_are_counted(house, ask):
    some = house.kb.documents.find_all(["pie.md", "soup.md"])
    assert ask("How many documents do I have?").text.startswith("6 documents")
    assert ask("How many documents do I have?", documents=some).text.startswith("2 documents")


def test_a_tag_that_no_note_has_is_said_to_be_so(house, ask):
    answer = ask("Which notes are tagged urgent?")
    assert (answer.found, answer.notices[-1][:32]) == (False, "No document is tagged “urgent”. ")


@pytest.mark.parametrize(
    "question",
    [
        "How many days off do I have?",
        "What documents do I need to book the hall?",
        "how many invoices do i have",
    ],
)
def test_a_question_that_only_looks_like_one_goes_the_ordinary_way(house, ask, question):
    assert ask(question).form != "documents"


def test_things_inside_one_document_are_not_counted_as_that_document(shelf, ask):
    shelf.put("invoice-list.csv", "Invoice,Amount\nA1,40\nA2,65\nA3,42\n")
    shelf.put("recipes.md", "# Pie\n\nPoach it.\n\n# Soup\n\nSimmer it.")
    assert ask("How many invoices are there?").text == "3"
    assert ask("How many recipes do I have?").form != "documents"


def test_a_mailbox_is_counted_by_its_messages(shelf, ask):
    letters = [
        ("Ann Lee <a@example.org>", "Keys", "Tue, 10 Mar 2026"),
        ("Bo <b@example.org>", "Van", "Tue, 10 Mar 2026"),
    ]
    box = "".join(f"From x Tue Mar 10 09:00:00 2026\n{MAIL.format(*each)}\n" for each in letters)
    shelf.put("box.mbox", box)
    shelf.put("rent.eml", MAIL.format("Ann Lee <a@example.org>", "Rent", "Mon, 2 Feb 2026"))
    assert ask("How many emails do I have?").text.startswith("3 messages")
    assert ask("How many emails are from Ann?").text.startswith("2 messages from “Ann”")
    assert ask("what emails did i get yesterday").text.startswith("2 messages dated 10 March 2026")


def test_a_list_is_counted_whole_however_many_passages_it_takes(shelf, ask):
    trees = "\n".join(f"- Pippin number {n}, planted beside the wall" for n in range(60))
    shelf.put("orchard.md", f"# Trees\n\n{trees}\n\n# Tools\n\n- Spade\n- Saw")
    assert len(shelf.passages()) > 3
    assert (ask("How many trees are listed?").text, ask("how many tools are listed").text) == (
        "60",
        "2",
    )


def test_numbered_steps_are_counted_past_their_remarks_and_their_own_items(shelf, ask):
    shelf.put("steps.md", "# Steps\n\n1. Drain.\n   - Slowly\n2. Rinse.\n\nTake care.\n\n3. Fill.")
    assert ask("How many steps are listed?").text == "3"


def test_tasks_go_by_their_ticks(shelf, ask):
    shelf.put("move.md", "# Moving\n\n- [x] Book the van\n- [ ] Redirect the post")
    shelf.put("garden.md", "# Garden\n\n- [ ] Prune the roses\n- [x] Mow")
    assert ask("Which tasks are still open?").text.splitlines()[0] == "2 of 4 tasks open:"
    assert ask("What is left to do for the garden?").text == "1 of 2 tasks open:\nPrune the roses"
    assert ask("Which tasks are done?").text.splitlines()[1:] == ["Book the van", "Mow"]
    asked = (
        "Have I redirected the post?",
        "Have I booked the van yet?",
        "do i still need to book the van",
    )
    assert [ask(each).text for each in asked] == ["no", "yes", "no"]
