"""Kills spread over every operation that writes, and what each one cost.

    python benchmarks/kills.py [KILLS] [--seed N] [--only PATTERN]

Half come at a random moment, and half just before a random rename, deletion or connection. The
encoder is a stand-in and files are read in the same process, so that the time goes on writing.
It forks, so it needs Linux or macOS.
"""

import argparse
import os
import random
import re
import shutil
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

from citewell.core.errors import CitewellError
from citewell.core.history.file import History
from citewell.core.store.library import Library
from citewell.core.system import settings
from sets import table
from writes import OPERATIONS, SECRET, Operation, furnish

Facts = set[tuple[object, ...]]
_STEPS = ("os.rename", "os.remove", "sqlite3.connect")


def facts(root: Path) -> Facts:
    """All that a person could see, in the library and in the folder of exports."""
    library = Library()
    outside = sorted(map(str, (root / "out").glob("*.citewell")))
    found: Facts = {("current", library.current() in library.names() and library.current())}
    found |= {("file", p.name, p.read_bytes()) for p in (root / "out").glob("*.md")}
    saved = settings.load(library.home)
    found.add(("choices", saved.effort, saved.allowed_servers))
    for name in (*library.names(), *outside):
        found |= {(name, *fact) for fact in _facts_of(library, name)}
    return found


def _facts_of(library: Library, name: str) -> Iterator[tuple[object, ...]]:
    with library.open(name) as kb, History(kb.path) as history:
        encoder = kb.vectors.encoder()
        yield "exists", kb.consent().is_full
        yield "encoder", encoder and encoder.name
        yield from (("document", d.name, d.passages, d.pending) for d in kb.documents.all())
        # Work counts the same on its passage as while it is kept.
        for table_name in ("passages", "kept"):
            changes = f"SELECT original_text, edited_text, state FROM {table_name}"
            yield from (("work", *r) for r in kb.db.rows(changes) if r[1:] != (None, "active"))
        yield from (("role", *row) for row in kb.db.rows("SELECT name, role FROM roles"))
        for table_name in ("grid_cells", "grid_corrections"):
            cells = kb.db.rows(f"SELECT document_id, question, answer FROM {table_name}")
            yield from ((table_name, *row) for row in cells)
        yield "columns", kb.grid.columns()
        yield from (("answer", e.heading.pinned, e.answer.text) for e in history.entries.all())
        yield from (("correction", c.question, c.answer) for c in history.corrections.all())
    yield from (("damage", each) for each in library.check(name) if "erasing" not in each)


def in_a_child(work: Callable[[], object], seconds: float = 0, step: int = 0) -> tuple[bool, int]:
    """Whether it was killed and, if not, how many steps it took."""
    if not (child := os.fork()):
        steps = 0

        def count(event: str, _: object) -> None:
            nonlocal steps
            steps += event in _STEPS
            if event in _STEPS and steps == step:
                os.kill(os.getpid(), signal.SIGKILL)

        sys.addaudithook(count)
        signal.setitimer(signal.ITIMER_REAL, seconds)  # With no handler, it kills at once.
        try:
            work()
        except BaseException:
            traceback.print_exc()
            steps = -1
        os._exit(min(steps, 254))
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status != 255, "The operation failed."
    return status < 0, status


class Trial:
    def __init__(self, operation: Operation, root: Path, template: Path) -> None:
        self.operation, self._root, self._template = operation, root, template
        self._reset()
        self._before = facts(root)
        self._reset()
        started = time.perf_counter()
        self._steps = in_a_child(self._run)[1]
        self._seconds = time.perf_counter() - started
        self._after = facts(root)

    def kill(self, chance: random.Random, is_timed: bool) -> str:
        """What came of it."""
        while True:
            self._reset()
            seconds, step = chance.uniform(1e-4, self._seconds), chance.randint(1, self._steps)
            if in_a_child(self._run, seconds * is_timed, step * (not is_timed))[0]:
                with suppress(CitewellError):
                    return self._judge()
                return "lost"

    def _judge(self) -> str:
        """Nothing that both sides have may be missing, and a second run must finish the work."""
        now, is_whole = facts(self._root), self.operation.is_one_step
        if self._before & self._after - now or any("damage" in fact for fact in now):
            return "lost"
        if is_whole and now not in (self._before, self._after):
            return "lost"
        if now != self._after or self.operation.erases or self.operation.is_repeated:
            in_a_child(self._run)
        final = facts(self._root)
        if self._after - final:
            return "lost"
        Library().tidy(Library().locate())
        return "left" if final - self._after or self._has_remains() else "sound"

    def _has_remains(self) -> bool:
        files = [p for n in ("home", "out") for p in (self._root / n).rglob("*") if p.is_file()]
        is_hidden = any(file.name.startswith(".") for file in files)
        own = (file for file in files if self.operation.erases and "out" not in file.parts)
        return is_hidden or any(SECRET.encode() in file.read_bytes() for file in own)

    def _run(self) -> None:
        self.operation.run(self._root)

    def _reset(self) -> None:
        shutil.rmtree(self._root)
        shutil.copytree(self._template, self._root)
        self.operation.prepare(self._root)


def main() -> None:
    options = argparse.ArgumentParser(description="Kill every operation that writes.")
    options.add_argument("kills", type=int, nargs="?", default=1000)
    options.add_argument("--seed", type=int, default=0)
    options.add_argument("--only", default="", help="a pattern for the operations' names")
    given = options.parse_args()
    kills, chance = given.kills, random.Random(given.seed)
    with tempfile.TemporaryDirectory() as scratch:
        root, template = Path(scratch).resolve() / "root", Path(scratch, "template")
        os.environ["CITEWELL_HOME"] = str(root / "home")
        furnish(root)
        shutil.copytree(root, template)
        chosen = [each for each in OPERATIONS if re.search(given.only, each.name)]
        trials = [Trial(operation, root, template) for operation in chosen]
        results = {trial.operation.name: Counter[str]() for trial in trials}
        for number, trial in enumerate(islice(cycle(trials), kills)):
            results[trial.operation.name][trial.kill(chance, number // len(trials) % 2 == 0)] += 1
    results["All"] = total = sum(results.values(), Counter[str]())
    rows = [[name, *map(str, (c.total(), c["lost"], c["left"]))] for name, c in results.items()]
    print(table(["Operation", "Kills", "Lost something", "Left something over"], rows))
    sys.exit(bool(total["lost"]))


if __name__ == "__main__":
    main()
