"""OpenDocument text, as it reads with every tracked change accepted."""

from collections.abc import Iterator
from dataclasses import replace

from citewell.core.errors import UnreadableFileError
from citewell.core.text.archive import (
    LOCKED,
    Element,
    attribute,
    local_name,
    members,
    open_archive,
)
from citewell.core.text.parts import Block, Part, Source, heading
from citewell.core.text.scripts import tidy_lines
from citewell.core.text.tables import table_blocks
from citewell.core.text.titles import declared_title

_UNREAD = {"tracked-changes", "annotation", "note-citation", "ruby-text", "binary-data"}
_ASIDES = {"note", "frame", "custom-shape"}
_LISTINGS = {"table-of-content", "alphabetical-index", "illustration-index", "bibliography"}
_CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n"}
_MOST_REPEATS = 100


def read(source: Source) -> Iterator[Part]:
    with open_archive(source) as archive:
        manifest = archive.optional_xml("META-INF/manifest.xml")
        if manifest.find(".//{*}encryption-data") is not None:
            raise UnreadableFileError(LOCKED)
        yield declared_title(archive.optional_xml("meta.xml").findtext(".//{*}title"))
        for body in archive.xml("content.xml").iterfind("{*}body"):
            yield from _blocks(body)


def _blocks(parent: Element) -> Iterator[Block]:
    for child in parent:
        name = local_name(child)
        if name in ("p", "h"):
            yield from _paragraph(child)
        elif name == "table":
            marked = child.find("{*}table-header-rows") is not None
            rows = (list(_cells(row)) for row in members(child, "table-row"))
            yield from table_blocks(rows, has_header=marked or None)
        elif name in _LISTINGS:
            yield from (replace(block, listing=True) for block in _blocks(child))
        elif name not in _UNREAD:
            yield from _blocks(child)


def _paragraph(paragraph: Element) -> Iterator[Block]:
    """The paragraph, and then the notes and frames that hang from it."""
    asides: list[Element] = []
    text = tidy_lines("".join(_runs(paragraph, asides)))
    if local_name(paragraph) == "h":
        yield heading(text, int(attribute(paragraph, "outline-level") or 1))
    else:
        yield heading(text, 0) if attribute(paragraph, "style-name") == "Title" else Block(text)
    yield from (block for aside in asides for block in _blocks(aside))


def _runs(parent: Element, asides: list[Element]) -> Iterator[str]:
    yield (parent.text or "").replace("\n", " ")
    for child in parent:
        name = local_name(child)
        if name in _ASIDES:
            asides.append(child)
        elif name not in _UNREAD:
            yield _CHARACTERS.get(name, "")
            yield from _runs(child, asides)
        yield (child.tail or "").replace("\n", " ")


def _cells(row: Element) -> Iterator[str]:
    for cell in row:
        repeats = min(int(attribute(cell, "number-columns-repeated") or 1), _MOST_REPEATS)
        yield from [" ".join(block.text for block in _blocks(cell))] * repeats
