"""Writing to the terminal: results on standard output, everything else on standard error."""

import sys
from collections.abc import Iterable, Sequence
from typing import Any, Self

import click
from tqdm import tqdm

from citewell.app.output.printable import one_line, printable, printable_json
from citewell.core.progress import Download, Notice


def say(text: str) -> None:
    click.echo(printable(text))


def warn(text: str) -> None:
    click.echo(printable(text), err=True)


def say_json(value: Any) -> None:
    click.echo(printable_json(value))


def say_json_list(values: Iterable[Any]) -> None:
    """Print a JSON list one item at a time, since it may be too long to hold in memory."""
    click.echo("[", nl=False)
    for index, value in enumerate(values):
        click.echo((", " if index else "") + printable_json(value), nl=False)
    click.echo("]")


def say_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    cells = [list(header), *([one_line(str(cell)) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        say("  ".join(map(str.ljust, row, widths)).rstrip())


class Bar:
    """Progress on standard error. Ctrl+C is how a command gets cancelled."""

    def __init__(self) -> None:
        self._bar: tqdm[Any] | None = None
        self._stage, self._told = "", set[str]()

    def report(self, stage: str, done: int = 0, total: int = 0) -> None:
        if isinstance(stage, Notice):
            self.clear()
            if stage not in self._told:
                self._told.add(stage)
                warn(stage)
        elif not sys.stderr.isatty():
            if stage != self._stage and isinstance(stage, Download):
                warn(stage.removesuffix(" (MB)"))
        else:
            if self._bar is None or self._bar.total != (total or None):
                self.clear()
                layout = None if total else "{desc}"
                self._bar = tqdm(
                    total=total or None, initial=done, leave=False, unit="", bar_format=layout
                )
            self._bar.set_description_str(one_line(stage), refresh=stage != self._stage)
            self._bar.update(done - self._bar.n)
        self._stage = stage

    def check(self) -> None:
        pass

    def clear(self) -> None:
        """Take the bar off the screen. Call it before printing a result."""
        if self._bar is not None:
            self._bar.close()
        self._bar, self._stage = None, ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.clear()
