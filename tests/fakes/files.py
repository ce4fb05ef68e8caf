"""Builders of small documents for tests."""

from contextlib import closing
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import pypdfium2
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.pagesizes import letter
from reportlab.lib.utils import ImageReader, simpleSplit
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


def write_drawn_pdf(path, *pages, title=None, rotation=0):
    """A page for each list of (text, x, y) or (text, x, y, size, font), drawn in that order."""
    canvas = Canvas(str(path), pagesize=letter, invariant=True)
    if title:
        canvas.setTitle(title)
    for page in pages:
        for text, x, y, *style in page:
            size, font = style or (10, FONT)
            canvas.setFont(font, size)
            canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    if rotation:
        with closing(pypdfium2.PdfDocument(path.read_bytes())) as document:
            document[0].set_rotation(rotation)
            document.save(path)
    return path


def picture_of(*lines):
    """An image of some lines of text, as a scanner would make."""
    image = Image.new("RGB", (900, 740), "white")
    for number, line in enumerate(lines):
        position = (60, 80 + 46 * number)
        ImageDraw.Draw(image).text(position, line, "black", ImageFont.load_default(34))
    return image


def write_scan(path, pictures, stamp=""):
    """A PDF of pictures, whose only real text is the stamp."""
    canvas = Canvas(str(path), pagesize=(450, 370), invariant=True)
    for picture in pictures:
        canvas.drawImage(ImageReader(picture), 0, 0, 450, 370)
        canvas.drawString(30, 20, stamp)
        canvas.showPage()
    canvas.save()
    return path


def write_zip(path, members):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def write(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
