"""The sheets of an OpenDocument workbook, which stores each cell's text as it is displayed."""

from collections.abc import Iterator

from citewell.core.text.archive import Archive, Element, attribute, local_name
from citewell.core.text.parts import Omissions, Step
from citewell.core.text.readers.cells import ROWS_A_STEP, UNCALCULATED, Area, Sheet, signed
from citewell.core.text.readers.opendocument import Text, count
from citewell.core.text.tables import Stored

_MOST_COLUMNS = 16_384


def sheets(archive: Archive, omissions: Omissions) -> Iterator[Sheet | Step]:
    text = Text(archive, omissions)
    sheet, row = Sheet(""), 0
    column_styles: list[str] = []
    tags = ("automatic-styles", "shapes", "table-column", "table-row", "table")
    for number, element in enumerate(archive.stream("content.xml", *tags)):
        if number % ROWS_A_STEP == 0:
            yield Step("Reading")
        name = local_name(element)
        if name == "automatic-styles":
            text.learn([element])
        elif name == "shapes":
            sheet.remarks += text.extras.among(text.blocks(element))
        elif name == "table-column":
            repeats = min(count(element, "columns-repeated"), _MOST_COLUMNS)
            column_styles += [attribute(element, "default-cell-style-name")] * repeats
        elif name == "table-row":
            _add_row(sheet, row, element, text, column_styles)
            text.extras.end_row(list(sheet.cells.get(row, {}).values()))
            sheet.remarks += text.extras.take()
            row += count(element, "rows-repeated")
        else:
            sheet.name = attribute(element, "name")
            yield sheet
            sheet, row, column_styles = Sheet(""), 0, []


def _add_row(sheet: Sheet, row: int, cells: Element, text: Text, column_styles: list[str]) -> None:
    end = 0
    for cell in cells:
        column, end = end, end + count(cell, "columns-repeated")
        value = attribute(cell, "value") or attribute(cell, "date-value")
        if attribute(cell, "formula") and not len(cell) and not value.strip("0."):
            text.omissions.add(UNCALCULATED)  # A spreadsheet program saves the text that it shows.
            continue
        if local_name(cell) != "table-cell" or not (len(cell) or value):
            continue
        name = attribute(cell, "style-name") or "".join(column_styles[column : column + 1])
        lines = [
            line for each in cell.iterfind("{*}p") for line in text.read(each, text.styled(name))
        ]
        shown = " ".join(line.text for line in lines) if lines else value
        shown = _with_value(shown, cell) if value and shown else shown
        for below in range(row, row + count(cells, "rows-repeated")):
            for across in range(column, end):
                sheet.put(below, across, shown)
        if (height := count(cell, "rows-spanned")) > 1:
            sheet.merged.append(Area(range(row, row + height), range(column, end)))
        for other in cell:
            if local_name(other) == "annotation":
                sheet.add_comment(row, column, *text.remark(other))
            elif local_name(other) != "p":
                sheet.remarks += text.read(other)


def _with_value(shown: str, cell: Element) -> str:
    """On the scale that is displayed: 12.5 for 12.5%."""
    if day := attribute(cell, "date-value"):
        return Stored(shown, day[:10])
    scale = 100 if attribute(cell, "value-type") == "percentage" else 1
    try:
        value = float(attribute(cell, "value"))
    except ValueError:
        return shown
    return Stored(signed(shown, value), float(f"{value * scale:.15g}"))
