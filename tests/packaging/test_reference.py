import importlib
from pathlib import Path

import pytest


@pytest.fixture
def reference(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "packaging")
    return importlib.import_module("reference")


def test_a_new_threshold_is_found_with_its_comment(reference, tmp_path, monkeypatch):
    (tmp_path / "trust").mkdir()
    source = "_MOST = 3\n# Chosen on\n# training questions.\n_LOW, _HIGH = -0.5, 2  # In logits.\n"
    (tmp_path / "trust" / "new.py").write_text(source)
    monkeypatch.setattr(reference, "CORE", tmp_path)
    assert list(reference.constant_rows()) == [
        ("`trust/new.py`", "`_LOW, _HIGH`", "-0.5, 2", "Chosen on training questions. In logits.")
    ]


def test_a_flag_is_listed_once_with_its_commands_and_default(reference):
    (row,) = (line for line in reference.page().splitlines() if line.startswith("| `--beams"))
    assert ("`ask`, `evaluate`" in row, "| 1" in row) == (True, True)


def test_the_reference_page_is_up_to_date(reference):
    is_current = reference.PAGE.read_text("utf-8") == reference.page()
    assert is_current, "Run 'python packaging/reference.py' to write docs/reference.md again."
