"""Plain text."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from textwrap import dedent

from citewell.core.text.charset import decode_file
from citewell.core.text.credentials import without_private_keys
from citewell.core.text.extraction import read_parts
from citewell.core.text.lists import BULLET
from citewell.core.text.parts import Block, Omissions, Part, Source, heading
from citewell.core.text.readers.chat_log import chat_parts, is_chat
from citewell.core.text.runs import spelt_out
from citewell.core.text.scripts import joint, tidy

# A log with no blank line is taken in stretches, so that it is never all in hand at once.
_PARAGRAPH = re.compile(r"\S(?:.|\n(?![^\S\n]*\n)){0,100000}+.{0,1000}\S{0,100}")
_UNDERLINE = re.compile(r"={3,}|-{3,}|~{3,}")
_CODE = re.compile(
    r"^```[\w+-]*\n(?P<fenced>(?:(?!```).*\n)*+)```$"
    # In reStructuredText, what is indented after two colons or a code directive.
    r"|(?:(?<=\w::\n)|^\.\. code(?:-block)?::.*\n)\n(?P<literal>(?:[ \t].*\n?|\n)++)",
    re.MULTILINE,
)
# Mailman gives its archives the ending of a text.
_MAILBOX = re.compile(rb"(?:\xef\xbb\xbf)?\s*From \S+(?: \w+ \S+)? +\w{3} .*\d:\d\d.*\n[\w-]+: ")
_STAR = re.compile(r"^\*(?= [^*]*$)")
_LIST_ITEM = re.compile(r"[-*•>|]|\$ |\(?\w{1,2}[.)] |\d+[-/:.]\d|[\w ]{1,20}: ")
_WRAPPING_WIDTHS = range(30, 121)


def read(source: Source) -> Iterator[Part]:
    if _MAILBOX.match(data := source.read_bytes()):
        yield from read_parts(replace(source, path=source.path.with_suffix(".mbox"), content=data))
        return
    omissions = Omissions()
    text = without_private_keys((yield from decode_file(data)), omissions)
    yield from chat_parts(text) if is_chat(text) else text_blocks(text)
    yield omissions


def text_blocks(text: str) -> Iterator[Block]:
    position = 0
    for code in _CODE.finditer(text):
        yield from _prose(text[position : code.start()])
        yield Block(dedent(code["fenced"] or code["literal"] or ""), "code")
        position = code.end()
    yield from _prose(text[position:])


def _prose(text: str) -> Iterator[Block]:
    for paragraph in _PARAGRAPH.finditer(text):
        typed = map(tidy, spelt_out(paragraph[0]).split("\n"))
        lines = [_STAR.sub(BULLET, line) for line in typed if line]
        if len(lines) > 1 and _UNDERLINE.fullmatch(lines[1]):
            yield heading(lines[0], 1 + "=-~".index(lines[1][0]))
            del lines[:2]
        if lines:
            yield Block(_unwrapped(lines))


def _unwrapped(lines: list[str]) -> str:
    """Join the lines that were broken only to fit a width, and keep the other breaks."""
    width = max(map(len, lines))
    pieces = [lines[0]]
    for before, line in pairwise(lines):
        would_not_fit = len(before) + len(line.split()[0]) >= 0.85 * width
        is_continuous = line[0].islower() or not before.endswith((".", "!", "?", ":"))
        wrapped = width in _WRAPPING_WIDTHS and would_not_fit and is_continuous
        pieces += (joint(before, line) if wrapped and not _LIST_ITEM.match(line) else "\n", line)
    return "".join(pieces)
