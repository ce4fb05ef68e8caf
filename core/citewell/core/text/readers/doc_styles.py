"""A Word 97 file's styles, fonts and lists, written as the XML that a .docx file would have."""

import re
import struct
from collections.abc import Iterator
from typing import NamedTuple
from xml.sax.saxutils import escape

from citewell.core.text.readers.doc_file import (
    Settings,
    Table,
    WordFile,
    counted_text,
    number,
    parsed_settings,
    sized,
)
from citewell.core.text.scripts import joined_surrogates

_SWITCHES = {0x0835: "b", 0x0837: "strike", 0x2A53: "dstrike", 0x083C: "vanish"}
_AS_STYLE, _UNLIKE_STYLE = b"\x80", b"\x81"
_SCRIPT, _RISE, _FONT, _CHARACTER_STYLE = 0x2A48, 0x4845, 0x4A4F, 0x4A30
_LIST, _LIST_LEVEL, _OUTLINE_LEVEL = 0x460B, 0x260A, 0x2640
_LIST_OF_WORD_95 = 0x7FF
# Word's own styles are named in the writer's language, and numbered alike in all.
_NAMES = {n: f"heading {n}" for n in range(1, 10)} | {n + 18: f"toc {n}" for n in range(1, 10)}
_NAMES |= {62: "title"}
_SERIES = {1: "upperRoman", 2: "lowerRoman", 3: "upperLetter", 4: "lowerLetter", 5: "ordinal"}
_SERIES |= {6: "cardinalText", 7: "ordinalText", 11: "japaneseCounting", 22: "decimalZero"}
_SERIES |= {18: "decimalEnclosedCircle", 23: "bullet", 37: "chineseCounting", 255: "none"}
_SERIES |= {39: "chineseCountingThousand", 58: "russianLower", 59: "russianUpper"}
_NOT_XML = re.compile("[\x00-\x1f\ufffe\uffff]")
_DEEPEST_BASE = 20


class _Style(NamedTuple):
    name: str = ""
    base: int = -1
    paragraph: Settings | None = None
    characters: Settings | None = None


class Styles:
    def __init__(self, file: WordFile) -> None:
        self._styles = dict(_styles(file.table(Table.STYLES)))
        self.fonts = dict(enumerate(_fonts(file.table(Table.FONTS))))

    def xml(self) -> str:
        return "".join(
            f'<style styleId="{key}">{setting("name", style.name)}</style>'
            for key, style in self._styles.items()
        )

    def paragraph_xml(self, style: int, own: Settings) -> str:
        settings: Settings = {}
        for each in self._chain(style):
            settings |= each.paragraph or {}
        settings |= own
        xml = setting("pStyle", style)
        if _OUTLINE_LEVEL in settings:
            xml += setting("outlineLvl", number(settings[_OUTLINE_LEVEL]))
        name = abs(number(settings.get(_LIST, b""), signed=True))
        level = setting("ilvl", number(settings.get(_LIST_LEVEL, b"")))
        return f"{xml}<numPr>{level}{setting('numId', name)}</numPr>"

    def has_numbers_of_word_95(self, own: Settings) -> bool:
        return number(own.get(_LIST, b"")) == _LIST_OF_WORD_95

    def run_xml(self, paragraph_style: int, own: Settings) -> str:
        named = self._chain(number(own[_CHARACTER_STYLE])) if _CHARACTER_STYLE in own else []
        settings: Settings = {}
        for layer in (
            *(at.characters or {} for at in (*self._chain(paragraph_style), *named)),
            own,
        ):
            for code, value in layer.items():
                if code not in _SWITCHES or value not in (_AS_STYLE, _UNLIKE_STYLE):
                    settings[code] = value
                elif value == _UNLIKE_STYLE:
                    settings[code] = bytes([not any(settings.get(code, b""))])
        xml = "".join(
            f"<{tag}/>" for code, tag in _SWITCHES.items() if any(settings.get(code, b""))
        )
        script = {1: "superscript", 2: "subscript"}.get(number(settings.get(_SCRIPT, b"")))
        xml += setting("vertAlign", script) if script else ""
        if rise := number(settings.get(_RISE, b""), signed=True):
            xml += setting("position", rise)
        font = self.fonts.get(number(settings[_FONT]), "") if _FONT in settings else ""
        return f'{xml}<rFonts ascii="{escaped(font)}"/>' if font else xml

    def _chain(self, key: int) -> list[_Style]:
        """Return a style with those that it is based on, the most basic first."""
        chain: list[_Style] = []
        while key in self._styles and len(chain) < _DEEPEST_BASE:
            chain.insert(0, self._styles[key])
            key = chain[0].base
        return chain


