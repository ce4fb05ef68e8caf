from pathlib import Path

import pytest


@pytest.fixture
def quiz(run, folder):
    (folder / "a.txt").write_text("The gate is <script>red</script> {{ 7 * 7 }}.")
    run("add", "a.txt")
    (folder / "q.csv").write_text("question,answer\nThe <b>gate</b>?,blue\nWho won?,\nWhy?,so")


def test_evaluate_gives_the_promised_fields_and_a_report_in_which_text_stays_text(run, quiz):
    scores = run("evaluate", "q.csv", "--limit", 2, "--json")
    assert scores.keys() >= {"f1", "citation_accuracy", "seconds_per_question", "rouge_l", "bleu_1"}
    assert scores["recall"] == {"1": None, "5": None, "10": None}
    assert [scores[key] for key in ("questions", "exact_match", "answered", "false_answers")] == [
        2,
        0,
        1,
        0,
    ]
    page = Path(scores["report"]).read_text(encoding="utf-8")
    assert "&lt;script&gt;red&lt;/script&gt; {{ 7 * 7 }}" in page
    assert "<script" not in page
    assert "<b>" not in page


def test_evaluate_takes_asks_flags_and_prints_a_table(run, quiz, folder):
    printed = run(
        "evaluate", "q.csv", "--variant", "token", "--always-answer", "--report", "r.html"
    )
    assert "Answered, of those without" in printed
    assert "RAG-Token" in (folder / "r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("report", ["q.csv", "nowhere/r.html"])
def test_a_report_that_cannot_or_must_not_be_written_is_refused_first(run, quiz, report):
    assert "Name an .html file" in run("evaluate", "q.csv", "--report", report, status=1)


def test_ask_shows_tasks_memory_and_disagreement(run, folder):
    for name, colour in (("a", "red"), ("b", "green")):
        (folder / f"{name}.txt").write_text(f"The gate is {colour}.")
    run("add", "a.txt", "b.txt")
    asked = "ask", "What is the gate?", "--retrieval", "keyword"
    assert "The sources disagree:\n    red  [1] a.txt\n    green  [2] b.txt" in run(*asked)
    answer = run(*asked, "--without", 1, "--without-documents", "--json")
    assert (answer["answer"], answer["without_documents"]) == ("green", "perhaps")
    assert "Cats like fish. [unsupported]" in run(*asked, "--task", "explain")
    assert (
        run("ask", "The gate is red", "--task", "check", "--in", "b.txt", "--json")["answer"]
        == "refuted"
    )
