from contextlib import closing
from types import SimpleNamespace

import pytest
from watchdog.events import EventsLostEvent

from citewell.core.ingest import watcher
from citewell.core.store.files import Folder


@pytest.fixture
def watching(folder, monkeypatch):
    """A watcher that has caught up, with a clock and a source of events in the test's hands."""
    now, handlers = [0.0], []
    monkeypatch.setattr(watcher, "time", SimpleNamespace(monotonic=lambda: now[0]))
    monkeypatch.setattr(watcher.Observer, "schedule", lambda _, h, *a, **k: handlers.append(h))

    def is_due_after(seconds):
        now[0] += seconds
        return subject.sync_is_due()

    with closing(watcher.Watcher()) as subject:
        subject.follow([Folder(folder)])
        assert [is_due_after(2), is_due_after(2)] == [True, False]
        yield handlers[0], is_due_after


def test_lost_events_bring_a_full_scan(watching, folder):
    handler, is_due_after = watching
    handler.dispatch(EventsLostEvent(str(folder), is_directory=True))
    assert is_due_after(2)


def test_a_scan_comes_every_five_minutes_even_with_no_event(watching):
    _, is_due_after = watching
    assert [is_due_after(200), is_due_after(100), is_due_after(2)] == [False, True, False]