def numbering_xml(file: WordFile) -> str:
    lists, overrides = file.table(Table.LISTS, to_end=True), file.table(Table.LIST_OVERRIDES)
    xml, position = [], 2 + 28 * number(lists)
    for index in range(number(lists)):
        scheme, flags = struct.unpack_from("<I22xB", lists, 2 + 28 * index)
        xml.append(f'<abstractNum abstractNumId="{scheme}">')
        for depth in range(1 if flags & 1 else 9):
            level, position = _level(lists, position, depth)
            xml.append(level)
        xml.append("</abstractNum>")
    count = number(overrides, 0, 4)
    position = 4 + 16 * count
    for index in range(count):
        scheme, changed = struct.unpack_from("<I8xB", overrides, 4 + 16 * index)
        xml.append(f'<num numId="{index + 1}">{setting("abstractNumId", scheme)}')
        position += 4
        for _ in range(changed):
            start, flags = struct.unpack_from("<iI", overrides, position)
            level, position = "", position + 8
            if flags & 0x20:  # It has a format of its own, which holds the start.
                start = number(overrides, position, 4)
                level, position = _level(overrides, position, flags & 0xF)
            restart = setting("startOverride", start) if flags & 0x10 else ""
            xml.append(f'<lvlOverride ilvl="{flags & 0xF}">{restart}{level}</lvlOverride>')
        xml.append("</num>")
    return "".join(xml)


def setting(tag: str, value: object) -> str:
    return f'<{tag} val="{escaped(str(value))}"/>'


def escaped(text: str) -> str:
    return escape(_NOT_XML.sub("", joined_surrogates(text)), {'"': "&quot;"})


def _level(table: bytes, position: int, depth: int) -> tuple[str, int]:
    start, series, flags, *sizes, limit = struct.unpack_from("<iBB18x3B", table, position)
    pattern, end = counted_text(table, position + 28 + sum(sizes))
    pattern = re.sub("[\x00-\x08]", lambda level: f"%{ord(level[0]) + 1}", pattern)
    xml = setting("start", start) + setting("numFmt", _SERIES.get(series, "decimal"))
    xml += ("<isLgl/>" if flags & 4 else "") + (setting("lvlRestart", limit) if flags & 8 else "")
    return f'<lvl ilvl="{depth}">{xml}{setting("lvlText", pattern)}</lvl>', end


def _styles(table: bytes) -> Iterator[tuple[int, _Style]]:
    position, fixed_bytes = 2 + number(table), number(table, 4)
    for key in range(number(table, 2)):
        entry = sized(table, position)
        position += 2 + len(entry)
        if not entry:
            continue
        name, at = counted_text(entry, fixed_bytes)
        kind, base = number(entry, 2) & 0xF, number(entry, 2) >> 4
        first = sized(entry, at + 2)
        second = sized(entry, at + 4 + len(first) + len(first) % 2)
        name = _NAMES.get(number(entry) & 0xFFF, name)
        if kind == 1:
            yield key, _Style(name, base, parsed_settings(first[2:]), parsed_settings(second))
        elif kind == 2:
            yield key, _Style(name, base, characters=parsed_settings(first))


def _fonts(table: bytes) -> Iterator[str]:
    position = 4
    for _ in range(number(table)):
        entry = sized(table, position, 1)
        position += 1 + len(entry)
        yield entry[39:].decode("utf-16-le", "replace").partition("\0")[0]
