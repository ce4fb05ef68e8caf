"""Tables and charts drawn on a PDF canvas, and that canvas read back or scanned."""

from contextlib import closing

import pypdfium2
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Table

from tests.core.text.reading import chunks_of, lines_of, notices_of


class Drawing(Canvas):
    """A canvas in type of ten points, which is saved when it is first read."""

    def __init__(self, path, **options):
        super().__init__(str(path), invariant=True, **options)
        self.setFontSize(10)
        self._path = path

    def saved(self):
        if not self._path.exists():
            self.save()
        return self._path

    def read_lines(self):
        return lines_of(self.saved())

    def read_rows(self):
        return rows_of(self.saved())

    def read_notices(self):
        return notices_of(self.saved())

    def scanned(self, angle=0.0):
        """The path of a picture of the first page."""
        with closing(pypdfium2.PdfDocument(self.saved())) as document:
            picture = document[0].render(scale=2.5).to_pil()
        picture.rotate(angle, 3, fillcolor="white").save(self._path.with_suffix(".png"))
        return self._path.with_suffix(".png")

    def table(self, rows, style, x=72, top=700, **sizes):
        table = Table(rows, style=style, **sizes)
        table.drawOn(self, x, top - table.wrapOn(self, 500, 700)[1])

    def column_chart(self, values, marks=(0, 200, 400, 600), *, x=100, y=400, has_figures=True):
        """Each unit is a third of a point high, and each category has one value or several."""
        for mark in marks:
            self.drawRightString(x - 6, y + mark / 3 - 3, f"{mark:,}")
        if marks:
            self.lines([(x, y, x + 60 * len(values), y), (x, y, x, y + 210)])
        for place, (name, series) in enumerate(values.items()):
            centre = x + 30 + 60 * place
            self.drawCentredString(centre, y - 14, name)
            for index, value in enumerate(series):
                left = centre + 24 * index - 12 * len(series)
                self.rect(left, y, 24, value / 3, stroke=0, fill=1)
                if has_figures:
                    self.drawCentredString(left + 12, y + value / 3 + 4, str(value))


def rows_of(path):
    """Each kept row of a table, as its filled cells by their columns' names."""
    rows = (row for chunk in chunks_of(path) for row in chunk.rows if row.cells)
    return [{n: cell for n, cell in zip(row.names, row.cells, strict=True) if cell} for row in rows]
