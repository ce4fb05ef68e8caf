"""The links, pictures and charts that a reader meets in a paragraph or a table, and gives after."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from citewell.core.text.links import link_block
from citewell.core.text.parts import Block, Omissions, Picture
from citewell.core.text.runs import Run, shown

_LONGEST_ROW_LABEL = 80


class Extras:
    """Collects the links, pictures and charts met in a paragraph or table, to be given after it."""

    def __init__(self, omissions: Omissions) -> None:
        self.omissions = omissions
        self._links: list[tuple[str, str]] = []  # Each one's words and address.
        self._blocks: list[Block] = []

    def shown(self, runs: Iterable[Run]) -> str:
        """Return the text that stands, and keep the links that are in it."""
        runs = list(runs)
        for address, group in groupby((run for run in runs if run[0]), lambda run: run[1].link):
            if address:
                self._links.append((shown(group, self.omissions), address))
        return shown(runs, self.omissions)

    def add(self, blocks: Iterable[Block]) -> None:
        self._blocks += blocks

    def add_picture(self, picture: Picture) -> None:
        self._blocks.append(Block("", picture=picture))

    def end_row(self, cells: Sequence[str]) -> None:
        """Label the links met so far with the row's first cell, as they are read apart from it."""
        label = next(filter(None, cells), "")[:_LONGEST_ROW_LABEL]
        self._blocks += (link_block(*link, label) for link in dict.fromkeys(self._links))
        self._links.clear()

    def by_row(self, rows: Iterable[Sequence[str]]) -> Iterator[Sequence[str]]:
        for row in rows:
            self.end_row(row)
            yield row

    def take(self) -> list[Block]:
        """Return what has been collected, and start afresh."""
        self.end_row(())
        taken, self._blocks = self._blocks, []
        return [block for block in taken if block.text or block.picture]

    def among(self, blocks: Iterable[Block]) -> Iterator[Block]:
        """Yield the blocks, with what is collected after each paragraph and each whole table."""
        after_table: list[Block] = []
        for block in blocks:
            if block.kind == "row":
                after_table += self.take()
                yield block
                continue
            yield from (*after_table, block)
            after_table = []
            for extra in self.take():
                yield replace(extra, listing=block.listing, quoted=block.quoted)
        yield from (*after_table, *self.take())
