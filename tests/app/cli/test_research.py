import json

import pytest


@pytest.fixture(autouse=True)
def documents(run, folder):
    for name, text in {
        "a.txt": "The gate is red.",
        "b.md": "The gate is green.",
        "c.txt": "Cats purr.",
    }.items():
        (folder / name).write_text(text)
    run("add", ".")


def test_each_document_is_asked_on_its_own(run, folder):
    rows = run("ask", "What is the gate?", "--each", "--export", "t.csv", "--json")["documents"]
    assert [(r["document"], r["answer"]) for r in rows] == [
        ("a.txt", "red"),
        ("b.md", "green"),
        ("c.txt", None),
    ]
    assert "c.txt,no," in (folder / "t.csv").read_text("utf-8-sig")
    table = run("ask", "What is the gate?", "--each", "--in", "c.txt").splitlines()
    assert [line.split() for line in table] == [
        ["Document", "Answer", "Confidence", "Page"],
        ["c.txt", "Not", "found"],
    ]


def test_a_follow_up_is_shown_as_understood_and_the_last_turn_is_no_evidence(run):
    after = "--after", "What is the gate?"
    assert "Understood as: What colour is the gate?\nred" in run(
        "ask", "What colour is it?", *after, "--in", "a.txt"
    )
    assert not run("ask", "And the roof?", *after, "--json")["found"]


def test_saved_answers_can_be_pinned_rechecked_and_erased(run):
    run("ask", "Unsaved?")
    run("ask", "What is the gate?", "--in", "a.txt", "--save")
    run("history", "pin", 1)
    run("passages", "edit", 1, "--text", "The gate is blue.")
    assert "red → blue" in run("history", "recheck")
    assert "The gate is «red»." in run("history", "show", 1)
    assert [(e["answer"], e["pinned"]) for e in run("history", "list", "--json")] == [
        ("blue", True),
        ("red", False),
    ]
    assert "no entry 9" in run("history", "delete", 1, 9, status=1)
    assert run("history", "pin", 1, 1).strip() == "Pinned 1 answer."
    assert run("remove", "a.txt", "--permanently", "--json")["erased_answers"] == 2
    assert run("history", "list", "--json") == []


def test_a_search_can_be_narrowed_by_type_and_date(run):
    assert [p["document"] for p in run("search", "gate", "--type", "md", "--json")["passages"]] == [
        "b.md"
    ]
    assert run("search", "gate", "--until", "1999-12-31", "--json")["passages"] == []


def test_a_bad_export_is_refused_before_any_question(run):
    assert run("ask", "What is the gate?", "--export", "nowhere/a.csv", status=1).startswith(
        "Error: Answers can't"
    )


def test_a_batch_line_may_name_its_document_and_the_turns_before_it(run, folder):
    lines = [
        {"question": "What is the gate?", "document": "b.md"},
        {
            "question": "What colour is it?",
            "document": "a.txt",
            "history": [{"question": "What is the gate?", "answer": "a gate"}],
        },
    ]
    (folder / "q.jsonl").write_text("\n".join(map(json.dumps, lines)))
    answers = run("ask", "--batch", "q.jsonl", "--json")
    assert [(each["answer"], each["asked"], each["question"]) for each in answers] == [
        ("green", "What is the gate?", "What is the gate?"),
        ("red", "What colour is it?", "What colour is the gate?"),
    ]
    found = run("search", "--batch", "q.jsonl", "--json")
    assert [each["passages"][0]["document"] for each in found] == ["b.md", "a.txt"]


@pytest.mark.parametrize(
    ("extra", "message"), [({"document": "z.txt"}, "no document"), ({"history": ["Hi"]}, "history")]
)
def test_a_bad_batch_line_is_named_before_anything_is_asked(run, folder, extra, message):
    lines = {"question": "What is the gate?"}, {"question": "What is the gate?", **extra}
    (folder / "q.jsonl").write_text("\n".join(map(json.dumps, lines)))
    said = run("ask", "--batch", "q.jsonl", status=1)
    assert (said.startswith("Error: q.jsonl, line 2"), message in said) == (True, True)


def test_a_stream_is_one_line_an_event_and_ends_with_the_answer(run):
    asked = "ask", "Why the gate?", "--in", "a.txt", "--task", "explain", "--json"
    events, plain = run(*asked, "--stream"), run(*asked)
    assert [each["event"] for each in events] == ["passages", "quick", "text", "text", "answer"]
    assert (events[0]["passages"][0]["document"], events[1]["answer"]) == ("a.txt", "red")
    assert events[-1].keys() == {"event", *plain}
    assert events[2]["text"] + events[3]["text"] == events[-1]["answer"] == plain["answer"]


def test_a_quote_has_its_form_sentences_and_evidence_and_comes_back_from_the_history(run):
    answer = run("ask", "cats", "--save", "--json")
    assert (answer["form"], answer["task"], answer["effort"]) == ("quote", "explain", "quick")
    assert answer["answer"] == answer["written"] == "Cats purr."
    assert answer["sentences"] == [
        {"text": "Cats purr.", "passage_id": 3, "posterior": [1, 0, 0], "wording": False}
    ]
    assert answer["citations"][0]["evidence"] == [0, 10]
    del answer["knowledge_base"]
    assert answer.items() <= run("history", "show", 1, "--json").items()
    assert "1 pinned" in run("history", "pin", 1) + run("history", "recheck")


def test_the_rows_of_a_calculation_are_exported(run, folder):
    (folder / "bills.csv").write_text("Firm,Note,Amount\nAqua,=1+1,40\nVolt,,65\nAqua,late,-2\n")
    run("add", "bills.csv")
    asked = "ask", "What is the total amount for Aqua?", "--export-rows", "rows.csv"
    assert run(*asked, "--json")["answer"] == "38"
    rows = (folder / "rows.csv").read_text("utf-8-sig").splitlines()
    assert rows == ["Firm,Note,Amount", "Aqua,'=1+1,40", "Aqua,late,-2"]
    assert "single question" in run(*asked, "--each", status=2)
    assert "has no rows" in run("ask", "What is the gate?", *asked[2:], status=1)
