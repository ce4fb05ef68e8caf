import subprocess
import sys
from pathlib import Path

import click
import pytest

from citewell.app.cli.main import cli
from tests.fakes.files import write_pdf

PASSAGE_FIELDS = {"passage_id", "source_id", "document", "title", "page", "text", "edited", "muted"}


@pytest.fixture
def lease(run, folder):
    write_pdf(folder / "lease.pdf", ["The rent is 940 pounds.", "The gate is dark red."])
    return run("add", "lease.pdf", "--json")


def every_command(group=cli, words="citewell"):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from every_command(command, f"{words} {name}")
        else:
            yield f"{words} {name}", command


def test_add_reports_each_file_and_documents_lists_it(run, lease, folder):
    path = str(folder / "lease.pdf")
    assert lease == {"files": [{"path": path, "status": "added", "passages": 2, "message": None}]}
    (document,) = run("documents", "--json")
    assert document.items() >= {"name": "lease.pdf", "path": path, "status": "ready"}.items()
    assert "1 file: 1 unchanged." in run("add", "lease.pdf")


def test_an_import_with_a_failure_exits_with_3_and_answers_say_so(run, lease, folder):
    (folder / "broken.pdf").write_text("broken")
    run("add", ".", status=3)
    assert [each["name"] for each in run("documents", "--failed", "--json")] == ["broken.pdf"]
    assert run("ask", "What is the gate?", "--json")["failed_documents"] == 1
    assert "1 file failed to import" in run("ask", "What is the gate?")
    run("remove", "broken.pdf")
    assert run("ask", "What is the gate?", "--json")["failed_documents"] == 0


@pytest.mark.parametrize(
    ("flags", "variant", "decoding", "tokens"),
    [
        ([], "sequence", "thorough", 0),
        (["--decoding", "fast"], "sequence", "fast", 0),
        (["--variant", "token", "--task", "answer", "--precision", "float32"], "token", None, 2),
    ],
)
def test_an_answer_has_the_promised_shape(run, lease, flags, variant, decoding, tokens):
    answer = run("ask", "What colour is the gate?", "--json", *flags)
    top = answer["citations"][0]
    assert (answer["found"], answer["answer"], answer["confidence"]) == (True, "dark red", None)
    assert (answer["variant"], answer["decoding"], answer["task"]) == (variant, decoding, "answer")
    assert (top["document"], top["page"], top["quote"]) == ("lease.pdf", 2, [12, 20])
    assert set(top) >= PASSAGE_FIELDS | {"prior", "posterior", "page_label"}
    assert (len(answer["tokens"]), set(answer["seconds"])) == (tokens, {"retrieve", "generate"})


def test_the_plain_answer_marks_the_quote_and_not_found_exits_with_0(run, lease):
    assert "The gate is «dark red»." in run("ask", "What is the gate?")
    assert run("ask", "Who won?").startswith("Not found.")


def test_compare_gives_three_answers_and_the_candidates(run, lease):
    comparison = run("ask", "What is the gate?", "--compare", "--json")
    assert [answer["answer"] for answer in comparison["answers"]] == ["dark red"] * 3
    assert len(comparison["candidates"][0]["under_each_passage"]) == 2
    assert "RAG-Token: dark red" in run("ask", "What is the gate?", "--compare")


def test_a_batch_gives_one_line_a_question_in_order(run, lease, folder, engine):
    (folder / "q.txt").write_text("What is the gate?\nWhat is the rent?\n")
    answers = run("ask", "--batch", "q.txt", "--json")
    searches = run("search", "--batch", "q.txt", "-k", 1, "--json")
    assert [answer["answer"] for answer in answers] == ["dark red", "940 pounds"]
    assert [(s["query"], s["passages"][0]["page"]) for s in searches] == [
        ("What is the gate?", 2),
        ("What is the rent?", 1),
    ]


def test_a_question_can_be_limited_to_documents_or_put_to_two_knowledge_bases(run, lease, folder):
    (folder / "b.txt").write_text("Their old gate is green.")
    run("add", "b.txt", "--kb", "other")
    both = run("ask", "What is the gate?", "--versus", "other", "--json")
    assert [(a["knowledge_base"], a["answer"]) for a in both] == [
        ("default", "dark red"),
        ("other", "green"),
    ]
    run("add", "b.txt")
    limited = run("ask", "What is the gate?", "--in", "b.txt", "--json")
    assert [citation["document"] for citation in limited["citations"]] == ["b.txt"]


