"""The longest that the window is kept from drawing, with the real models.

python benchmarks/stalls.py [importing] [thread] [streaming] [--files N] [--first-run]

With --first-run, the models are converted afresh, as they are after a download.
"""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from huggingface_hub import constants
from PySide6.QtWidgets import QApplication

from citewell.app.gui.application import prepare
from citewell.app.gui.window import MainWindow
from citewell.core.history.file import History
from citewell.core.ingest import sample
from citewell.core.system import settings
from sets import table
from window import answer, open_default, wait_for

TURNS = 200
QUESTIONS = (
    "When does the lease end?",
    "How do I top up the boiler pressure?",
    "When is the annual residents' meeting?",
    "Summarise the lease",
    "Which documents mention the boiler?",
    "What is the wifi password?",
)
Phases = Iterator[tuple[str, tuple[float, float]]]


def importing(window: MainWindow, folder: Path, files: int) -> Phases:
    folder.mkdir()
    for n in range(files):
        (folder / f"{n}.txt").write_text(f"Crate {n} weighs {n * 13} grams.")
    session = window.session
    window.importing.add([folder])
    yield "Importing", wait_for(lambda: len(session.contents.documents) > files // 2)
    yield "A first answer meanwhile, with the models to load", answer(window, "Crate 7's weight?")
    yield "The rest of the import", wait_for(lambda: not session.importing.busy)
    yield "Another answer", answer(window, "How much does crate 420 weigh?")
    assert len(session.contents.documents) == files


def thread(window: MainWindow) -> Phases:
    """Of real answers in every quick form, over and over."""
    yield "Switching to the sample documents", _open_sample(window)
    seconds, stalls = zip(*(answer(window, question) for question in QUESTIONS), strict=True)
    yield f"{len(QUESTIONS)} answers of different forms", (sum(seconds), max(stalls))
    talk, turns = window.asking.talk, window.ask_page.thread_view.turns
    with History(window.session.path) as history, history.db.writing():
        for n in range(TURNS):
            turn = talk.exchanges[n % len(QUESTIONS)]
            assert turn.answer
            text = f"{turn.answer.asked} ({n})"
            history.entries.add(turn.request, replace(turn.answer, question=text, asked=text), "t")
    window.asking.reopen("t")
    yield f"Opening a thread of {TURNS} turns", wait_for(lambda: TURNS - 2 in turns.items)
    bar = turns.verticalScrollBar()

    def is_at_top() -> bool:
        bar.setValue(bar.value() - 60)
        return bar.value() == 0 and 0 in turns.items

    yield "Scrolling through it", wait_for(is_at_top)
    yield "Asking in it", answer(window, QUESTIONS[1])
    assert len(talk.exchanges) == TURNS + 1


def streaming(window: MainWindow) -> Phases:
    _open_sample(window)
    talk = window.asking.talk
    window.asking.ask("What should I do if the boiler's presure is too low?", effort="careful")
    yield (
        "Loading Careful's writer and the dictionary, and reading",
        wait_for(lambda: any(e.draft or not e.is_running for e in talk.exchanges)),
    )
    yield (
        "Streaming its draft, and loading the checker",
        wait_for(lambda: not window.session.asking.busy),
    )
    assert talk.exchanges[-1].draft
    assert talk.exchanges[-1].answer


def _open_sample(window: MainWindow) -> tuple[float, float]:
    session, wanted = window.session, len(sample.documents())

    def is_open() -> bool:
        is_busy = session.editing.busy or session.importing.busy
        return len(session.contents.documents) == wanted and not is_busy

    window.importing.add_sample()
    timed = wait_for(is_open)
    window.asking.start_thread()
    return timed


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=["importing", "thread", "streaming"])
    parser.add_argument("--files", type=int, default=2000)
    parser.add_argument("--first-run", action="store_true")
    chosen = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    prepare(QApplication([]))
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["CITEWELL_HOME"], started = scratch, time.perf_counter()
        if chosen.first_run:
            constants.HF_ASSETS_CACHE = scratch
        settings.save(Path(scratch), effort="quick")
        window = open_default()
        print(f"Shown in {time.perf_counter() - started:.2f} s; torch: {'torch' in sys.modules}")
        window.resize(1400, 900)
        parts = {
            "importing": importing(window, Path(scratch, "files"), chosen.files),
            "thread": thread(window),
            "streaming": streaming(window),
        }
        phases = [("Drawing the window", wait_for(lambda: not window.session.listing.busy))]
        phases += [phase for name in chosen.parts for phase in parts[name]]
        window.close()
    rows = [[name, f"{took:.1f}", f"{1e3 * stall:.0f}"] for name, (took, stall) in phases]
    print(table(["While", "Seconds", "Longest stall, ms"], rows))


if __name__ == "__main__":
    main()
