"""The numbers that Word puts before clauses and list items. The file holds only their rules."""

import re
from collections import defaultdict
from collections.abc import Sequence

from citewell.core.text.archive import Element, attribute, setting

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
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
        if level not in rules or setting(rules[level], "numFmt") in ("bullet", "none"):
            return ""
        counts = self._counts[scheme] = {
            d: n for d, n in self._counts[scheme].items() if d <= level
        }

        def start(depth: int) -> int:
            return int(setting(rules.get(depth, []), "start") or 1)

        def spelt(placeholder: re.Match[str]) -> str:
            depth = int(placeholder[1]) - 1
            count = counts.setdefault(depth, start(depth))
            is_legal = rules[level][0].find("{*}isLgl") is not None  # All in digits.
            return _spelt(count, "" if is_legal else setting(rules.get(depth, []), "numFmt"))

        counts[level] = self._restart(name, level) or counts.get(level, start(level) - 1) + 1
        return _PLACEHOLDER.sub(spelt, setting(rules[level], "lvlText"))

    def _restart(self, name: str, level: int) -> int:
        """Lists of one scheme count on from each other, unless one says where it starts."""
        if (name, level) in self._begun:
            return 0
        self._begun.add((name, level))
        overrides = [each for each in self._lists[name] if attribute(each, "ilvl") == str(level)]
        return int(setting(overrides, "startOverride") or 0)


def _spelt(count: int, style: str) -> str:
    text = str(count)
    if style.endswith("Letter") and 0 < count < 1000:
        text = chr(ord("a") + (count - 1) % 26) * ((count + 25) // 26)
    elif style.endswith("Roman") and 0 < count < 4000:
        text = ""
        for numeral, worth in _ROMAN.items():
            times, count = divmod(count, worth)
            text += numeral * times
    return text.upper() if style.startswith("upper") else text
