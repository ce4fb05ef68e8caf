"""RTF's runs gathered into paragraphs and tables."""

from dataclasses import dataclass, field

from citewell.core.text.extras import Extras
from citewell.core.text.parts import Block, heading
from citewell.core.text.readers.rtf_tokens import Word
from citewell.core.text.runs import PLAIN, Run
from citewell.core.text.scripts import joined_surrogates, tidy_lines
from citewell.core.text.tables import table_blocks


@dataclass
class Story:
    """A flow of paragraphs and tables: the body, a note or a text box."""

    extras: Extras
    blocks: list[Block] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    asides: list[Block] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    cells: list[str] = field(default_factory=list)
    merged: list[bool] = field(default_factory=lambda: [False])  # Which cells go on from above.
    level: int | None = None
    in_table: bool = False

    def take(self, word: Word) -> None:
        if word.name in ("par", "sect", "\n", "\r"):
            self._end_paragraph()
        elif word.name == "pard":
            self.level, self.in_table = None, False
        elif word.name == "outlinelevel" and word.number in range(9):
            self.level = (word.number or 0) + 1
        elif word.name in ("intbl", "trowd"):
            self.in_table = True
            self.merged = [False] if word.name == "trowd" else self.merged
        elif word.name == "clvmrg":
            self.merged[-1] = True
        elif word.name == "cellx":
            self.merged.append(False)
        elif word.name == "cell":
            self.cells.append(self._text())
        elif word.name == "row":
            above = self.rows[-1] if self.rows else []
            pairs = enumerate(zip(self.merged, above, self.cells, strict=False))
            for column, (is_merged, upper, own) in pairs:
                self.cells[column] = upper if is_merged else own
            self.rows.append(self.cells)
            self.extras.end_row(self.cells)
            self.cells, self.in_table = [], False

    def finished(self) -> list[Block]:
        self.take(Word("row"))
        self._end_paragraph()
        return self.blocks

    def _end_paragraph(self) -> None:
        if self.in_table:
            self.runs.append((" ", PLAIN))
            return
        after_table = self.extras.take() if any(self.rows) else []
        text = self._text()
        paragraph = heading(text, self.level) if self.level else Block(text)
        self.blocks += [*table_blocks(self.rows), *after_table, paragraph]
        self.blocks += [*self.extras.take(), *self.asides]
        self.rows, self.asides = [], []

    def _text(self) -> str:
        runs, self.runs = self.runs, []
        return tidy_lines(joined_surrogates(self.extras.shown(runs)))
