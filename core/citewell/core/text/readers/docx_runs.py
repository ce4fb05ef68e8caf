"""A Word paragraph's runs, with the formatting that each has or inherits."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from citewell.core.text.archive import Element, attribute, children, link_id, local_name, setting
from citewell.core.text.links import field_address
from citewell.core.text.readers.drawing import math_runs
from citewell.core.text.readers.graphics import Graphics
from citewell.core.text.runs import PLAIN, TICKED, UNTICKED, Run, Style
from citewell.core.text.symbols import symbol_font

_UNREAD = {"pPr", "rPr", "sdtPr", "rt"}  # The last is a pronunciation guide.
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_ASIDES = {"txbxContent", "footnoteReference", "endnoteReference", "commentReference"}
SHIFTS = {"superscript": 1, "subscript": -1}
_LEAST_SHIFT = 4  # In half points. Less only lines text up.


class Styles:
    def __init__(self, definitions: Iterable[Element]) -> None:
        self._by_id = {attribute(style, "styleId"): style for style in definitions}

    def chain(self, owner: Element, path: str) -> list[Element]:
        """The style that a paragraph or a run names, and those that it is based on."""
        chain: list[Element] = []
        name = setting([owner], path)
        while name and (style := self._by_id.get(name)) is not None and style not in chain:
            chain.append(style)
            name = setting([style], "basedOn")
        return chain


@dataclass(frozen=True)
class Paragraph:
    styles: Styles
    graphics: Graphics
    asides: list[Element] = field(default_factory=list)  # Its text boxes, and references to notes.
    fields: list[str] = field(default_factory=list)  # The codes of those that are open.

    def runs(self, parent: Element, style: Style) -> Iterator[Run]:
        for child in children(parent):
            name = local_name(child)
            if name in ("t", "delText"):
                link = "".join(map(field_address, self.fields[-1:]))
                yield child.text or "", style._replace(link=link) if link else style
            elif (inner := self._style_within(child, style)) is not None:
                yield from self.runs(child, inner)
            elif name in _ASIDES:
                if not (style.hidden or style.deleted) or name == "commentReference":
                    self.asides.append(child)
            elif run := _drawn(child, style):
                yield run
            elif name not in _UNREAD and not is_unfilled(child):
                self._follow_field(child)
                if not (style.hidden or style.deleted):
                    self.graphics.take(child)
                yield from math_runs(child, style, self.runs)

    def _style_within(self, element: Element, style: Style) -> Style | None:
        """Return the style of what the element holds, if it is of a kind that changes that."""
        name = local_name(element)
        if name == "r":
            return formatted([element, *self.styles.chain(element, "rPr/rStyle")], style)
        if name == "hyperlink":
            address = self.graphics.addresses.get(link_id(element), "")
            place = attribute(element, "anchor")
            return style._replace(link=f"{address}#{place}" if address and place else address)
        if name == "fldSimple":
            return style._replace(link=field_address(attribute(element, "instr")) or style.link)
        return style._replace(deleted=True) if name in ("del", "moveFrom") else None

    def _follow_field(self, element: Element) -> None:
        mark = attribute(element, "fldCharType")
        if mark == "begin":
            self.fields.append("")
        elif mark == "end":
            del self.fields[-1:]
        elif local_name(element) == "instrText" and self.fields:
            self.fields[-1] += element.text or ""


def formatted(owners: list[Element], inherited: Style = PLAIN) -> Style:
    """`owners` are a run or a style, and then the styles that it overrides."""
    found = {local_name(each): each for at in reversed(owners) for each in at.iterfind("{*}rPr/*")}
    style = inherited
    if strikes := [found[name] for name in ("strike", "dstrike") if name in found]:
        style = style._replace(struck=any(map(is_on, strikes)))
    if "vanish" in found:
        style = style._replace(hidden=is_on(found["vanish"]))
    if "vertAlign" in found or "position" in found:
        style = style._replace(shift=_shift(found.get("vertAlign"), found.get("position")))
    if font := attribute(found.get("rFonts"), "ascii"):
        style = style._replace(font=symbol_font(font))
    return style


def is_on(switch: Element | None) -> bool:
    return switch is not None and attribute(switch, "val") not in ("0", "false", "off")


def is_unfilled(element: Element) -> bool:
    """Whether it is a field that still shows its prompt."""
    return local_name(element) == "sdt" and is_on(element.find("{*}sdtPr/{*}showingPlcHdr"))


def _shift(alignment: Element | None, position: Element | None) -> int:
    amount = re.match(r"(-?[\d.]+)(pt)?", attribute(position, "val"))
    half_points = float(amount[1]) * (2 if amount[2] else 1) if amount else 0
    moved = (half_points >= _LEAST_SHIFT) - (half_points <= -_LEAST_SHIFT)
    return SHIFTS.get(attribute(alignment, "val"), moved)


def _drawn(element: Element, style: Style) -> Run | None:
    """What Word draws for an element that holds no text."""
    name = local_name(element)
    if name in _CHARACTERS:
        return _CHARACTERS[name], style
    if name == "sym":
        font = symbol_font(attribute(element, "font"))
        code = int(attribute(element, "char"), 16)
        return chr(code if font or code >> 8 != 0xF0 else code & 0xFF), style._replace(font=font)
    if name == "checkBox":
        state = (*element.findall("{*}checked"), *element.findall("{*}default"), None)[0]
        return TICKED if is_on(state) else UNTICKED, style
    if name == "ddList":
        chosen = int(setting([element], "result") or setting([element], "default") or 0)
        entries = element.findall("{*}listEntry")[chosen : chosen + 1]
        return "".join(attribute(entry, "val") for entry in entries), style
    return None
