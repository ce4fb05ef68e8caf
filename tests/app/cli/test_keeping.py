import os
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from citewell.api import KnowledgeBase

pytestmark = pytest.mark.usefixtures("no_child_parser")

NO_ROOM = """
import resource
resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
from citewell.app.cli.main import cli
for words in ("documents", "history list", "corrections list", "kb check", "passages mute 1"):
    try:
        cli.main(words.split(), standalone_mode=False)
    except SystemExit as end:
        assert not end.code
    except Exception as error:
        print(type(error).__name__, error)
    if words == "documents":
        cli.main(["search", "a gate", "--retrieval", "keyword"], standalone_mode=False)
"""


@pytest.fixture
def gate(run, folder):
    (folder / "a.txt").write_text("The gate is red.")
    run("add", ".")
    return folder / "a.txt"


def test_a_sync_goes_ahead_and_what_it_kept_is_listed_and_discarded(run, gate):
    (gate.parent / "b.txt").write_text("The roof is slate.")
    run("sync")
    run("passages", "edit", 1, "--text", "The gate is blue.")
    for path in gate.parent.iterdir():
        path.unlink()
    assert "1 passage are kept" in run("sync")
    (kept,) = run("kept", "list", "--json")
    assert (kept["path"], kept["text"], kept["back_in"]) == (str(gate), "The gate is blue.", None)
    assert "edited  waiting  The gate is blue." in run("kept")
    run("kept", "discard", status=2)
    assert run("kept", "discard", "--all", "--json") == {"discarded": [kept["id"]]}
    assert (run("kept", "list", "--json"), run("documents", "--json")) == ([], [])


def test_corrections_are_added_listed_backed_up_and_deleted(run, gate):
    run("ask", "What is the gate?", "--save")
    assert run("corrections", "add", "What is the gate?", "blue", "--json")["documents"] == [
        "a.txt"
    ]
    run("corrections", "add", "Which roof?", "slate", "--note")
    assert "one of: supported" in run("corrections", "add", "A", "b", "--task", "check", status=1)
    run("kb", "export", "all.citewell", "--history")
    run("kb", "delete", "default")
    run("kb", "import", "all.citewell", "default")
    listed = run("corrections", "list", "--json")
    assert [(c["id"], c["answer"], c["note"]) for c in listed] == [
        (1, "blue", False),
        (2, "slate", True),
    ]
    assert "no correction 9" in run("corrections", "delete", 2, 9, status=1)
    run("corrections", "delete", 2)
    assert ("slate" in run("corrections"), len(run("documents", "--json"))) == (False, 1)


def test_erasing_says_what_will_go_and_a_dry_run_stops_there(run, gate, folder):
    run("ask", "What is the gate?", "--save")
    (folder / "q.csv").write_text("question,answer\nWhat is the gate?,blue")
    report = Path(run("evaluate", "q.csv", "--json")["report"])
    assert os.name != "posix" or not report.stat().st_mode & 0o077
    going = "1 saved answer:\n    What is the gate?\n1 report:\n    q.html"
    assert going in run("remove", "a.txt", "--permanently", "--dry-run")
    assert (report.exists(), len(run("history", "list", "--json"))) == (True, 1)
    assert going in run("remove", "a.txt", "--permanently")
    assert (report.exists(), run("history", "list", "--json")) == (False, [])


@pytest.mark.parametrize("is_by_api", [False, True])
def test_an_imported_one_reads_nothing_until_it_is_trusted(run, gate, is_by_api):
    run("kb", "export", "../out.citewell", "--history")
    assert str(gate.parent) in run("kb", "import", "../out.citewell")
    gate.write_text("The gate is green.")
    assert "--trust" in run("sync", "--kb", "out")
    assert run("folders", "--kb", "out", "--json") == []
    if is_by_api:
        KnowledgeBase("out", trust=True).close()
    (report,) = run("sync", "--kb", "out", *["--trust"] * (not is_by_api), "--json")["files"]
    assert report["status"] == "updated"


def test_check_reports_an_emptied_file(run, gate, library):
    library.locate().write_bytes(b"")
    assert not run("kb", "check", "--json", status=1)["ok"]
    assert "is damaged" in run("add", ".", status=1)


@pytest.mark.skipif(os.name != "posix", reason="Windows allows no such name")
def test_control_characters_reach_neither_the_terminal_nor_an_export(run, folder):
    marks = "\x07", "\x1b", "\x9b", "\u202e"
    name = f"a{''.join(marks)}\nforged.txt"
    (folder / name).write_text("The gate is red.")
    shown = [run("add", "."), run("documents")]
    assert "\nforged" not in "".join(shown)
    for ending in ("md", "html", "csv", "json"):
        shown.append(run("ask", f"The gate {name}?", "--save", "--export", f"out.{ending}"))
        shown.append((folder / f"out.{ending}").read_text("utf-8"))
    shown += [run("history"), run("remove", name, "--permanently")]
    assert [mark for mark in marks if mark in "".join(shown)] == []


@pytest.mark.skipif(os.name != "posix", reason="It limits the size of files")
@pytest.mark.parametrize("is_released", [False, True])
def test_reading_works_with_no_room_to_write(gate, tmp_path, monkeypatch, is_released):
    if is_released:
        with tarfile.open(Path(__file__).with_name("released_home.tar.gz")) as archive:
            archive.extractall(tmp_path, filter="data")
        monkeypatch.setenv("CITEWELL_HOME", str(tmp_path / "home"))
    done = subprocess.run([sys.executable, "-c", NO_ROOM], capture_output=True, text=True)
    *read, refused = done.stdout.splitlines()
    assert (done.returncode, "Exception" in "".join(read), read[-1]) == (
        0,
        False,
        "No problems found.",
    )
    assert ("f e d" if is_released else "The gate is red.") in done.stdout
    assert "the disk isn't full" in refused


@pytest.mark.parametrize("ending", ["json", "html", "md", "csv"])
def test_exported_answers_do_not_hold_the_original_of_an_edit(run, folder, ending):
    (folder / "code.txt").write_text("The code is Zanzibar.")
    run("add", "code.txt")
    run("passages", "edit", 1, "--text", "The code is private.")
    run("ask", "What is the code?", "--export", f"out.{ending}")
    written = (folder / f"out.{ending}").read_text("utf-8")
    assert ("private" in written, "Zanzibar" in written) == (True, False)
