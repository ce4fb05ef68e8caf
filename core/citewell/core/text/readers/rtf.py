"""Rich Text Format.

striprtf gives only the running text. So footnotes, headings and tables are first rewritten as
text with marks, from Unicode's private use area, that survive it.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from striprtf.striprtf import rtf_to_text

from citewell.core.text.parts import Block, Source, heading
from citewell.core.text.readers import plain
from citewell.core.text.scripts import joined_surrogates, tidy
from citewell.core.text.tables import table_blocks

_CELL, _ROW, _HEADING = "\ue000", "\ue001", "\ue002"
_LEVEL = re.compile(f"{_HEADING}(\\d)")
_TOKEN = re.compile(r"\{(?:\\\*)?\\(footnote|shptxt|deleted)\b|\\([a-z]+)(-?\d*) ?|\\.|[{}]", re.S)


def read(source: Source) -> Iterator[Block]:
    markup = source.read_bytes().decode("cp1252", "replace")
    if "{\\rtf" not in markup[:100]:
        yield from plain.read(source)  # Word opens plain text under this name too.
        return
    text = joined_surrogates(rtf_to_text(_marked(markup), errors="replace"))
    lines = filter(str.strip, text.split("\n"))
    for in_table, run in groupby(lines, lambda line: _ROW in line):
        if in_table:
            yield from table_blocks(_LEVEL.sub("", line).split(_CELL)[:-1] for line in run)
        else:
            yield from map(_paragraph, run)


def _paragraph(line: str) -> Block:
    text, level = tidy(_LEVEL.sub("", line).replace(_CELL, " ")), _LEVEL.search(line)
    return heading(text, int(level[1]) + 1) if level else Block(text)


def _marked(markup: str) -> str:
    """The same document with marks, without deleted text, and with its notes moved to the end."""
    body: list[str] = []
    notes: list[str] = []
    targets = [body]  # Where the text of each open group goes.
    position, in_table = 0, False
    for token in _TOKEN.finditer(markup):
        targets[-1].append(markup[position : token.start()])
        position = token.end()
        aside, word, number = token.groups()
        if aside:
            targets.append([] if aside == "deleted" else notes)
            targets[-1].append("{\\par ")
        elif token[0] == "{":
            targets.append(targets[-1])
            targets[-1].append("{")
        elif token[0] == "}":
            if len(targets) <= 2:
                break
            targets.pop().append("}")
        else:
            in_table = word in ("intbl", "trowd") or (in_table and word not in ("pard", "row"))
            targets[-1].append(_mark(word, number, in_table) or token[0])
    return "".join([*body, *notes, "}"])


def _mark(word: str | None, number: str | None, in_table: bool) -> str | None:
    if word == "cell":
        return _CELL
    if word == "row":
        return f"{_ROW}\\par "
    if word == "outlinelevel" and number in tuple("012345678"):
        return f"{_HEADING}{number}"
    return "\\tab " if word == "nestcell" or (in_table and word in ("par", "line")) else None
