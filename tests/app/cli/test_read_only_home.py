"""A home folder that can't be written can still be asked, listed and exported."""

import os
import shutil
import tarfile
from pathlib import Path

import pytest

from tests.fakes.permissions import read_only

pytestmark = [
    pytest.mark.skipif(os.name != "posix", reason="Windows ignores a folder's mode"),
    pytest.mark.usefixtures("no_child_parser"),
]

GATE = "ask", "What is the gate?", "--json"
LISTINGS = "documents", "folders", "passages list", "history list", "corrections list", "kept list"


@pytest.fixture(autouse=True)
def gate(run, folder):
    (folder / "a.txt").write_text("The gate is red.")
    run("add", "a.txt")


@pytest.mark.parametrize("has_history", [True, False])
def test_it_is_asked_listed_and_exported(run, home, folder, has_history):
    run(*GATE, *["--save"] * has_history)
    run("passages", "edit", 1, "--text", "The gate is blue.")
    listed = [run(*each.split(), "--json") for each in LISTINGS]
    with read_only(home):
        assert run(*GATE, "--export", "a.md")["answer"] == "blue"
        assert [run(*each.split(), "--json") for each in LISTINGS] == listed
        assert (run("kb", "list"), run("kb", "check", "--json")["ok"]) == ("* default\n", True)
        run("history", "list", "--export", "history.csv")
        run("kb", "export", "plain")
        for _ in range(2):
            run("kb", "export", "whole", "--history", "--force")
    assert "blue" in (folder / "a.md").read_text("utf-8")
    for name, answers in (("plain", 0), ("whole", int(has_history))):
        run("kb", "import", f"{name}.citewell")
        assert run(*GATE, "--kb", name)["answer"] == "blue"
        assert len(run("history", "list", "--kb", name, "--json")) == answers


def test_one_from_elsewhere_is_exported_and_gains_no_trust(run, home, library, folder):
    run("kb", "export", "first", "--history")
    run("kb", "import", "first.citewell")
    with read_only(home):
        run("kb", "export", "first", "second", "--history")
    with library.open(str(folder / "second.citewell")) as kb:
        assert not kb.consent().is_full


def test_a_change_is_refused_with_its_cause(run, home):
    with read_only(home):
        assert "may write there" in run("passages", "mute", 1, status=1)
        assert "permissions" in run("models", "use", "careful", status=1)


def test_what_a_killed_program_left_in_the_log_is_read(run, home, library, tmp_path, monkeypatch):
    with library.open() as kb:
        kb.edits.edit(1, "The gate is blue.")
        shutil.copytree(home, tmp_path / "copy")
    monkeypatch.setenv("CITEWELL_HOME", str(tmp_path / "copy"))
    with read_only(tmp_path / "copy"):
        assert run(*GATE)["answer"] == "blue"
        assert run("kb", "check", "--json")["ok"]


def test_one_in_an_earlier_format_is_read_without_being_upgraded(run, tmp_path, monkeypatch):
    with tarfile.open(Path(__file__).with_name("released_home.tar.gz")) as archive:
        archive.extractall(tmp_path / "old", filter="data")
    monkeypatch.setenv("CITEWELL_HOME", str(tmp_path / "old" / "home"))
    with read_only(tmp_path / "old"):
        listed = [run(*each.split(), "--json") for each in LISTINGS]
        run("kb", "export", "whole", "--history")
    assert [run(*each.split(), "--json") for each in LISTINGS] == listed
    assert len(run("history", "list", "--kb", "whole.citewell", "--json")) == len(listed[3]) > 0
