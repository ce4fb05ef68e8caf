"""The text of OpenDocument files, whether in a document or in a sheet's cells."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from citewell.core.errors import UnreadableFileError
from citewell.core.text.archive import LOCKED, Archive, Element, attribute, local_name, members
from citewell.core.text.extras import Extras
from citewell.core.text.parts import Block, Omissions, Picture, comment, heading
from citewell.core.text.readers.charts import caption
from citewell.core.text.readers.opendocument_lists import Lists
from citewell.core.text.runs import PLAIN, TICKED, UNTICKED, Run, Style
from citewell.core.text.scripts import tidy_lines
from citewell.core.text.symbols import symbol_font
from citewell.core.text.tables import named_rows, table_blocks

_UNREAD = {"note-citation", "ruby-text", "binary-data", "placeholder", "number", "script"}
_ASIDES = {"note", "frame", "custom-shape", "annotation", "g", "rect", "ellipse"}
_LISTINGS = {"table-of-content", "alphabetical-index", "illustration-index", "bibliography"}
_CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n"}
_OMITTED = {"object-ole": "embedded objects", "deletion": "deleted text"}
_OMITTED |= {"control": "form controls"}  # Those that stand in no paragraph.
_MOST_REPEATS = 100
_POINTS = {"cm": 72 / 2.54, "mm": 72 / 25.4, "in": 72, "pt": 1}


class Text:
    def __init__(self, archive: Archive, omissions: Omissions) -> None:
        if archive.optional_xml("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
            raise UnreadableFileError(LOCKED)
        self.omissions, self.extras = omissions, Extras(omissions)
        self._archive, self._lists = archive, Lists()
        self._styles: dict[str, tuple[str, dict[str, str]]] = {}  # Each one's parent and settings.
        self._controls: dict[str, str] = {}
        self.learn(archive.optional_xml("styles.xml").iterfind("{*}styles"))

    def learn(self, definitions: Iterable[Element]) -> None:
        for each in definitions:
            self._lists.learn(each)
            for style in each.iterfind("{*}style"):
                settings = {
                    key.rpartition("}")[2]: value
                    for properties in style.iterfind("{*}text-properties")
                    for key, value in properties.items()
                }
                parent = attribute(style, "parent-style-name")
                self._styles[attribute(style, "name")] = parent, settings

    def styled(self, name: str, style: Style = PLAIN) -> Style:
        settings: dict[str, str] = {}
        for _ in range(len(self._styles) if name in self._styles else 0):
            name, own = self._styles[name]
            settings = own | settings
            if name not in self._styles:
                break
        if line := settings.get("text-line-through-style") or settings.get(
            "text-line-through-type"
        ):
            style = style._replace(struck=line != "none")
        if display := settings.get("display"):
            style = style._replace(hidden=display == "none")
        if position := settings.get("text-position"):
            is_level = re.match(r"-?0(\.0*)?%", position)
            shift = -1 if position.startswith(("sub", "-")) else 1
            style = style._replace(shift=0 if is_level else shift)
        if font := settings.get("font-name") or settings.get("font-family"):
            style = style._replace(font=symbol_font(re.sub(r"(?<=[a-z])1$", "", font)))
        return style

    def blocks(self, parent: Element, style: Style = PLAIN) -> Iterator[Block]:
        for child in parent:
            yield from self.read(child, style)

    def read(self, element: Element, style: Style = PLAIN) -> Iterator[Block]:
        name = local_name(element)
        if name in _OMITTED:
            self.omissions.add(_OMITTED[name])
        elif name in ("image", "object"):
            self._take_graphic(element)
        elif name in ("p", "h"):
            yield from self._paragraph(element, style)
        elif name == "table":
            marked = element.find("{*}table-header-rows") is not None
            yield from table_blocks(
                self.extras.by_row(self._grid(element)), has_header=marked or None
            )
        elif name == "annotation":
            yield comment(*self.remark(element))
        elif name == "forms":
            self._controls |= {attribute(each, "id"): _entry(each) for each in element.iter()}
        elif name in _LISTINGS:
            yield from (replace(block, listing=True) for block in self.blocks(element, style))
        elif name not in _UNREAD:
            yield from self.blocks(element, _hidden_if(element, style))

    def _take_graphic(self, element: Element) -> None:
        """Collect a frame's picture or chart. Any child after the first is only a fallback."""
        name = attribute(element, "href").removeprefix("./").rstrip("/")
        if element.getprevious() is not None:
            return
        if local_name(element) == "image":
            size = _size(element.getparent())
            self.extras.add_picture(Picture(self._archive.optional_bytes(name) or b"", size))
            return
        chart = self._archive.optional_xml(f"{name}/content.xml").find(".//{*}chart/{*}chart")
        if chart is None:
            self.omissions.add("embedded objects")
            return
        title = " ".join(
            block.text for at in chart.findall("{*}title") for block in self.blocks(at)
        )
        self.extras.add([caption(title)])
        shows_own_cells = attribute(element, "notify-on-update-of-ranges")  # They are read already.
        if not shows_own_cells:
            for table in chart.iterfind("{*}table"):
                header, *rows = self._grid(table)
                rows = [["" if cell == "NaN" else cell for cell in row] for row in rows]
                header[0] = header[0] or "Category"
                self.extras.add(named_rows(header, rows))

    def remark(self, annotation: Element) -> tuple[str, str]:
        """A comment's author and text."""
        text = " ".join(block.text for block in self.blocks(annotation))
        return annotation.findtext("{*}creator") or "", text

    def _paragraph(self, paragraph: Element, style: Style) -> Iterator[Block]:
        """The paragraph, and then the notes, comments and frames that hang from it."""
        asides: list[Element] = []
        for field in paragraph.iterfind("{*}hidden-paragraph"):
            style = _hidden_if(field, style)
        text = tidy_lines(self.extras.shown(self._runs(paragraph, style, asides)))
        label = self._lists.next_label(paragraph)
        text = f"{label} {text}" if label and text else text
        if local_name(paragraph) == "h":
            yield heading(text, int(attribute(paragraph, "outline-level") or 1))
        else:
            yield heading(text, 0) if attribute(paragraph, "style-name") == "Title" else Block(text)
        yield from (block for aside in asides for block in self.read(aside))

    def _runs(self, parent: Element, style: Style, asides: list[Element]) -> Iterator[Run]:
        style = _hidden_if(parent, self.styled(attribute(parent, "style-name"), style))
        if local_name(parent) == "a":
            style = style._replace(link=attribute(parent, "href"))
        yield (parent.text or "").replace("\n", " "), style
        for child in parent:
            name = local_name(child)
            if name in _ASIDES:
                asides += [] if style.hidden else [child]
            elif name == "control":
                yield f" {self._controls.get(attribute(child, 'control'), '')} ", style
            elif name == "fieldmark":
                yield _field(child), style
            elif name not in _UNREAD and attribute(child, "showing-place-holder") != "true":
                yield _CHARACTERS.get(name, ""), style
                yield from self._runs(child, style, asides)
            yield (child.tail or "").replace("\n", " "), style

    def _grid(self, table: Element) -> Iterator[list[str]]:
        """A cell that spans rows is repeated, so each row stands alone."""
        spanning: dict[int, tuple[str, int]] = {}  # By column: a text, and the last row it covers.
        for number, row in enumerate(members(table, "table-row")):
            texts: list[str] = []
            for cell in row:
                text, last = spanning.get(len(texts), ("", -1))
                if last < number:
                    text = " ".join(block.text for block in self.blocks(cell))
                    spanning[len(texts)] = text, number + count(cell, "rows-spanned") - 1
                texts += [text] * min(count(cell, "columns-repeated"), _MOST_REPEATS)
            yield texts


