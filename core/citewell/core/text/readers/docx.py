"""Word documents, as they read with every tracked change accepted."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from citewell.core.text.archive import (
    Archive,
    Element,
    attribute,
    children,
    link_id,
    local_name,
    members,
    open_archive,
    setting,
)
from citewell.core.text.embedded import embedded_parts
from citewell.core.text.extras import Extras
from citewell.core.text.lists import BULLET
from citewell.core.text.parts import Block, Omissions, Part, Source, comment, heading
from citewell.core.text.readers.docx_numbering import Numbering
from citewell.core.text.readers.docx_runs import Paragraph, Styles, formatted, is_on, is_unfilled
from citewell.core.text.readers.drawing import diagram_blocks
from citewell.core.text.readers.graphics import Graphics
from citewell.core.text.scripts import tidy_lines
from citewell.core.text.tables import table_blocks
from citewell.core.text.titles import declared_title, reads_as_heading

_LISTING_STYLE = re.compile(r"(toc|index) \d|table of (figures|authorities)|bibliography")
_HEADING_STYLE = re.compile(r"heading (\d)")
_BODY_LEVEL = 9
_GONE = ("del", "moveFrom", "vanish")  # A paragraph whose mark is so takes no number.


def read(source: Source) -> Iterator[Part]:
    with open_archive(source) as archive:
        yield declared_title(archive.optional_xml("docProps/core.xml").findtext("{*}title"))
        yield from _Document(archive, source).parts()


class _Document:
    def __init__(self, archive: Archive, source: Source) -> None:
        self._archive, self._source, self._main = archive, source, archive.main_part()
        self._extras = Extras(Omissions())
        self._graphics: dict[Element, Graphics] = {}  # By the root of each part that is read.

        def entries(*kinds: str) -> list[Element]:
            return [entry for part in self._related(*kinds) for entry in part]

        styles = entries("styles")
        self._styles, self._numbering = Styles(styles), Numbering(entries("numbering"), styles)
        self._notes = {
            (f"{local_name(note)}Reference", attribute(note, "id")): note
            for note in entries("footnotes", "endnotes", "comments")
        }
        self._chunks = archive.links(self._main, "aFChunk")
        self._afterwords: list[Part] = []  # What embedded files have to report.

    def parts(self) -> Iterator[Part]:
        extras = self._extras
        yield from extras.among(self.blocks(self._part(self._main)))
        yield from diagram_blocks(self._archive, self._main, extras.omissions)
        # Letterheads hold addresses and reference numbers that appear nowhere else.
        margins = self._related("header", "footer")
        texts = (block.text for at in margins for block in extras.among(self.blocks(at)))
        yield from (Block(text) for text in dict.fromkeys(texts) if not text.isdigit())
        yield from self._afterwords
        yield extras.omissions

    def _related(self, *kinds: str) -> list[Element]:
        names = (name for kind in kinds for name in self._archive.links(self._main, kind).values())
        return list(map(self._part, names))

    def _part(self, name: str) -> Element:
        root = self._archive.xml(name)
        self._graphics[root] = Graphics(self._archive, name, self._extras)
        return root

    def blocks(self, parent: Element) -> Iterator[Block]:
        for child in children(parent):
            name = local_name(child)
            if name == "p":
                yield from self._paragraph(child)
            elif name == "tbl":
                yield from self._table(child)
            elif name == "altChunk":
                yield from self._chunk(self._chunks[link_id(child)])
            elif name not in ("del", "moveFrom") and not is_unfilled(child):
                yield from self.blocks(child)

    def _paragraph(self, element: Element) -> Iterator[Block]:
        """The paragraph, and then the notes, comments and text boxes that hang from it."""
        styles = self._styles.chain(element, "pPr/pStyle")
        paragraph = Paragraph(self._styles, self._graphics[element.getroottree().getroot()])
        text = tidy_lines(self._extras.shown(paragraph.runs(element, formatted(styles))))
        names = [setting([style], "name").lower() for style in styles]
        level = _heading_level([element, *styles], names)
        listing = any(map(_LISTING_STYLE.fullmatch, names))
        is_gone = any(is_on(element.find(f"{{*}}pPr/{{*}}rPr/{{*}}{way}")) for way in _GONE)
        label = self._numbering.next_label([element, *styles]) if text or not is_gone else ""
        if level is None and not listing and label != BULLET and _is_bold_line(element, text):
            level = _BODY_LEVEL + 1
        text = f"{label} {text}" if label and text else text
        yield Block(text, listing=listing) if level is None else heading(text, level)
        for aside in paragraph.asides:
            note = self._notes.pop((local_name(aside), attribute(aside, "id")), aside)
            if local_name(note) == "comment":
                remark = " ".join(block.text for block in self.blocks(note))
                yield comment(attribute(note, "author"), remark)
            else:
                yield from self.blocks(note)

    def _chunk(self, name: str) -> Iterator[Block]:
        """A whole file that Word merges in when it opens the document. MHTML is a form of mail."""
        path, content = PurePosixPath(name), self._archive.read(name)
        read_as = re.sub(r"\.mht(ml)?$", ".eml", path.name)
        for part in embedded_parts(self._source, path.stem, read_as, content, f"part {path.name}"):
            if isinstance(part, Block):
                yield part
            else:
                self._afterwords.append(part)

    def _table(self, table: Element) -> Iterator[Block]:
        rows = [row for row in members(table, "tr") if row.find("{*}trPr/{*}del") is None]
        cells = [cell for row in rows for cell in members(row, "tc")]
        if len(cells) == len(rows):  # A single column is a frame around ordinary text.
            return (block for cell in cells for block in self.blocks(cell))
        marked = rows[0].find("{*}trPr/{*}tblHeader") is not None
        return table_blocks(self._extras.by_row(self._grid(rows)), has_header=marked or None)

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
    return all(map(is_on, weights))


def _heading_level(formats: list[Element], style_names: list[str]) -> int | None:
    if outline := setting(formats, "pPr/outlineLvl"):
        return int(outline) + 1 if int(outline) < _BODY_LEVEL else None
    if style_names[:1] == ["title"]:
        return 0
    matches = filter(None, map(_HEADING_STYLE.fullmatch, style_names))
    return next((int(match[1]) for match in matches), None)
