import threading
from queue import SimpleQueue

import pytest

from citewell.core.progress import Pausable
from citewell.core.system import jobs


@pytest.fixture
def posted():
    return SimpleQueue()


@pytest.fixture
def job(posted):
    return jobs.Job("Reading", gives_way_to=jobs.Queue(posted.put, print))


def test_a_job_that_gives_way_goes_on_once_the_owners_thread_is_free(job, posted, monkeypatch):
    monkeypatch.setattr(jobs, "_PATIENCE_SECONDS", 60)
    worker = threading.Thread(target=job.report, args=[Pausable("Reading")], daemon=True)
    worker.start()
    call = posted.get(timeout=30)
    assert worker.is_alive()
    call()
    worker.join(30)
    assert not worker.is_alive()


def test_it_waits_neither_within_a_lock_nor_for_ever(job, posted):
    job.report("Saving")
    assert posted.empty()
    job.report(Pausable("Reading"))
    assert posted.qsize() == 1