def count(element: Element, what: str) -> int:
    return int(attribute(element, f"number-{what}") or 1)


def _size(frame: Element | None) -> tuple[float, float] | None:
    sides = (re.match(r"([\d.]+)(\w+)", attribute(frame, side)) for side in ("width", "height"))
    width, height = (float(side[1]) * _POINTS.get(side[2], 0) if side else 0 for side in sides)
    return (width, height) if width and height else None


def _hidden_if(element: Element, style: Style) -> Style:
    is_hidden = attribute(element, "is-hidden") == "true" or attribute(element, "display") == "none"
    return style._replace(hidden=True) if is_hidden else style


def _entry(control: Element) -> str:
    """What has been ticked, chosen or typed in a form's control."""
    if local_name(control) in ("checkbox", "radio"):
        state = attribute(control, "current-state") or attribute(control, "current-selected")
        return TICKED if state in ("checked", "true") else UNTICKED
    chosen = (each for each in control if attribute(each, "current-selected") == "true")
    return attribute(control, "current-value") or ", ".join(attribute(c, "label") for c in chosen)


def _field(mark: Element) -> str:
    """The same for a field that came from Word."""
    settings = [(attribute(each, "name"), attribute(each, "value")) for each in mark]
    if attribute(mark, "type").endswith("FORMCHECKBOX"):
        return TICKED if ("Checkbox_Checked", "true") in settings else UNTICKED
    chosen = int(dict(settings).get("Dropdown_Selected", 0))
    return "".join([text for key, text in settings if key == "Dropdown_ListEntry"][chosen:][:1])
