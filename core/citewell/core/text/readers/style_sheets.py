"""The rules of a page's style sheets: its own, and those saved beside it that it links to."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import tinycss2
from selectolax.lexbor import LexborHTMLParser

from citewell.core.text.neighbours import Neighbours, resolved
from citewell.core.text.parts import Omissions

_MOST_SHEETS = 200
_EVERY_SCREEN = re.compile(r"(?:^|,)\s*(?:only )?(?:all|screen|)\s*(?:,|$)", re.IGNORECASE)


class Rule(NamedTuple):
    selectors: str
    declarations: str
    is_conditional: bool  # It holds only on some screens, or in print.


class StyleSheets:
    def __init__(self, neighbours: Neighbours | None, omissions: Omissions) -> None:
        self._neighbours, self._omissions = neighbours, omissions
        self._seen: set[str] = set()

    def rules(self, tree: LexborHTMLParser) -> Iterator[Rule]:
        page = self._neighbours.own_name if self._neighbours else ""
        for node in tree.css("style, link[rel~=stylesheet i]:not([rel~=alternate i], [disabled])"):
            media = node.attributes.get("media") or ""
            if media == "print":
                continue
            if node.tag == "style":
                nodes = tinycss2.parse_stylesheet(node.text())
                yield from self._rules(nodes, page, _is_conditional(media))
            else:
                address = node.attributes.get("href") or ""
                yield from self._linked(address, page, _is_conditional(media))

    def _linked(self, address: str, referrer: str, is_conditional: bool) -> Iterator[Rule]:
        """Yield the rules of a style sheet that is saved beside the page. None is ever fetched."""
        name = resolved(address, referrer)
        if not (self._neighbours and name) or name in self._seen:
            return
        self._seen.add(name)
        data = self._neighbours.read(name) if len(self._seen) <= _MOST_SHEETS else None
        if data is None:
            self._omissions.add("a style sheet that wasn't found")
        else:
            yield from self._rules(tinycss2.parse_stylesheet_bytes(data)[0], name, is_conditional)

    def _rules(self, nodes: list[Any], name: str, is_conditional: bool) -> Iterator[Rule]:
        for node in nodes:
            if node.type == "qualified-rule":
                selectors, block = map(tinycss2.serialize, (node.prelude, node.content))
                yield Rule(selectors, block, is_conditional)
            elif node.type == "at-rule" and node.lower_at_keyword == "import":
                target = re.match(
                    r"""\s*(?:url\()?\s*["']?([^"')]*)["']?\s*\)?(.*)""",
                    tinycss2.serialize(node.prelude),
                )
                if target:
                    is_limited = is_conditional or _is_conditional(target[2])
                    yield from self._linked(target[1], name, is_limited)
            elif node.type == "at-rule" and node.lower_at_keyword in ("media", "layer", "supports"):
                condition = tinycss2.serialize(node.prelude)
                is_limited = node.lower_at_keyword != "layer" and _is_conditional(condition)
                inner = tinycss2.parse_rule_list(node.content or [])
                yield from self._rules(inner, name, is_conditional or is_limited)


def _is_conditional(media: str) -> bool:
    return not _EVERY_SCREEN.search(media)
