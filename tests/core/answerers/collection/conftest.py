from datetime import date

import pytest

from citewell.core.language import periods


@pytest.fixture(autouse=True)
def a_wednesday(monkeypatch, no_child_parser):
    monkeypatch.setattr(periods, "today", lambda: date(2026, 3, 11))


@pytest.fixture
def ask(shelf):
    return lambda question, **options: shelf.ask(question, task="auto", **options)
