"""The longest that the window is kept from drawing, with the real models.

python benchmarks/stalls.py
"""

import os
import sys
import tempfile
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

from sets import table
from window import answer, open_default, wait_for

FILES = 6_500


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    QApplication([]).setStyle("Fusion")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["CITEWELL_HOME"], folder = scratch, Path(scratch, "files")
        folder.mkdir()
        for n in range(FILES):
            (folder / f"{n}.txt").write_text(f"Crate {n} weighs {n * 13} grams.")
        started = time.perf_counter()
        window = open_default()
        print(f"Shown in {time.perf_counter() - started:.2f} s; torch: {'torch' in sys.modules}")
        lane = window.session.importing
        window.importing.add([folder])
        phases = {
            "Importing": wait_for(lambda: len(window.session.contents.documents) > FILES // 2),
            "A first answer meanwhile, with the models to load": answer(
                window, "Crate 7's weight?"
            ),
            "The rest of the import": wait_for(lambda: not lane.busy),
            "Another answer": answer(window, "How much does crate 4200 weigh?"),
        }
        assert len(window.session.contents.documents) == FILES
        window.close()
    rows = [[name, f"{took:.1f}", f"{1e3 * stall:.0f}"] for name, (took, stall) in phases.items()]
    print(table(["While", "Seconds", "Longest stall, ms"], rows))


if __name__ == "__main__":
    main()
