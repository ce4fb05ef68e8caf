"""Source code, with each definition whole where it is short enough."""

import re
from collections.abc import Iterator

from citewell.core.errors import UnreadableFileError
from citewell.core.text.charset import decode_file
from citewell.core.text.credentials import without_secrets
from citewell.core.text.parts import Block, Omissions, Part, Source, Title

_TOP_LEVEL = re.compile(r"\n\s*\n(?=[^\s})\]])")  # A line with no indent, after an empty one.
_LONGEST_MEAN_LINE = 500


def read(source: Source) -> Iterator[Part]:
    text = yield from decode_file(source.read_bytes())
    if len(text) > _LONGEST_MEAN_LINE * (text.count("\n") + 4):
        raise UnreadableFileError(
            "This code is minified, so a program wrote it. Add the source that it was made from."
        )
    omissions = Omissions()
    yield Title(source.path.name, final=True)
    yield from code_blocks(text, omissions)
    yield omissions


def code_blocks(text: str, omissions: Omissions) -> Iterator[Block]:
    text = re.sub(r"(?<![ \t])[ \t]++\n", "\n", without_secrets(text, omissions))
    return (Block(piece, "code") for piece in _TOP_LEVEL.split(re.sub(r"\n{3,}", "\n\n", text)))
