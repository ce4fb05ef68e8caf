"""What a page's style sheets and attributes say about whether and how its text is shown."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from citewell.core.text.readers.style_sheets import Rule
from citewell.core.text.runs import Style
from citewell.core.text.symbols import symbol_font

Declarations = dict[str, str]

_BROWSER = (
    ("[hidden]:not([hidden=until-found])", {"display": "none"}),
    ("del, s, strike", {"text-decoration": "line-through"}),
    ("sub, msub > * + *, msubsup > * + *", {"vertical-align": "sub"}),
    ("sup, msup > * + *, msubsup > * + * + *, mroot > * + *", {"vertical-align": "super"}),
)
# Many sites reset these, and then draw the same thing in a way that isn't followed here.
_INHERENT = {("sup", "vertical-align"), ("sub", "vertical-align"), ("del", "text-decoration")}
_SERIES = {"decimal": "1", "decimal-leading-zero": "01", "lower-roman": "i", "upper-roman": "I"}
_SERIES |= {"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A"}
_COMMA = re.compile(r",(?![^(]*\))")
_TELLING = {
    "display": re.compile("none"),
    "visibility": re.compile("hidden|collapse"),
    "font-size": re.compile(r"0[a-z%]*$"),
    "text-decoration": re.compile(".*line-through"),
    "vertical-align": re.compile(r"super|sub|-?[\d.]*[1-9][\d.]*(%|em|ex)"),
    "font-family": re.compile(r"[\"']?(symbol|w(ing|eb)dings)"),
    "list-style": re.compile(f"(?:{'|'.join(_SERIES)})(?!\\S)"),
}


class Cascade:
    """Each element's own values of the few properties that matter to its text."""

    def __init__(self, tree: LexborHTMLParser, sheets: Iterable[Rule]) -> None:
        self._values: defaultdict[LexborNode, Declarations] = defaultdict(dict)
        rules = [*_BROWSER, *sorted(_selected(sheets), key=lambda rule: _specificity(rule[0]))]
        for node in tree.css("font[face]"):
            self._declare(node, {"font-family": (node.attributes["face"] or "").lower()})
        for selector, declarations in rules:
            with suppress(SelectolaxError):  # A browser skips a selector that it doesn't know.
                for node in tree.css(selector):
                    self._declare(node, declarations)
        for node in tree.css("[style]"):
            self._declare(node, _declarations(node.attributes["style"] or ""))

    def hidden(self) -> list[LexborNode]:
        # A size of nothing also serves to close the gaps between children that have their own.
        return [
            node
            for node, values in self._values.items()
            if values.keys() & {"display", "visibility"}
            or ("font-size" in values and not any(child.is_element_node for child in node.iter()))
        ]

    def styled(self, node: LexborNode, inherited: Style) -> Style:
        values, style = self._values.get(node), inherited
        if node.tag == "a":
            style = style._replace(link=node.attributes.get("href") or "")
        if not values:
            return style
        if "text-decoration" in values:
            style = (
                style._replace(deleted=True) if node.tag == "del" else style._replace(struck=True)
            )
        if place := values.get("vertical-align"):
            is_link = node.css_first("a[href*='#']") is not None
            shift = -1 if place.startswith(("sub", "-")) else 1
            style = style._replace(shift=shift, is_note_mark=is_link)
        if family := values.get("font-family"):
            style = style._replace(font=symbol_font(family))
        return style

    def series(self, items: LexborNode) -> str:
        """Return the first number of the series that a list counts in, such as "a"."""
        named = self._values.get(items, {}).get("list-style", "").partition(" ")[0]
        return _SERIES.get(named) or items.attributes.get("type") or "1"

    def _declare(self, node: LexborNode, declarations: Declarations) -> None:
        for name, value in declarations.items():
            if _TELLING[name].match(value):
                self._values[node][name] = value
            elif node in self._values and (node.tag, name) not in _INHERENT:
                self._values[node].pop(name, None)


def _selected(rules: Iterable[Rule]) -> Iterator[tuple[str, Declarations]]:
    """Yield each selector with its declarations.

    A rule that holds only on some screens can reveal text but not hide it, since others show it.
    """
    for selectors, block, is_conditional in rules:
        declared = _declarations(block)
        if is_conditional:
            declared = {k: v for k, v in declared.items() if not _TELLING[k].match(v)}
        yield from ((each.strip(), declared) for each in _COMMA.split(selectors) if declared)


def _declarations(block: str) -> Declarations:
    found = re.findall(r"([\w-]+)\s*:\s*([^;!]+)", re.sub(r"/\*.*?\*/", "", block.lower()))
    named = ((re.sub("-(line|type)$", "", name), value.strip()) for name, value in found)
    return {name: value for name, value in named if name in _TELLING}


def _specificity(selector: str) -> tuple[int, int]:
    return selector.count("#"), sum(map(selector.count, ".[:"))
