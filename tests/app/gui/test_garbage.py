import gc
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

from citewell.core.engine import Engine
from citewell.core.progress import SILENT
from tests.fakes.encoders import FakeLoader
from tests.fakes.user import User


class Cycle:
    def __init__(self):
        self.own = self


def test_a_workers_garbage_is_freed_on_the_windows_thread(qtbot):
    freed_on = []

    def work():
        weakref.finalize(Cycle(), lambda: freed_on.append(threading.current_thread()))
        return [Cycle() for _ in range(50_000)]

    with ThreadPoolExecutor(1) as pool:
        pool.submit(work).result()
    qtbot.waitUntil(lambda: bool(freed_on))
    assert freed_on == [threading.main_thread()]


def test_a_model_that_makes_room_is_freed_on_the_windows_thread(qtbot, library, folder):
    loader, freed_on = FakeLoader(budget=1), []
    with User(qtbot, library, Engine(loader), folder) as user:
        old = loader.generator("a", SILENT)
        old.own = old
        weakref.finalize(old, lambda: freed_on.append(threading.current_thread()))
        del old
        gc.collect()  # It is now too old for any collection but a full one.
        user.session.preparing.submit("Loading", lambda job: loader.generator("b", job))
        user.settle()
        assert freed_on == [threading.main_thread()]
