"""The sheets of Excel's zipped format, strict or not."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from citewell.core.records.documents import Notice
from citewell.core.text.archive import Archive, Element, attribute, is_true, link_id, local_name
from citewell.core.text.extras import Extras
from citewell.core.text.parts import Block, Omissions, Part, Source, Step
from citewell.core.text.readers import drawing
from citewell.core.text.readers.cells import (
    ROWS_A_STEP,
    UNCALCULATED,
    Area,
    Look,
    Sheet,
    format_code,
)
from citewell.core.text.readers.docx_runs import SHIFTS, is_on
from citewell.core.text.readers.formulas import Calculator
from citewell.core.text.readers.graphics import Graphics
from citewell.core.text.runs import PLAIN, Style, shown
from citewell.core.text.symbols import symbol_font

_LINK = re.compile(r'HYPERLINK\("([^"]+)" *,', re.IGNORECASE)
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")

_Text = tuple[tuple[str, Style | None], ...]  # A run with no style has its cell's.


class _Formula(NamedTuple):
    row: int
    column: int
    look: Look
    has_result: bool  # What is saved is neither nothing nor 0, which programs put in its place.
    is_blank: bool  # Nothing is saved, not even an empty text.
    link: str


def sheets(archive: Archive, source: Source, omissions: Omissions) -> Iterator[Sheet | Part]:
    return _Workbook(archive, source, omissions).sheets()


class _Workbook:
    def __init__(self, archive: Archive, source: Source, omissions: Omissions) -> None:
        self._archive, self._omissions, self._main = archive, omissions, archive.main_part()
        self._listing = archive.xml(self._main)
        from_1904 = is_true(self._listing.find("{*}workbookPr"), "date1904")
        styles = archive.related(self._main, "styles")
        self._looks = [look for part in styles for look in _looks(part, from_1904)]
        self._strings = [
            _text(item)
            for name in archive.links(self._main, "sharedStrings").values()
            for item in archive.stream(name, "si")
        ]
        self._calculator, self._has_calculated = Calculator(source, archive), False

    def sheets(self) -> Iterator[Sheet | Part]:
        archive, omissions = self._archive, self._omissions
        names = archive.links(self._main, "worksheet") | archive.links(self._main, "chartsheet")
        people = {
            attribute(each, "id"): attribute(each, "displayName")
            for part in archive.related(self._main, "person")
            for each in part
        }
        for entry in self._listing.iterfind("{*}sheets/{*}sheet"):
            if (name := names.get(link_id(entry))) is None:
                omissions.add("sheets of macros or dialogs")
                continue
            sheet = Sheet(attribute(entry, "name"))
            yield from self._fill(sheet, name)
            for reference, author, text in _comments(archive, name, people, omissions):
                rows, columns = _area(reference)
                sheet.add_comment(rows[0], columns[0], author, text)
            if archive.links(name, "ctrlProp"):
                omissions.add("form controls")
            for part_name in archive.links(name, "drawing").values():
                sheet.remarks += self._drawn(part_name)
            yield sheet
        if self._has_calculated:
            yield Notice(
                "Its formulas were saved uncalculated, so Citewell calculated them. To use your "
                "spreadsheet program's own results, open the file there and save it."
            )

    def _drawn(self, name: str) -> Iterator[Block]:
        """Read what floats over a sheet's cells: text boxes, pictures, charts and diagrams."""
        extras, part = Extras(self._omissions), self._archive.xml(name)
        graphics = Graphics(self._archive, name, extras, in_workbook=True)
        for box in part.iter("{*}sp"):
            if next(box.iterancestors("{*}Fallback"), None) is None:
                yield Block(drawing.linked_text(box, extras, graphics.addresses))
        for element in part.iter():
            graphics.take(element)
        yield from extras.take()
        yield from drawing.diagram_blocks(self._archive, name, self._omissions)

    def _fill(self, sheet: Sheet, name: str) -> Iterator[Step]:
        row, formulas = 0, list[_Formula]()
        addresses = self._archive.targets(name, "hyperlink")
        links: dict[tuple[int, int], str] = {}
        arrays: list[Area] = []  # Only the first cell of each holds its formula.
        for count, element in enumerate(
            self._archive.stream(name, "row", "mergeCell", "hyperlink")
        ):
            if count % ROWS_A_STEP == 0:
                yield Step("Reading")
            if local_name(element) == "mergeCell":
                sheet.merged.append(_area(attribute(element, "ref")))
            elif local_name(element) == "hyperlink":
                rows, columns = _area(attribute(element, "ref"))
                place = f"#{element.get('location')}" if element.get("location") else ""
                links[rows[0], columns[0]] = addresses.get(link_id(element), "") + place
            else:
                row = int(element.get("r") or row + 1)
                arrays = [area for area in arrays if row in area.rows]
                formulas += self._add_row(sheet, row, element, arrays)
        is_doubted = self._has_doubtful_results(formulas)
        for formula in formulas:
            if is_doubted or formula.is_blank:
                self._calculate(sheet, formula)
            if formula.link:
                links[formula.row, formula.column] = formula.link
        for (row, column), address in links.items():
            sheet.add_link(row, column, address)

    def _add_row(
        self, sheet: Sheet, row: int, cells: Element, arrays: list[Area]
    ) -> Iterator[_Formula]:
        column = 0
        for cell in cells.iterchildren("{*}c"):
            column = _column(cell.get("r", "").rstrip("0123456789")) or column + 1
            if not len(cell):
                continue
            index, parts = int(cell.get("s") or 0), {local_name(each): each for each in cell}
            look = self._looks[index] if index < len(self._looks) else Look()
            sheet.put(row, column, self._value(cell.get("t", "n"), parts, look))
            if "f" in parts and parts["f"].get("t") == "array":
                arrays.append(_area(attribute(parts["f"], "ref")))
            if "f" in parts or (arrays and any(column in area.columns for area in arrays)):
                saved = cell.findtext("{*}v") or cell.findtext("{*}is/{*}t") or ""
                is_blank = not saved and (cell.get("t") != "str" or "v" not in parts)
                link = _LINK.match(cell.findtext("{*}f") or "")
                has_result = bool(saved.strip("0."))
                yield _Formula(row, column, look, has_result, is_blank, link[1] if link else "")

    def _has_doubtful_results(self, formulas: list[_Formula]) -> bool:
        """Whether a sheet's saved results may not be what a spreadsheet program would show."""
        if is_true(self._listing.find("{*}calcPr"), "fullCalcOnLoad"):
            return True
        was_calculated = bool(self._archive.links(self._main, "calcChain"))
        return not (was_calculated or any(formula.has_result for formula in formulas))

    def _calculate(self, sheet: Sheet, formula: _Formula) -> None:
        row, column, look, has_result, *_ = formula
        result = self._calculator.result(sheet.name, row, column)
        if result is None and has_result:
            return
        saved = sheet.take(row, column)
        if result is None:
            self._omissions.add(UNCALCULATED)
            return
        if isinstance(result, float):
            text = look.number(result, self._omissions)
        else:
            text = str(result).upper() if isinstance(result, bool) else result
            text = shown([(text, look.style)], self._omissions)
        sheet.put(row, column, text)
        self._has_calculated |= text != saved

    def _value(self, kind: str, parts: dict[str, Element], look: Look) -> str:
        if "is" in parts:
            return _shown(_text(parts["is"]), look.style, self._omissions)
        value = parts["v"].text if "v" in parts else None
        if not value:
            return ""
        if kind == "n":
            return look.number(float(value), self._omissions)
        if kind == "s":
            return _shown(self._strings[int(value)], look.style, self._omissions)
        if kind == "b":
            value = "TRUE" if value in ("1", "true") else "FALSE"
        elif kind == "d":
            value = re.sub(r"T00:00:00(\.0+)?Z?$", "", value).replace("T", " ")
        return shown([(value, look.style)], self._omissions)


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
