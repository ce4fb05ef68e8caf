"""Builders of small documents for tests."""

import docx
from reportlab.lib.pagesizes import letter
from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

FONT = "Helvetica"


def write_pdf(path, pages, password=None):
    """A page for each string, wrapped to the page's width. A newline starts a paragraph."""
    canvas = Canvas(str(path), pagesize=letter, encrypt=password, invariant=True)
    for page in pages:
        y = 720
        for paragraph in page.split("\n"):
            y = draw_paragraph(canvas, paragraph, 72, y) - 8
        canvas.showPage()
    canvas.save()
    return path


def draw_paragraph(canvas, text, x, y, width=468, size=10, font=FONT):
    """Draw wrapped text downwards from `y`, and return where the next line would go."""
    canvas.setFont(font, size)
    for line in simpleSplit(text, font, size, width):
        canvas.drawString(x, y, line)
        y -= size * 1.2
    return y


def write_docx(path, paragraphs):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(str(path))
    return path