def test_passages_are_added_edited_muted_deleted_restored_and_undone(run, lease):
    def listed():
        return [(p["text"], p["edited"], p["muted"]) for p in run("passages", "list", "--json")]

    before = listed()
    assert "[edited]" in run("passages", "edit", 2, "--text", "The gate is blue.")
    assert "[edited]" in run("ask", "What is the gate?")
    run("passages", "mute", 1)
    note = run("passages", "add", "--title", "Roof", "--text", "Slate.", "--json")
    assert listed() == [
        ("The rent is 940 pounds.", False, True),
        ("The gate is blue.", True, False),
        ("Slate.", False, False),
    ]
    run("passages", "delete", note["passage_id"])
    run("passages", "restore", 1)
    run("passages", "restore", 2)
    assert listed() == before
    assert run("passages", "undo", "--json")["text"] == "The gate is blue."


def test_sync_follows_a_folder_until_it_is_unwatched(run, folder):
    run("add", folder, "--exclude", "*.md")
    (folder / "a.txt").write_text("The gate is red.")
    assert run("folders", "--json") == [{"path": str(folder), "excludes": ["*.md"]}]
    assert [file["status"] for file in run("sync", "--json")["files"]] == ["added"]
    assert run("folders", "--unwatch", ".", "--json") == []


def test_knowledge_bases_are_managed_and_travel_as_files(run, lease, folder):
    run("kb", "export", "backup.citewell")
    run("kb", "import", "backup.citewell", "restored")
    run("kb", "duplicate", "restored", "copy")
    run("kb", "rename", "copy", "second")
    run("kb", "create", "empty")
    run("kb", "use", "second")
    run("kb", "delete", "default")
    assert run("kb", "list") == "  empty\n  restored\n* second\n"
    assert run("kb", "check", "--json") == {"ok": True, "problems": []}
    assert (
        run("ask", "What is the gate?", "--kb", "backup.citewell", "--json")["answer"] == "dark red"
    )


def test_the_encoder_changes_only_after_the_cost_is_stated_and_accepted(run, lease):
    assert "embeds 2 passages" in run("kb", "encoder", "all-MiniLM-L6-v2", typed="n\n", status=1)
    assert run("kb", "encoder") == "e5-small-v2\n"
    assert run("kb", "encoder", "all-MiniLM-L6-v2", "-y", "--json")["encoder"] == "all-MiniLM-L6-v2"


def test_models_list_names_the_defaults(run):
    defaults = [model["source"] for model in run("models", "list", "--json") if model["default"]]
    assert defaults == [
        "intfloat/e5-small-v2",
        "google/flan-t5-base",
        "cross-encoder/ms-marco-MiniLM-L6-v2",
        "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    ]


def test_a_document_cannot_send_escape_codes_to_the_terminal(run, lease):
    assert "\x07" not in run("passages", "add", "--text", "a\x1b]0;title\x07b")


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["ask"], 2, "either a question"),
        (["ask", "x", "-k", "0"], 2, "-k"),
        (["ask", ""], 1, "empty"),
        (["ask", "x", "--kb", "absent"], 1, "no knowledge base 'absent'"),
        (["ask", "x", "--in", "absent"], 1, "no document"),
        (["ask", "--batch", "absent.txt"], 1, "absent.txt"),
        (["passages", "mute", "99"], 1, "no passage 99"),
        (["kb", "export", "no/such/folder/x"], 1, "folder exists"),
        (["kb", "import", "lease.pdf"], 1, "isn't a knowledge base"),
    ],
)
def test_a_mistake_gets_a_message_and_the_right_status(run, lease, arguments, status, message):
    assert message in run(*arguments, status=status)


@pytest.mark.parametrize("arguments", [["--help"], ["documents"], ["passages", "list"]])
def test_light_commands_import_no_heavy_library(library, arguments):
    library.create("default")
    command = [sys.executable, "-X", "importtime", "-m", "citewell.app", *arguments]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "click" in imports
    assert not {"torch", "transformers", "faiss", "PySide6"} & set(imports)


def test_every_command_is_in_the_manual_and_has_an_example():
    manual = (Path(__file__).parents[3] / "docs" / "command-line.md").read_text("utf-8")
    for words, command in every_command():
        assert f"Example: {words}" in command.help
        assert f"`{words.removeprefix('citewell ')}" in manual
