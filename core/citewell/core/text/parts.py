"""What readers are given, and what they hand to the chunker."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Literal

from citewell.core.records.documents import Box, Chunk, Notice, TableRow
from citewell.core.text.neighbours import Neighbours

BlockKind = Literal["prose", "heading", "row", "code"]


@dataclass(frozen=True, slots=True)
class Source:
    """A file to read. An attachment has only a name in `path`, and its bytes in `content`."""

    path: Path
    password: str | None = None
    checkpoint: Path | None = None
    content: bytes | None = None
    depth: int = 0  # How many files it is inside.
    neighbours: Neighbours | None = None  # An attachment has none.

    def open(self) -> BinaryIO:
        return self.path.open("rb") if self.content is None else io.BytesIO(self.content)

    def read_bytes(self) -> bytes:
        with self.open() as stream:
            return stream.read()


@dataclass(frozen=True, slots=True)
class Title:
    """The title that a file declares. It names the blocks that follow."""

    text: str
    final: bool = False  # If there is no text, the first heading can't stand in for it.


@dataclass(frozen=True, slots=True)
class Page:
    """The blocks that follow are on this page."""

    number: int | None  # None for a sheet, a message, or a page of an attachment.
    label: str | None = None
    ocr: bool = False
    stands_alone: bool = False  # No heading carries over to it, as none does to a slide.
    is_continuous: bool = False  # Its first words end a sentence, and came with the page before.


@dataclass(frozen=True, slots=True)
class Step:
    """A sign of life, which moves the progress bar and restarts the time limit."""

    stage: str
    done: int = 0
    total: int = 0


@dataclass(frozen=True, slots=True)
class LineBox:
    """Where a printed line is: its half-open range in a block's text, and its box on the page."""

    start: int
    end: int
    box: Box


@dataclass(frozen=True, slots=True)
class Picture:
    """A picture that a document holds. Its text is read after the reader has handed it on."""

    content: bytes
    shown: tuple[float, float] | None = None  # Its size on the page, in points.
    crop: tuple[float, ...] = ()  # The shares cut from its left, top, right and bottom.


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph, a heading, a table's row or some lines of code."""

    text: str
    kind: BlockKind = "prose"
    level: int = 0  # A heading's depth: a lower number encloses a higher one.
    lines: tuple[LineBox, ...] = ()
    listing: bool = False
    quoted: bool = False
    row: TableRow | None = None
    ocr: bool = False  # It was read from a picture, on a page that otherwise has text.
    picture: Picture | None = None  # If it has one, it has no text yet.


class Omissions(set[str]):
    """The kinds of content that a reader passed over, such as "pictures"."""


def comment(author: str, text: str) -> Block:
    """A remark in the margin, which mustn't be taken for the document's own words."""
    opening = f"Comment by {author.strip()}" if author.strip() else "Comment"
    return Block(f"{opening}: {text}" if text.strip() else "")


def heading(text: str, level: int) -> Block:
    return Block(text, "heading", level)


Part = Title | Page | Block | Step | Chunk | Notice | Omissions
"""A reader yields a `Chunk` only where the file has already been cut into passages."""

Event = Chunk | Notice | Step
