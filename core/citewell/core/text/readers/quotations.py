"""Leaving out what a reply quotes, but only where the message that it answers really says that."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from citewell.core.text.parts import Block

_WORD = re.compile(r"\w+")
# Outlook marks no line as quoted: the earlier message simply follows its own headers.
_SENDER = re.compile(r"(?:From|Von|De|Van) ?: ")
_INTRODUCTION = re.compile(
    r"[> ]*(?:(?:From|Sent|To|Cc|Subject|Date|Von|Gesendet|An|Betreff|De|Envoyé|À|Objet) ?: "
    r"|[-_]{5}.*[-_]{5}$|(?:On|Am|Le|El|Op|Em) .*\d.*(?::|@\S*)$|(?:\S+> )?wrote:$)"
)


def without_quotations(reply: Iterable[Block], earlier: Iterable[Block]) -> Iterator[Block]:
    """Words are compared, since quoting wraps lines anew. Answers between quotations stay."""
    said = _words(" ".join(block.text for block in earlier))
    blocks = list(reply)
    kept: list[tuple[int, str]] = []  # Each line, with the place of its block.
    is_below_headers, position = False, 0
    for index, block in enumerate(blocks):
        for line in block.text.split("\n"):
            is_marked = block.quoted or line.startswith(">")
            # An unmarked line must come in its turn, or it may be an answer typed in between.
            found = said.find(_words(line), 0 if is_marked else position)
            if found >= 0 and (is_marked or is_below_headers):
                position = found + len(_words(line)) - 1
                while kept and _INTRODUCTION.match(kept[-1][1]):
                    kept.pop()
            else:
                kept.append((index, line))
                is_below_headers |= bool(_SENDER.match(line))
    lines = defaultdict(list)
    for index, line in kept:
        lines[index].append(line)
    return (replace(blocks[index], text="\n".join(own)) for index, own in lines.items())


def _words(text: str) -> str:
    return " ".join(["", *_WORD.findall(text), ""])
