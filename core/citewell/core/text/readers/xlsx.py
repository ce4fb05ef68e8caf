"""The sheets of Excel's zipped format, strict or not."""

import re
from collections.abc import Iterator
from functools import lru_cache

from citewell.core.text.archive import Archive, Element, attribute, link_id, local_name
from citewell.core.text.parts import Block, Omissions, Step
from citewell.core.text.readers import drawing
from citewell.core.text.readers.cells import ROWS_A_STEP, Area, Look, Sheet, format_code
from citewell.core.text.readers.docx_runs import SHIFTS, is_on
from citewell.core.text.runs import PLAIN, Style, shown
from citewell.core.text.symbols import symbol_font

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")

_Text = tuple[tuple[str, Style | None], ...]  # A run with no style has its cell's.


def sheets(archive: Archive, omissions: Omissions) -> Iterator[Sheet | Step]:
    main = archive.main_part()
    listing, names = archive.xml(main), archive.links(main, "worksheet")
    from_1904 = attribute(listing.find("{*}workbookPr"), "date1904") in ("1", "true")
    looks = [look for part in archive.related(main, "styles") for look in _looks(part, from_1904)]
    strings = [
        _text(item)
        for name in archive.links(main, "sharedStrings").values()
        for item in archive.stream(name, "si")
    ]
    people = {
        attribute(each, "id"): attribute(each, "displayName")
        for part in archive.related(main, "person")
        for each in part
    }
    for entry in listing.iterfind("{*}sheets/{*}sheet"):
        if (name := names.get(link_id(entry))) is None:
            omissions.add("charts")
            continue
        sheet = Sheet(attribute(entry, "name"))
        yield from _fill(sheet, archive.stream(name, "row", "mergeCell"), looks, strings, omissions)
        for reference, author, text in _comments(archive, name, people, omissions):
            rows, columns = _area(reference)
            sheet.add_comment(rows[0], columns[0], author, text)
        if archive.links(name, "ctrlProp"):
            omissions.add("form controls")
        for part_name in archive.links(name, "drawing").values():
            part = archive.xml(part_name)
            omissions |= drawing.graphics(part)
            sheet.remarks += (Block(drawing.text_of(box, omissions)) for box in part.iter("{*}sp"))
            sheet.remarks += drawing.diagram_blocks(archive, part_name, omissions)
        yield sheet


def _fill(
    sheet: Sheet,
    elements: Iterator[Element],
    looks: list[Look],
    strings: list[_Text],
    omissions: Omissions,
) -> Iterator[Step]:
    row = 0
    for count, element in enumerate(elements):
        if count % ROWS_A_STEP == 0:
            yield Step("Reading")
        if local_name(element) == "mergeCell":
            sheet.merged.append(_area(attribute(element, "ref")))
            continue
        row, column = int(element.get("r") or row + 1), 0
        for cell in element.iterchildren("{*}c"):
            column = _column(cell.get("r", "").rstrip("0123456789")) or column + 1
            if len(cell):
                index = int(cell.get("s") or 0)
                look = looks[index] if index < len(looks) else Look()
                sheet.put(row, column, _value(cell, look, strings, omissions))


def _looks(styles: Element, from_1904: bool) -> Iterator[Look]:
    codes = {
        attribute(each, "numFmtId"): attribute(each, "formatCode")
        for each in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    fonts = dict(enumerate(map(_style, styles.iterfind("{*}fonts/{*}font"))))
    for look in styles.iterfind("{*}cellXfs/{*}xf"):
        number = look.get("numFmtId", "0")
        font = fonts.get(int(look.get("fontId", 0)), PLAIN)
        yield Look(format_code(int(number), codes.get(number)), font, from_1904)


def _style(font: Element) -> Style:
    settings = {local_name(each): each for each in font}
    return Style(
        struck=is_on(settings.get("strike")),
        shift=SHIFTS.get(attribute(settings.get("vertAlign"), "val"), 0),
        font=symbol_font(attribute(settings.get("name", settings.get("rFont")), "val")),
    )


def _text(item: Element) -> _Text:
    runs = []
    for run in (item, *item.iterchildren("{*}r")):
        text = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), run.findtext("{*}t") or "")
        font = run.find("{*}rPr")
        runs.append((text, None if font is None else _style(font)))
    return tuple(runs)


def _shown(text: _Text, inherited: Style, omissions: Omissions) -> str:
    return shown(((piece, style or inherited) for piece, style in text), omissions)


def _value(cell: Element, look: Look, strings: list[_Text], omissions: Omissions) -> str:
    kind, parts = cell.get("t", "n"), {local_name(each): each for each in cell}
    if "is" in parts:
        return _shown(_text(parts["is"]), look.style, omissions)
    value = parts["v"].text if "v" in parts else None
    if not value:
        if kind != "str" and "f" in parts:
            omissions.add("formulas with no saved result")
        return ""
    if kind == "n":
        return look.number(float(value), omissions)
    if kind == "s":
        return _shown(strings[int(value)], look.style, omissions)
    if kind == "b":
        value = "TRUE" if value in ("1", "true") else "FALSE"
    elif kind == "d":
        value = re.sub(r"T00:00:00(\.0+)?Z?$", "", value).replace("T", " ")
    return shown([(value, look.style)], omissions)


def _comments(
    archive: Archive, name: str, people: dict[str, str], omissions: Omissions
) -> Iterator[tuple[str, str, str]]:
    """Each one's cell, author and text. Excel copies a thread into a note for older versions."""
    threads = [each for part in archive.related(name, "threadedComment") for each in part]
    for each in threads:
        author = people.get(attribute(each, "personId"), "")
        yield attribute(each, "ref"), author, each.findtext("{*}text") or ""
    copied = {attribute(each, "ref") for each in threads}
    for part in archive.related(name, "comments"):
        authors = {str(number): each.text for number, each in enumerate(part.iter("{*}author"))}
        for each in part.iter("{*}comment"):
            if attribute(each, "ref") not in copied:
                text = "".join(
                    _shown(_text(at), PLAIN, omissions) for at in each.findall("{*}text")
                )
                yield attribute(each, "ref"), authors.get(attribute(each, "authorId")) or "", text


def _area(reference: str) -> Area:
    corners = re.findall(r"([A-Z]+)\$?(\d+)", reference)
    (left, top), (right, bottom) = corners[0], corners[-1]
    return Area(range(int(top), int(bottom) + 1), range(_column(left), _column(right) + 1))


@lru_cache(maxsize=20_000)
def _column(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))
