"""What reading costs: a stray cell against none, and a large Markdown table against a small one.

    python benchmarks/large_files.py [MEGABYTES]

Times are the processor's, and memory is this process's own while it reads.
"""

import argparse
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil
from xlsxwriter import Workbook

from citewell.core.text.extraction import extract
from citewell.core.text.limits import MEGABYTE
from citewell.core.text.parts import Source

_ROW = (
    "| Bolt {0} | {0} | It is kept on the north shelf, behind the ladder and the spare tiles. |\n"
)


def cost(path: Path) -> tuple[float, float]:
    """Seconds, and the most megabytes held."""
    process, start = psutil.Process(), time.process_time()
    peak = max(process.memory_info().rss for _ in extract(Source(path)))
    return time.process_time() - start, peak / MEGABYTE


def workbook(path: Path, stray: str | None) -> Path:
    with Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Item", "Stock"])
        for row in range(1, 20):
            sheet.write_row(row, 0, [f"Bolt {row}", row])
        if stray:
            sheet.write(stray, "stray")
    return path


def table(path: Path, megabytes: float) -> Path:
    with path.open("w", encoding="utf-8") as file:
        size, row = file.write("| Item | Stock | Place |\n|---|---|---|\n"), 0
        while size < megabytes * MEGABYTE:
            size += file.write(_ROW.format(row := row + 1))
    return path


def main() -> None:
    options = argparse.ArgumentParser(description="Measure the cost of awkward files.")
    options.add_argument("megabytes", type=float, nargs="?", default=75, help="the table's size")
    size = options.parse_args().megabytes
    with tempfile.TemporaryDirectory() as folder:
        cells = (None, "XFD5000", "XFD1048576")
        books = [workbook(Path(folder, f"{cell}.xlsx"), cell) for cell in cells]
        rounds = [[cost(book)[0] for book in books] for _ in range(51)]
        for index, cell in enumerate(cells[1:], start=1):
            ratio = median(times[index] / times[0] for times in rounds)
            print(f"A stray cell at {cell}: {ratio:.2f} times as long as none")
        small, large = (cost(table(Path(folder, "a.md"), each)) for each in (size / 10, size))
        print(f"A table of {size:g} MB: {large[0] / small[0]:.1f} times as long as a tenth of it")
        print(f"Memory: {large[1]:.0f} MB, against {small[1]:.0f} MB")


if __name__ == "__main__":
    main()
