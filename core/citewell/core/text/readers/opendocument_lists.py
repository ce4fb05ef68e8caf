"""The markers and numbers of OpenDocument's lists and headings. The file holds only their rules."""

from collections import defaultdict

from citewell.core.text.archive import Element, attribute, local_name
from citewell.core.text.lists import BULLET
from citewell.core.text.numerals import numeral

_OUTLINE = ""  # Stands for the name of the style that numbers headings.


class Lists:
    def __init__(self) -> None:
        self._rules: dict[str, dict[int, Element]] = {}  # By style and level, as are the counts.
        self._counts: defaultdict[str, dict[int, int]] = defaultdict(dict)
        self._latest: dict[str, Element] = {}  # By style, the outermost list last counted.
        self._reached: dict[str, dict[int, int]] = {}  # By a list's id, how far it has counted.

    def learn(self, definitions: Element) -> None:
        for style in definitions.iterchildren("{*}list-style", "{*}outline-style"):
            name = attribute(style, "name") if local_name(style) == "list-style" else _OUTLINE
            self._rules[name] = {int(attribute(rule, "level") or 1): rule for rule in style}

    def next_label(self, paragraph: Element) -> str:
        """Count a paragraph, and return its label, such as "4.2" or ""."""
        item = paragraph.getparent()
        if item is None or local_name(item) != "list-item":
            is_counted = local_name(paragraph) == "h" and not attribute(paragraph, "is-list-header")
            level = int(attribute(paragraph, "outline-level") or 1)
            return self._label(_OUTLINE, level, paragraph) if is_counted else ""
        if paragraph is not next(item.iterchildren("{*}p", "{*}h")):
            return ""
        nest = list(item.iterancestors("{*}list"))
        name = next(filter(None, (attribute(each, "style-name") for each in nest)), None)
        if name not in self._rules:
            return BULLET
        outer = nest[-1]
        goes_on = attribute(outer, "continue-numbering") == "true"
        continued = attribute(outer, "continue-list")
        if self._latest.get(name) is not outer:
            if continued in self._reached:
                self._counts[name] = self._reached[continued]
            elif not (goes_on or continued):
                self._counts[name] = {}
        self._latest[name] = outer
        label = self._label(name, len(nest), item)
        for key in filter(None, (attribute(outer, "id"), continued)):
            self._reached[key] = self._counts[name]
        return label

    def _label(self, name: str, level: int, owner: Element) -> str:
        rules = self._rules.get(name, {})
        if level not in rules:
            return ""
        rule = rules[level]
        if local_name(rule).endswith(("bullet", "image")):
            return BULLET

        def start(depth: int) -> int:
            return int(attribute(rules.get(depth), "start-value") or 1)

        counts = self._counts[name] = {d: n for d, n in self._counts[name].items() if d <= level}
        following = counts.get(level, start(level) - 1) + 1
        counts[level] = int(attribute(owner, "start-value") or following)
        depths = range(level + 1 - int(attribute(rule, "display-levels") or 1), level + 1)
        number = ".".join(
            numeral(counts.setdefault(depth, start(depth)), series.partition(",")[0])
            for depth in depths
            if (series := attribute(rules.get(depth), "num-format"))
        )
        return number and f"{attribute(rule, 'num-prefix')}{number}{attribute(rule, 'num-suffix')}"
