"""What the first release stored and printed. It wrote the archive, so never regenerate that.

The archive holds a home folder, an export, the tiny models that they name, and in expected.json
the release's own JSON for them, with its flags and presets.
"""

import json
import tarfile
from dataclasses import asdict
from pathlib import Path

import click
import pytest
from click.testing import CliRunner
from huggingface_hub import constants

from citewell.app.cli.main import cli
from citewell.core.history.file import History
from citewell.core.models import catalog
from citewell.core.system import settings


@pytest.fixture
def expected(tmp_path, monkeypatch):
    with tarfile.open(Path(__file__).with_name("released_home.tar.gz")) as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.setenv("CITEWELL_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    return json.loads((tmp_path / "expected.json").read_bytes())


def printed(*arguments):
    result = CliRunner().invoke(cli, [*map(str, arguments), "--json"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def as_released(now, then):
    """`now`, without the fields that have been added since."""
    if isinstance(then, dict):
        return {name: as_released(now[name], value) for name, value in then.items()}
    if isinstance(then, list):
        return [as_released(*pair) for pair in zip(now, then, strict=True)]
    is_posix_path = isinstance(then, str) and then.startswith("/")
    return now.replace("\\", "/") if is_posix_path else now  # As Windows would spell it.


def test_documents_edits_mutes_notes_answers_and_pins_list_as_they_did(expected):
    for command, then in expected["listed"].items():
        if command == "documents":  # The day depends on the time zone.
            then = [{k: v for k, v in each.items() if k != "modified"} for each in then]
        assert as_released(printed(*command.split()), then) == then
    printed("kb", "check")


def test_corrections_and_settings_are_kept(expected, tmp_path):
    with History(tmp_path / "home" / "knowledge-bases" / "flat.citewell") as history:
        (correction,) = history.corrections.all()
    assert (correction.question, correction.task, correction.answer) == ("f e d", "answer", "g")
    stored = json.loads((tmp_path / "home" / "settings.json").read_bytes())
    del stored["version"]
    assert stored.items() <= asdict(settings.load(tmp_path / "home")).items()


def test_the_export_imports_whole(expected, tmp_path):
    printed("kb", "import", tmp_path / "flat.citewell", "copy")
    for command in ("passages list", "passages list --changed"):
        then = expected["listed"][command]
        assert as_released(printed(*command.split(), "--kb", "copy"), then) == then


def test_the_trained_model_answers_with_its_own_confidence(expected, tmp_path):
    model, then = tmp_path / "home" / "models" / "taught", expected["asked"]
    now = printed("ask", "f e d", "--model", model, "--always-answer", "--task", "answer")
    assert now.keys() >= then.keys()
    assert now["citations"][0].keys() >= then["citations"][0].keys()
    assert now["answer"] == then["answer"]
    assert now["confidence"] == pytest.approx(then["confidence"], abs=0.02)
    found, then = printed("search", "f e d")["passages"][0], expected["searched"]["passages"][0]
    assert (found["text"], found.keys() >= then.keys()) == (then["text"], True)


def test_every_flag_and_preset_is_still_there(expected):
    for name, flags in expected["flags"].items():
        command = cli
        for word in name.split():
            command = command.get_command(click.Context(command), word)
        assert {o for p in command.params for o in (*p.opts, *p.secondary_opts)} >= set(flags)
    assert all(catalog.find_any(name).megabytes for name in expected["presets"])
