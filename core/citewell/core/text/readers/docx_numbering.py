"""The numbers that Word puts before clauses and list items. The file holds only their rules."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from citewell.core.text.archive import Element, attribute, local_name, setting
from citewell.core.text.lists import BULLET
from citewell.core.text.numerals import numeral
from citewell.core.text.readers.docx_runs import is_on

_SERIES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_SERIES |= {"decimalZero": "01", "ordinal": "1st", "cardinalText": "One", "ordinalText": "First"}
_SERIES |= {"russianLower": "а", "russianUpper": "А", "decimalEnclosedCircle": "①"}
_SERIES |= {f"{land}Counting": "一" for land in ("chinese", "japanese", "taiwanese")}
_SERIES |= {f"{land}CountingThousand": "一" for land in ("chinese", "taiwanese")}
_SERIES |= {"none": "", "bullet": BULLET}
_PLACEHOLDER = re.compile(r"%(\d)")


class _Level(NamedTuple):
    pattern: str = ""  # Such as "%1.%2".
    series: str = "1"  # Its first number. Empty if it shows none.
    start: int = 1
    is_overridden: bool = False  # The list starts it afresh, whatever others of its scheme counted.
    restarts_above: int = 9  # It starts again after an item of any level above this one.
    is_legal: bool = False  # It shows the levels above it in digits.
    style: str = ""  # The paragraph style that stands for it.


class Numbering:
    def __init__(self, definitions: Sequence[Element], styles: Sequence[Element]) -> None:
        self._lists = {attribute(at, "numId"): at for at in definitions if local_name(at) == "num"}
        self._schemes = {attribute(each, "abstractNumId"): each for each in definitions}
        # A list style names a scheme, which other schemes borrow by naming the style.
        self._by_style = {
            attribute(style, "styleId"): setting([self._lists[name]], "abstractNumId")
            for style in styles
            if (name := setting([style], "pPr/numPr/numId")) in self._lists
        } | {setting([each], "styleLink"): key for key, each in self._schemes.items()}
        self._rules = cache(self._read_rules)
        self._counts: defaultdict[str, dict[int, int]] = defaultdict(dict)  # By scheme and level.
        self._begun: set[tuple[str, int]] = set()

    def next_label(self, formats: Sequence[Element]) -> str:
        """Count a paragraph, given with its styles, and return its label, such as "4.2" or ""."""
        name = setting(formats, "pPr/numPr/numId")
        if name not in self._lists:
            return ""
        scheme, levels = self._rules(name)
        depth = _depth(formats, levels)
        if depth not in levels:
            return ""
        level = levels[depth]
        counts = self._counts[scheme] = {
            other: count
            for other, count in self._counts[scheme].items()
            if other <= depth or depth >= levels.get(other, _Level()).restarts_above
        }
        if level.is_overridden and (name, depth) not in self._begun:
            counts.pop(depth, None)
        self._begun.add((name, depth))
        if level.series == BULLET:
            return BULLET
        counts[depth] = counts.get(depth, level.start - 1) + 1

        def spelt(placeholder: re.Match[str]) -> str:
            shown = levels.get(other := int(placeholder[1]) - 1, _Level())
            series = "1" if level.is_legal and not shown.series.isdecimal() else shown.series
            return series and numeral(counts.setdefault(other, shown.start), series)

        return _PLACEHOLDER.sub(spelt, level.pattern).strip()

    def _read_rules(self, name: str) -> tuple[str, dict[int, _Level]]:
        """Return a list's scheme and its levels. Lists of one scheme count on from each other."""
        own = self._lists[name]
        scheme = setting([own], "abstractNumId")
        if scheme in self._schemes and (style := setting([self._schemes[scheme]], "numStyleLink")):
            scheme = self._by_style.get(style, scheme)
        owners = [self._schemes[scheme], own] if scheme in self._schemes else [own]
        levels = {
            int(attribute(rule, "ilvl") or 0): _level(rule)
            for owner in owners
            for rule in owner.iter("{*}lvl")
        }
        for override in own.iterfind("{*}lvlOverride"):
            depth = int(attribute(override, "ilvl") or 0)
            if depth in levels and (start := setting([override], "startOverride")):
                levels[depth] = levels[depth]._replace(start=int(start), is_overridden=True)
        return scheme, levels


def _level(rule: Element) -> _Level:
    kind = rule.find(".//{*}numFmt")  # Newer kinds come wrapped, with an example: "001, 002, ...".
    example = attribute(kind, "format").partition(",")[0]
    return _Level(
        pattern=setting([rule], "lvlText"),
        series=example or _SERIES.get(attribute(kind, "val"), "1"),
        start=int(setting([rule], "start") or 1),
        restarts_above=int(setting([rule], "lvlRestart") or 9),
        is_legal=is_on(rule.find("{*}isLgl")),
        style=setting([rule], "pStyle"),
    )


def _depth(formats: Sequence[Element], levels: dict[int, _Level]) -> int:
    """Return a paragraph's list level. A style that a level names is at that level regardless."""
    named = {level.style: depth for depth, level in levels.items() if level.style}
    for owner in formats:
        if (style := attribute(owner, "styleId")) in named:
            return named[style]
        if own := setting([owner], "pPr/numPr/ilvl"):
            return int(own)
    return 0
