"""The jobs over a whole collection: what they cost, and answers to read.

    python benchmarks/collection.py DATA [grid] [scale] [changes] [--effort careful]

`grid` asks three questions of twenty agreements with the real models, prints every cell to be read,
and times one more agreement. `scale` fills a column over many documents, with the tests' stand-ins
for models, so that the time is Citewell's own. `changes` compares two PDFs of 400 pages.
"""

import importlib
import os
import random
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import psutil
from PySide6.QtWidgets import QApplication
from reportlab.pdfgen.canvas import Canvas

from citewell.app.gui.application import open_window, prepare
from citewell.app.output import forms
from citewell.core.engine import Engine
from citewell.core.ingest import batch
from citewell.core.ingest.embedding import embed_pending
from citewell.core.records.bodies import Changes
from citewell.core.records.questions import Effort, Request
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.store.library import Library
from citewell.core.system import settings
from citewell.core.text.extraction import extract
from citewell.core.text.parts import Source
from sets import Sets, table
from window import wait_for

QUESTIONS = (
    "What is the governing law?",
    "How long do the confidentiality obligations last?",
    "Must confidential information be returned or destroyed?",
)
AGREEMENTS, SIZES, PAGES, LINES = 20, (500, 2000), 400, 40
_AUTO = Request(question="", task="auto")
_WORDS = [a + b + c for a in "bdfgklmnprst" for b in ("ale", "ort", "ine", "usk") for c in "aeoy"]


def grid(data: Path, effort: Effort) -> Iterator[str]:
    engine, request = Engine(), Request(question="", task="auto", effort=effort)
    files = sorted((data / "contracts" / "documents").iterdir())[: AGREEMENTS + 1]
    with Library().open("grid", create=True) as kb:
        _add(engine, kb, files[:-1])
        first = _seconds(lambda: engine.grid(kb, request, QUESTIONS))
        yield "\n".join(forms.lines(engine.grid(kb, request, QUESTIONS)))
        _add(engine, kb, files[-1:])
        second = _seconds(lambda: engine.grid(kb, request, QUESTIONS))
    yield f"{first:.1f} s, and {second:.1f} s with one more agreement: {second / first:.3f}."


def scale(scratch: Path) -> Iterator[str]:
    sys.path.insert(0, str(Path(__file__).parents[1]))
    fakes: Any = importlib.import_module("tests.fakes.encoders")
    engine, chance, rows = Engine(fakes.FakeLoader()), random.Random(0), []
    (scratch / "leases").mkdir()
    with Library().open(create=True) as kb:
        for size in SIZES:
            for number in range(len(kb.documents.all()), size):
                text = f"The rent is {number % 50} pounds. {_sentence(chance)}"
                (scratch / "leases" / f"{number}.txt").write_text(text)
            _add(engine, kb, [scratch / "leases"])
            kb.grid.forget(["What is the rent?"])
            seconds = _seconds(lambda: engine.grid(kb, _AUTO, ["rent"]))
            again = _seconds(lambda: engine.grid(kb, _AUTO, ["rent"]))
            memory = psutil.Process().memory_info().rss >> 20
            rows.append([size, f"{1e3 * seconds / size:.1f}", f"{again:.2f}", memory])
        kb.grid.forget(["What is the rent?"])
    yield table(["Documents", "Milliseconds a cell", "Seconds, all kept", "Memory, MB"], rows)
    prepare(QApplication([]))
    settings.save(Library().home, effort="quick")
    window = open_window(Library(), engine)
    page, session = window.grid_page, window.session
    wait_for(lambda: bool(session.contents.documents) and not session.importing.busy)
    window.tabs.setCurrentWidget(page)
    page.state.add(["rent"])
    stall = wait_for(lambda: bool(page.state.rows) and not page.state.left)[1]
    sorting = _seconds(lambda: page.model.sort(1))
    window.close()
    yield f"The window's longest stall: {1e3 * stall:.0f} ms. Sorting: {1e3 * sorting:.0f} ms."


def changes(scratch: Path) -> Iterator[str]:
    chance = random.Random(0)
    old = [_sentence(chance) for _ in range(PAGES * LINES)]
    planted = set(chance.sample(range(len(old)), len(old) // 100))
    new = [line.replace(".", "5.") if n in planted else line for n, line in enumerate(old)]
    paths = [_pdf(scratch / "old.pdf", old), _pdf(scratch / "new.pdf", ["A new first line.", *new])]
    reading = _seconds(lambda: [list(extract(Source(path))) for path in paths])
    with Library().open("changes", create=True) as kb:
        list(batch.add(kb, paths))
        started = time.process_time()
        body = Engine().changes(kb, _AUTO, "old.pdf", "new.pdf").body
        seconds = time.process_time() - started
    assert isinstance(body, Changes)
    yield f"{len(body.changes)} changes found of {len(planted) + 1} planted."
    yield f"{seconds:.2f} s, against {reading:.2f} s to read both: {seconds / reading:.2f}."


def _sentence(chance: random.Random) -> str:
    return f"{' '.join(chance.choices(_WORDS, k=11)).capitalize()} {chance.randint(2, 999)}."


def _pdf(path: Path, lines: list[str]) -> Path:
    canvas = Canvas(str(path))
    for number, line in enumerate(lines):
        canvas.drawString(72, 740 - 16 * (number % LINES), line)
        if number % LINES == LINES - 1:
            canvas.showPage()
    canvas.save()
    return path


def _add(engine: Engine, kb: KnowledgeBase, paths: list[Path]) -> None:
    list(batch.add(kb, paths))
    embed_pending(kb, engine.loader)


def _seconds(work: Callable[[], object]) -> float:
    """Count processor time, which other programs don't disturb."""
    started = time.process_time()
    work()
    return time.process_time() - started


def main() -> None:
    parser = Sets.parser(__doc__)
    parser.add_argument("parts", nargs="*", default=["grid", "scale", "changes"])
    parser.add_argument("--effort", choices=["quick", "careful"], default="quick")
    given = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["CITEWELL_HOME"] = str(Path(scratch, "home"))
        parts = {
            "grid": grid(given.data, given.effort),
            "scale": scale(Path(scratch)),
            "changes": changes(Path(scratch)),
        }
        for name in given.parts:
            print("\n".join(parts[name]), flush=True)


if __name__ == "__main__":
    main()
