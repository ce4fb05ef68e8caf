"""The pictures, charts and linked addresses that one part of an Office file refers to."""

import re
from functools import cached_property

from citewell.core.text.archive import Archive, Element, attribute, link_id, local_name
from citewell.core.text.extras import Extras
from citewell.core.text.parts import Picture
from citewell.core.text.readers.charts import chart_blocks

_UNREAD = {"oleObj": "embedded objects", "OLEObject": "embedded objects"}
_UNREAD |= {"control": "form controls"}
EMUS_A_POINT = 12_700  # Office measures drawings in English Metric Units.
_SIDES = ("left", "top", "right", "bottom")


class Graphics:
    """Finds the pictures, charts and links of one part of an Office file, such as a slide."""

    def __init__(
        self, archive: Archive, name: str, extras: Extras, *, in_workbook: bool = False
    ) -> None:
        self._archive, self._name, self._in_workbook = archive, name, in_workbook
        self.extras = extras

    @cached_property
    def addresses(self) -> dict[str, str]:
        """The addresses of the part's links, by their ids."""
        return self._archive.targets(self._name, "hyperlink")

    @cached_property
    def _parts(self) -> dict[str, str]:
        kinds = (self._archive.links(self._name, kind) for kind in ("image", "chart", "chartEx"))
        return {key: name for links in kinds for key, name in links.items()}

    def take(self, element: Element) -> None:
        """Add the element to the extras if it is a picture or a chart."""
        kind, omissions = local_name(element), self.extras.omissions
        if kind in ("blip", "imagedata"):
            name = self._parts.get(attribute(element, "embed") or link_id(element), "")
            content = self._archive.optional_bytes(name) or b""
            self.extras.add_picture(Picture(content, _size(element), _crop(element)))
        elif kind == "chart" and link_id(element) in self._parts:
            chart = self._archive.xml(self._parts[link_id(element)])
            self.extras.add(chart_blocks(chart, omissions, in_workbook=self._in_workbook))
        elif kind == "chart":
            omissions.add("charts")
        elif kind in _UNREAD:
            omissions.add(_UNREAD[kind])


def _size(picture: Element) -> tuple[float, float] | None:
    """Return a picture's size in points. In a group it has the group's scale, so it is unknown."""
    frame = next(picture.iterancestors("{*}pic"), None)
    if frame is None or next(frame.iterancestors("{*}grpSp", "{*}wgp"), None) is not None:
        return None
    extent = frame.find("{*}spPr/{*}xfrm/{*}ext")
    width, height = (int(attribute(extent, key) or 0) / EMUS_A_POINT for key in ("cx", "cy"))
    return (width, height) if width and height else None


def _crop(picture: Element) -> tuple[float, ...]:
    if local_name(picture) == "imagedata":
        return tuple(_share(attribute(picture, f"crop{side}"), 1) for side in _SIDES)
    edges = next(picture.itersiblings("{*}srcRect"), None)
    return tuple(_share(attribute(edges, side[0]), 100_000) for side in _SIDES)


def _share(text: str, whole: int) -> float:
    amount = re.fullmatch(r"(-?\d*\.?\d+)([%f]?)", text)
    return float(amount[1]) / {"%": 100, "f": 65_536}.get(amount[2], whole) if amount else 0
