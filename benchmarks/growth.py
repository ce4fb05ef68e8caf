"""How importing and browsing grow with size, on synthetic text. Linux only.

    python benchmarks/growth.py

Imports are timed up to the stored text. Embedding, which follows, costs the same for each passage.
"""

import multiprocessing
import os
import random
import resource
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from PySide6.QtWidgets import QApplication
from reportlab.pdfgen.canvas import Canvas

from citewell.app.gui.application import open_window
from citewell.core.engine import Engine
from citewell.core.ingest import batch
from citewell.core.records.documents import Chunk
from citewell.core.store.files import Stamp
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.store.library import Library
from window import wait_for

chance = random.Random(0)
WORDS = ["".join(chance.choices("abcdefghiklmnoprstu", k=6)) for _ in range(20_000)]


def sentence() -> str:
    return " ".join(chance.choices(WORDS, k=12)).capitalize() + "."


def write_pdf(folder: Path, pages: int) -> None:
    canvas = Canvas(str(folder / "long.pdf"))
    for _ in range(pages):
        for line in range(30):
            canvas.drawString(40, 780 - 15 * line, sentence())
        canvas.showPage()
    canvas.save()


def write_files(folder: Path, files: int) -> None:
    for number in range(files):
        (folder / f"{number}.txt").write_text(" ".join(sentence() for _ in range(12)))


def timed_import(folder: Path) -> tuple[float, float]:
    """Seconds, and the peak megabytes of this process and its parser together."""
    started = time.perf_counter()
    with KnowledgeBase(folder.with_suffix(".citewell"), create=True) as kb:
        assert {report.status for report in batch.add(kb, [folder])} == {"added"}
    who = (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    return time.perf_counter() - started, sum(resource.getrusage(w).ru_maxrss for w in who) / 1e3


def importing(scratch: Path, unit: str, write: Callable[[Path, int], None], most: int) -> None:
    results = []
    for size in (most // 10, most):
        folder = scratch / f"{size} {unit}"
        folder.mkdir()
        write(folder, size)
        with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as fresh:
            results.append(fresh.submit(timed_import, folder).result())
        print(f"{size:,} {unit}: {results[-1][0]:.1f} s, {results[-1][1]:.0f} MB")
    times, memory = (large / small for small, large in zip(*results, strict=True))
    print(f"Ten times the {unit}: {times:.1f} times the time, {memory:.2f} times the memory")


def browsing(scratch: Path, passages: int) -> None:
    library = Library(scratch / str(passages))
    with library.open(create=True) as kb:
        for part in range(0, passages, 10_000):
            kb.staging.fill(Chunk(sentence()) for _ in range(10_000))
            kb.documents.publish(Path(f"{part}.jsonl"), Stamp(), str(part), "corpus", None)
    window = open_window(library, Engine())
    browser, scrollbar = window.browser, window.browser.table.verticalScrollBar()
    window.tabs.setCurrentWidget(browser)
    listed, stall = wait_for(lambda: browser.model.rowCount() == passages)
    jumps = []
    for _ in range(100):
        started = time.perf_counter()
        scrollbar.setValue(chance.randrange(scrollbar.maximum()))
        browser.table.viewport().repaint()
        jumps.append(time.perf_counter() - started)
    browser.search.setText(WORDS[0])
    searched, _ = wait_for(lambda: browser.model.rowCount() < passages)
    window.close()
    print(
        f"{passages:,} passages: listed in {listed:.2f} s (longest stall {1e3 * stall:.0f} ms), "
        f"a jump takes {1e3 * statistics.median(jumps):.0f} ms, a search {searched:.2f} s"
    )


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as scratch:
        importing(Path(scratch), "pages", write_pdf, 5_000)
        importing(Path(scratch), "files", write_files, 10_000)
        QApplication([]).setStyle("Fusion")
        for passages in (10_000, 1_000_000):
            browsing(Path(scratch), passages)


if __name__ == "__main__":
    main()
