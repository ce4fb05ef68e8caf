"""A form's row or column of boxes, written so that what was chosen comes first.

Given "[ ] Junior [selected] Family", a small model often answers "Junior".
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from citewell.core.text.parts import Block, Part
from citewell.core.text.runs import SELECTED, UNSELECTED

_BOX = re.compile(f"({re.escape(SELECTED)}|{re.escape(UNSELECTED)})")
_LABEL = re.compile(r"[^\s:?]+(?: [^\s:?]+){0,7}")
_BOXED_LINE = rf"{_BOX.pattern} [^\n\[]+"
_COLUMN = re.compile(rf"^{_BOXED_LINE}(?:\n{_BOXED_LINE})+$", re.MULTILINE)
_MOST_CHOICES = 30


def with_choices_gathered(parts: Iterable[Part]) -> Iterator[Part]:
    column: list[Block] = []
    for part in parts:
        is_choice = isinstance(part, Block) and part.kind == "prose" and _BOX.match(part.text)
        if column and (not is_choice or len(column) == _MOST_CHOICES):
            yield from _gathered(column)
            column = []
        if not isinstance(part, Block) or part.kind == "code":
            yield part
        elif is_choice:
            column.append(part)
        else:
            yield from _gathered([part])
    yield from _gathered(column)


def _gathered(blocks: list[Block]) -> list[Block]:
    before = "\n".join(block.text for block in blocks)
    if SELECTED not in before:
        return blocks
    text = _COLUMN.sub(lambda lines: _reworded(lines[0]), before)
    text = re.sub(r"[^;\n]+", lambda line: _reworded(line[0]), text)
    if text == before:
        return blocks
    lines = (replace(line, start=0, end=len(text)) for block in blocks for line in block.lines)
    return [replace(blocks[0], text=text, lines=tuple(lines))]


def _reworded(text: str) -> str:
    """It stays as it is unless each box has a short label, all on the same side."""
    lead, *rest = _BOX.split(text)
    boxes, labels = rest[::2], [label.strip() for label in rest[1::2]]
    if labels and not labels[-1]:
        cut = max(lead.rfind(":"), lead.rfind("?")) + 1
        lead, labels = f"{lead[:cut]} " if cut else "", [lead[cut:].strip(), *labels[:-1]]
    if len(set(boxes)) < 2 or not all(map(_LABEL.fullmatch, labels)):
        return text
    chosen, others = (
        ", ".join(label for box, label in zip(boxes, labels, strict=True) if box == kind)
        for kind in (SELECTED, UNSELECTED)
    )
    return f"{lead}{chosen} (not selected: {others})"
