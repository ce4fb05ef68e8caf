"""Word documents, as they read with every tracked change accepted."""

import posixpath
import re
from collections.abc import Iterator

from citewell.core.text.archive import (
    Archive,
    Element,
    attribute,
    local_name,
    members,
    open_archive,
    setting,
)
from citewell.core.text.lists import BULLET
from citewell.core.text.parts import Block, Part, Source, heading
from citewell.core.text.readers.docx_numbering import Numbering
from citewell.core.text.scripts import tidy_lines
from citewell.core.text.tables import table_blocks
from citewell.core.text.titles import declared_title, reads_as_heading

# Fallback repeats a text box for older versions of Word; rt is a pronunciation guide.
_UNREAD = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "rt"}
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_LISTING_STYLE = re.compile(r"(toc|index) \d|table of (figures|authorities)|bibliography")
_HEADING_STYLE = re.compile(r"heading (\d)")
_BODY_LEVEL = 9


def read(source: Source) -> Iterator[Part]:
    with open_archive(source) as archive:
        yield declared_title(archive.optional_xml("docProps/core.xml").findtext("{*}title"))
        main = _related(archive, "", "officeDocument")[0]
        document = _Document(archive, main)
        yield from document.blocks(archive.xml(main))
        # Letterheads hold addresses and reference numbers that appear nowhere else.
        margins = [*_related(archive, main, "header"), *_related(archive, main, "footer")]
        texts = (block.text for name in margins for block in document.blocks(archive.xml(name)))
        yield from (Block(text) for text in dict.fromkeys(texts) if len(text.split()) > 1)


def _related(archive: Archive, name: str, kind: str) -> list[str]:
    """The parts of one kind that the part `name` refers to."""
    folder, file = posixpath.split(name)
    links = archive.optional_xml(posixpath.join(folder, "_rels", f"{file}.rels"))
    targets = (
        posixpath.normpath(posixpath.join(folder, attribute(link, "Target"))).lstrip("/")
        for link in links
        if attribute(link, "Type").endswith(f"/{kind}")
    )
    return [target for target in targets if target in archive]


class _Document:
    def __init__(self, archive: Archive, main: str) -> None:
        def entries(kind: str) -> list[Element]:
            return [entry for name in _related(archive, main, kind) for entry in archive.xml(name)]

        self._styles = {attribute(style, "styleId"): style for style in entries("styles")}
        self._numbering = Numbering(entries("numbering"))
        self._notes = {
            (f"{local_name(note)}Reference", attribute(note, "id")): note
            for note in (*entries("footnotes"), *entries("endnotes"))
        }

    def blocks(self, parent: Element) -> Iterator[Block]:
        for child in parent:
            name = local_name(child)
            if name == "p":
                yield from self._paragraph(child)
            elif name == "tbl":
                yield from self._table(child)
            elif name not in _UNREAD:
                yield from self.blocks(child)

    def _paragraph(self, paragraph: Element) -> Iterator[Block]:
        """The paragraph, and then the notes and text boxes that hang from it."""
        asides: list[Element] = []
        text = tidy_lines("".join(self._runs(paragraph, asides)))
        styles = self._style_chain(paragraph)
        names = [setting([style], "name").lower() for style in styles]
        level = _heading_level([paragraph, *styles], names)
        listing = any(map(_LISTING_STYLE.fullmatch, names))
        is_counted = text or paragraph.find("{*}pPr/{*}rPr/{*}del") is None
        label = self._numbering.next_label([paragraph, *styles]) if is_counted else ""
        if level is None and not listing and label != BULLET and _is_bold_line(paragraph, text):
            level = _BODY_LEVEL + 1
        text = f"{label} {text}" if label and text else text
        if level is None:
            yield Block(text, listing=listing)
        else:
            yield heading(text, level)
        for aside in asides:
            yield from self.blocks(aside)

    def _runs(self, parent: Element, asides: list[Element]) -> Iterator[str]:
        for child in parent:
            name = local_name(child)
            if name == "t":
                yield child.text or ""
            elif name in _CHARACTERS:
                yield _CHARACTERS[name]
            elif name == "txbxContent":
                asides.append(child)
            elif name.endswith("noteReference"):
                if (note := self._notes.pop((name, attribute(child, "id")), None)) is not None:
                    asides.append(note)
            elif name not in _UNREAD:
                yield from self._runs(child, asides)

    def _style_chain(self, paragraph: Element) -> list[Element]:
        """The paragraph's style, and those that it is based on."""
        chain: list[Element] = []
        name = setting([paragraph], "pPr/pStyle")
        while name and (style := self._styles.get(name)) is not None and style not in chain:
            chain.append(style)
            name = setting([style], "basedOn")
        return chain

    def _table(self, table: Element) -> Iterator[Block]:
        rows = [row for row in members(table, "tr") if row.find("{*}trPr/{*}del") is None]
        cells = [cell for row in rows for cell in members(row, "tc")]
        if len(cells) == len(rows):  # A single column is a frame around ordinary text.
            return (block for cell in cells for block in self.blocks(cell))
        marked = rows[0].find("{*}trPr/{*}tblHeader") is not None
        return table_blocks(self._grid(rows), has_header=marked or None)

    def _grid(self, rows: list[Element]) -> Iterator[list[str]]:
        above: list[str] = []
        for row in rows:
            texts = [""] * int(setting([row], "trPr/gridBefore") or 0)
            for cell in members(row, "tc"):
                merge = cell.find("{*}tcPr/{*}vMerge")
                if merge is not None and attribute(merge, "val") != "restart":
                    texts += above[len(texts) : len(texts) + 1] or [""]
                else:
                    texts.append(" ".join(block.text for block in self.blocks(cell)))
                texts += [""] * (int(setting([cell], "tcPr/gridSpan") or 1) - 1)
            yield (above := texts)


def _is_bold_line(paragraph: Element, text: str) -> bool:
    """Many writers make headings with the Bold button, and never touch a style."""
    if not reads_as_heading(text):
        return False
    weights = (run.find("{*}rPr/{*}b") for run in paragraph.iter("{*}r") if run.findtext("{*}t"))
    return all(b is not None and attribute(b, "val") not in ("0", "false") for b in weights)


def _heading_level(formats: list[Element], style_names: list[str]) -> int | None:
    if outline := setting(formats, "pPr/outlineLvl"):
        return int(outline) + 1 if int(outline) < _BODY_LEVEL else None
    if style_names[:1] == ["title"]:
        return 0
    matches = filter(None, map(_HEADING_STYLE.fullmatch, style_names))
    return next((int(match[1]) for match in matches), None)
