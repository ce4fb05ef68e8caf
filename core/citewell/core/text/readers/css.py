"""What a page's style sheets and attributes say about whether and how its text is shown."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from citewell.core.text.runs import Style
from citewell.core.text.symbols import symbol_font

Declarations = dict[str, str]

_BROWSER = """
    [hidden]:not([hidden=until-found]) { display: none }
    del, s, strike { text-decoration: line-through }
    sub, msub > * + *, msubsup > * + * { vertical-align: sub }
    sup, msup > * + *, msubsup > * + * + *, mroot > * + * { vertical-align: super }
"""
_TELLING = {
    "display": re.compile("none"),
    "visibility": re.compile("hidden|collapse"),
    "font-size": re.compile(r"0[a-z%]*$"),
    "text-decoration": re.compile(".*line-through"),
    "vertical-align": re.compile(r"super|sub|-?[\d.]*[1-9][\d.]*(%|em|ex)"),
    "font-family": re.compile(r"[\"']?(symbol|w(ing|eb)dings)"),
}


class Cascade:
    """Each element's own values of the few properties that matter to its text."""

    def __init__(self, tree: LexborHTMLParser, linked: Iterable[str]) -> None:
        self._values: defaultdict[LexborNode, Declarations] = defaultdict(dict)
        own = (node.text() for node in tree.css("style:not([media=print])"))
        rules = [rule for sheet in (*linked, *own) for rule in _rules(sheet)]
        rules = [*_rules(_BROWSER), *sorted(rules, key=lambda rule: _specificity(rule[0]))]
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

    def _declare(self, node: LexborNode, declarations: Declarations) -> None:
        for name, value in declarations.items():
            if _TELLING[name].match(value):
                self._values[node][name] = value
            elif node in self._values:
                self._values[node].pop(name, None)


def _rules(sheet: str, *, is_conditional: bool = False) -> Iterator[tuple[str, Declarations]]:
    """What is hidden only on some screens is shown on others, so such a rule can only reveal."""
    for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule":
            declared = _declarations(tinycss2.serialize(rule.content))
            if is_conditional:
                declared = {k: v for k, v in declared.items() if not _TELLING[k].match(v)}
            selectors = re.split(r",(?![^(]*\))", tinycss2.serialize(rule.prelude))
            yield from ((each.strip(), declared) for each in selectors if declared)
        elif rule.type == "at-rule" and rule.lower_at_keyword == "media" and rule.content:
            yield from _rules(tinycss2.serialize(rule.content), is_conditional=True)


def _declarations(block: str) -> Declarations:
    found = re.findall(r"([\w-]+)\s*:\s*([^;!]+)", re.sub(r"/\*.*?\*/", "", block.lower()))
    named = ((name.removesuffix("-line"), value.strip()) for name, value in found)
    return {name: value for name, value in named if name in _TELLING}


def _specificity(selector: str) -> tuple[int, int]:
    return selector.count("#"), sum(map(selector.count, ".[:"))
