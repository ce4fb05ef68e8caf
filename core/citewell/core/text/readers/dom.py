"""An HTML document as a tree of what a browser would show as text."""

import re
from base64 import b64decode
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from urllib.parse import unquote, urljoin

from selectolax.lexbor import LexborHTMLParser, LexborNode

from citewell.core.text.extras import Extras
from citewell.core.text.neighbours import Neighbours, resolved
from citewell.core.text.parts import Omissions, Picture
from citewell.core.text.readers.css import Cascade
from citewell.core.text.readers.style_sheets import StyleSheets
from citewell.core.text.runs import TICKED, UNTICKED

VOID_TAGS = "area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr"
NEAR_LINKS = "links within the same site or folder"

# XHTML may close any element in its opening tag. An HTML parser would leave it open.
_SELF_CLOSED = re.compile(rf"<(?!(?:{VOID_TAGS})\b)([a-z][\w:-]*)((?:\s[^<>]*)?)/>", re.IGNORECASE)
_CDATA = re.compile(r"<!\[CDATA\[((?:(?!</?(?:script|style)).)*?)\]\]>", re.DOTALL)
_NOT_TEXT = "script, style, noscript, template, rt, rp, annotation, annotation-xml, datalist"
_UNREAD = {"pictures": "svg, canvas", "embedded objects": "iframe, object, video, audio"}
_HEADING_BUTTON = (
    ":is(h1, h2, h3, h4, h5, h6, dt, th, summary, [role=heading]) button,"
    " button:is([aria-expanded], [aria-controls], [class*=accordion], [class*=collaps]),"
    " button:has(h1, h2, h3, h4, h5, h6)"
)
_FOLD_NAME = re.compile(r"accordion|collaps|answer|faq|panel|tab-?(pane|content)|spoiler", re.I)
_ABSOLUTE = re.compile(r"[a-z][\w+.-]*:|www\.", re.IGNORECASE)
_DATA = re.compile(r"data:[^,]*;base64,")
_POINTS_A_PIXEL = 0.75
_UNTYPED = {"hidden", "password", "submit", "reset", "button", "image", "file", "search"}


@dataclass(frozen=True, slots=True)
class Dom:
    tree: LexborHTMLParser
    cascade: Cascade
    extras: Extras
    neighbours: Neighbours | None

    def picture(self, image: LexborNode) -> Picture:
        address, content = image.attributes.get("src") or "", b""
        if data := _DATA.match(address):
            with suppress(ValueError):
                content = b64decode(unquote(address[data.end() :]))
        elif self.neighbours and (name := resolved(address, self.neighbours.own_name)):
            content = self.neighbours.picture(name)
        sides = [image.attributes.get(side) or "" for side in ("width", "height")]
        if not all(map(str.isdecimal, sides)):
            return Picture(content)
        return Picture(content, (int(sides[0]) * _POINTS_A_PIXEL, int(sides[1]) * _POINTS_A_PIXEL))


def parse(html: str, omissions: Omissions, neighbours: Neighbours | None = None) -> Dom:
    html = _CDATA.sub(lambda section: escape(section[1], quote=False), html)
    tree = LexborHTMLParser(_SELF_CLOSED.sub(r"<\1\2></\1>", html))
    cascade = Cascade(tree, StyleSheets(neighbours, omissions).rules(tree))
    remove(tree.css(_NOT_TEXT))
    hidden = _never_unfolded(tree, cascade.hidden())
    if any(node.text(strip=True) for node in hidden):
        omissions.add("hidden text")
    remove(hidden)
    for noun, selector in _UNREAD.items():
        if nodes := tree.css(selector):
            omissions.add(noun)
            remove(nodes)
    headings = set(tree.css(_HEADING_BUTTON))
    remove([node for node in tree.css("button") if node not in headings and "?" not in node.text()])
    for field in tree.css("input, select, textarea"):
        field.replace_with(f" {_entry(field)} ")
    for formula in tree.css("mfrac, msqrt"):
        _write_out(formula)
    _complete_addresses(tree, omissions)
    return Dom(tree, cascade, Extras(omissions), neighbours)


def _complete_addresses(tree: LexborHTMLParser, omissions: Omissions) -> None:
    """Make relative links absolute if the page gives its own address, and drop them if not."""
    origin = tree.css_first("base[href*='://'], link[rel=canonical][href*='://']")
    base = (origin.attributes["href"] or "") if origin else ""
    for link in tree.css("a[href]"):
        address = (link.attributes["href"] or "").strip()
        if address[:1] in ("", "#") or _ABSOLUTE.match(address):
            continue
        with suppress(ValueError):
            address = urljoin(base, address)
        if _ABSOLUTE.match(address):
            link.attrs["href"] = address
        else:
            unlink(link, omissions)


def unlink(link: LexborNode, omissions: Omissions) -> None:
    """Drop a link's address. A "#" stays, since that is how a footnote's mark is recognised."""
    link.attrs["href"] = "?#" if "#" in (link.attributes["href"] or "") else ""
    omissions.add(NEAR_LINKS)


def remove(nodes: list[LexborNode]) -> None:
    for node in reversed(nodes):
        if node.tag not in ("html", "body"):
            node.decompose(recursive=False)


def _never_unfolded(tree: LexborHTMLParser, hidden: list[LexborNode]) -> list[LexborNode]:
    """Without the answers that a click reveals, nor a whole page that waits for its script."""
    controlled = {
        name.lstrip("#")
        for key in ("aria-controls", "data-target", "data-bs-target")
        for node in tree.css(f"[{key}]")
        for name in (node.attributes[key] or "").split()
    }

    def is_folded(node: LexborNode) -> bool:
        before = node.prev
        while before is not None and not before.is_element_node:
            before = before.prev
        names = " ".join(node.attributes.get(key) or "" for key in ("class", "id", "role"))
        return (
            node.id in controlled
            or bool(_FOLD_NAME.search(names))
            or node.css_first("main, h1") is not None
            or (before is not None and before.css_first("[aria-expanded], [onclick]") is not None)
        )

    return [node for node in hidden if not is_folded(node)]


def _entry(field: LexborNode) -> str:
    """What has been ticked, chosen or typed in a form's field."""
    if field.tag == "select":
        return ", ".join(each.text() for each in field.css("option[selected]:not([disabled])"))
    if field.tag == "textarea":
        return field.text()
    kind = (field.attributes.get("type") or "").lower()
    if kind in _UNTYPED or field.attributes.get("role") == "button":
        return ""
    if kind in ("checkbox", "radio"):
        return TICKED if "checked" in field.attributes else UNTICKED
    return field.attributes.get("value") or ""


def _write_out(formula: LexborNode) -> None:
    """A fraction's bar and a root's sign are drawn, so their figures would run together."""
    terms = list(formula.iter())
    if formula.tag == "msqrt":
        formula.insert_before("√(")
        formula.insert_after(")")
    elif len(terms) == 2:
        formula.insert_before(" (")
        terms[1].insert_before(")/(")
        formula.insert_after(")")
