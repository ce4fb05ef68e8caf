"""The numbers that Word puts before clauses and list items. The file holds only their rules."""

import re
from collections import defaultdict
from collections.abc import Sequence

from citewell.core.text.archive import Element, attribute, setting
from citewell.core.text.lists import BULLET, numeral

_SERIES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_PLACEHOLDER = re.compile(r"%(\d)")


class Numbering:
    def __init__(self, definitions: Sequence[Element]) -> None:
        self._lists = {attribute(each, "numId"): each for each in definitions}
        self._schemes = {attribute(each, "abstractNumId"): each for each in definitions}
        self._counts: defaultdict[str, dict[int, int]] = defaultdict(dict)  # By scheme and level.
        self._begun: set[tuple[str, int]] = set()

    def next_label(self, formats: Sequence[Element]) -> str:
        """Count a paragraph, given with its styles, and return its label, such as "4.2" or ""."""
        name = setting(formats, "pPr/numPr/numId")
        if not name or name not in self._lists:
            return ""
        scheme = setting([self._lists[name]], "abstractNumId")
        rules = {
            int(attribute(rule, "ilvl") or 0): [rule]
            for owner in (self._schemes.get(scheme), self._lists[name])
            if owner is not None
            for rule in owner.iter("{*}lvl")
        }
        level = int(setting(formats, "pPr/numPr/ilvl") or 0)
        if level not in rules or setting(rules[level], "numFmt") == "none":
            return ""
        if setting(rules[level], "numFmt") == "bullet":
            return BULLET
        counts = self._counts[scheme] = {
            d: n for d, n in self._counts[scheme].items() if d <= level
        }

        def start(depth: int) -> int:
            return int(setting(rules.get(depth, []), "start") or 1)

        def spelt(placeholder: re.Match[str]) -> str:
            depth = int(placeholder[1]) - 1
            count = counts.setdefault(depth, start(depth))
            is_legal = rules[level][0].find("{*}isLgl") is not None  # All in digits.
            style = "" if is_legal else setting(rules.get(depth, []), "numFmt")
            return numeral(count, _SERIES.get(style, "1"))

        counts[level] = self._restart(name, level) or counts.get(level, start(level) - 1) + 1
        return _PLACEHOLDER.sub(spelt, setting(rules[level], "lvlText"))

    def _restart(self, name: str, level: int) -> int:
        """Lists of one scheme count on from each other, unless one says where it starts."""
        if (name, level) in self._begun:
            return 0
        self._begun.add((name, level))
        overrides = [each for each in self._lists[name] if attribute(each, "ilvl") == str(level)]
        return int(setting(overrides, "startOverride") or 0)
