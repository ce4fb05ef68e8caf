import threading
import weakref
from concurrent.futures import ThreadPoolExecutor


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
