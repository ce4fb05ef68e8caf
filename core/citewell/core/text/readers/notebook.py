"""Jupyter notebooks: their prose, their code, and what the code gave when it was last run."""

import re
from base64 import b64decode
from collections.abc import Iterator
from typing import Any

from citewell.core.text.charset import decode
from citewell.core.text.credentials import without_secrets
from citewell.core.text.parts import Block, Omissions, Part, Picture, Source
from citewell.core.text.readers.code import code_blocks
from citewell.core.text.readers.json import parsed
from citewell.core.text.readers.markdown import markdown_blocks
from citewell.core.text.readers.markup import html_blocks

_COLOURS = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_OBJECT = re.compile(r"\[?<[^<>\n]+>\]?")  # Such as "<Figure size 640x480>", which says nothing.
_LONGEST_OUTPUT = 20_000  # In characters. A longer one is a log, or data that was dumped.


def read(source: Source) -> Iterator[Part]:
    notebook, omissions = parsed(decode(source.read_bytes()), exact=False)[0], Omissions()
    for sheet in notebook.get("worksheets", [notebook]):  # Before version 4, cells were in these.
        for cell in sheet["cells"]:
            text = _joined(cell.get("source", cell.get("input", "")))
            if cell["cell_type"] == "code":
                yield from code_blocks(text, omissions)
            else:
                marks = "#" * cell.get("level", 0)
                text = without_secrets(f"{marks} {text}" if marks else text, omissions)
                yield from markdown_blocks(text, omissions)
            for attachment in cell.get("attachments", {}).values():
                pictures = (data for kind, data in attachment.items() if kind != "image/svg+xml")
                yield from (Block("", picture=Picture(b64decode(_joined(at)))) for at in pictures)
            for output in cell.get("outputs", ()):
                yield from _output(output, omissions)
    yield omissions


def _output(output: dict[str, Any], omissions: Omissions) -> Iterator[Block]:
    """Read a cell's output. A plot is left out, since its axis marks would pass for values."""
    data = {
        kind: _joined(value) for kind, value in output.get("data", {}).items() if "text/" in kind
    }
    text = data.get("text/plain") or _joined(output.get("text", ""))
    if "ename" in output:
        text = f"{output['ename']}: {output.get('evalue', '')}"
    if any(kind.startswith("image/") for kind in output.get("data", ())):
        omissions.add("plots")
    if "text/markdown" in data:
        yield from markdown_blocks(without_secrets(data["text/markdown"], omissions), omissions)
    elif "text/html" in data and ("<table" in data["text/html"] or _OBJECT.fullmatch(text)):
        yield from html_blocks(without_secrets(data["text/html"], omissions), omissions)
    elif text.strip() and not _OBJECT.fullmatch(text):
        # A progress bar draws itself again after each carriage return.
        lines = (line.rstrip("\r").rpartition("\r")[2] for line in text.split("\n"))
        text = without_secrets(_COLOURS.sub("", "\n".join(lines)), omissions)
        if len(text) > _LONGEST_OUTPUT:
            omissions.add("the middle of long outputs")
            start, end = text[: _LONGEST_OUTPUT // 2], text[-_LONGEST_OUTPUT // 2 :]
            text = "\n".join([*start.split("\n")[:-1], "…", *end.split("\n")[1:]])
        yield Block(f"Output:\n{text}", "code")


def _joined(lines: str | list[str]) -> str:
    return "".join(lines)
