"""Writers of one styled document in each format.

A document is a list of paragraphs, and a paragraph a list of (text, style), where a style is "",
"struck", "deleted", "hidden", "raised", "lowered" or "symbol". A format with no tracked changes
strikes deleted text out, and one that can't hide a run leaves it out.
"""

from html import escape

from pptx import Presentation
from reportlab.pdfgen.canvas import Canvas
from xlsxwriter import Workbook

from tests.fakes.files import FONT, write, write_zip

WORD = 'xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def write_word(path, body, files=(), **parts):
    """A Word file from its body's XML, its other parts' by their kinds, and embedded files."""

    def links(targets):
        each = (f'<Relationship Id="{at}" Type="x/{kind}" Target="{at}"/>' for kind, at in targets)
        return f"<Relationships>{''.join(each)}</Relationships>"

    targets = [*((kind, f"{kind}.xml") for kind in parts), *(("aFChunk", name) for name in files)]
    members = {
        "_rels/.rels": links([("officeDocument", "word/document.xml")]),
        "word/_rels/document.xml.rels": links(targets),
        **{f"word/{name}": content for name, content in dict(files).items()},
    }
    for name, content in {"document": f"<body>{body}</body>", **parts}.items():
        members[f"word/{name}.xml"] = f'<{name} {WORD} xmlns:r="r">{content}</{name}>'
    return write_zip(path, members)


def write_opendocument(path, body, styles=""):
    content = f"<automatic-styles>{styles}</automatic-styles><body>{body}</body>"
    return write_zip(path, {"content.xml": f'<document xmlns="urn:odf">{content}</document>'})


def _marked(paragraphs, paragraph, runs, escaped=escape):
    return "".join(
        paragraph.format("".join(runs[style].format(escaped(text)) for text, style in each))
        for each in paragraphs
    )


def _docx(path, paragraphs):
    settings = {
        "": "",
        "struck": "<strike/>",
        "hidden": "<vanish/>",
        "raised": '<vertAlign val="superscript"/>',
        "lowered": '<vertAlign val="subscript"/>',
        "symbol": '<rFonts ascii="Symbol"/>',
    }
    runs = {style: f"<r><rPr>{own}</rPr><t>{{}}</t></r>" for style, own in settings.items()}
    runs["deleted"] = "<del><r><delText>{}</delText></r></del>"
    write_word(path, _marked(paragraphs, "<p>{}</p>", runs))


def _rtf(path, paragraphs):
    words = {"": "b0", "struck": "strike", "deleted": "deleted", "hidden": "v"}
    words |= {"raised": "super", "lowered": "sub", "symbol": "f1"}
    runs = {style: rf"{{{{\rtlch\ltrch\{word} {{}}}}}}" for style, word in words.items()}
    body = _marked(paragraphs, "{}\\par\n", runs, str)
    fonts = r"{\fonttbl{\f0 Arial;}{\f1\fcharset2 Symbol;}}"
    write(path, rf"{{\rtf1\ansi{fonts}{body}}}".encode("cp1252"))


def _odt(path, paragraphs):
    settings = {
        "struck": 'text-line-through-style="solid"',
        "hidden": 'display="none"',
        "raised": 'text-position="super 58%"',
        "lowered": 'text-position="-33% 58%"',
        "symbol": 'font-name="Symbol"',
    }
    styles = (f'<style name="{n}"><text-properties {own}/></style>' for n, own in settings.items())
    runs = {name: f'<span style-name="{name}">{{}}</span>' for name in settings}
    runs |= {"": "{}", "deleted": runs["struck"]}
    write_opendocument(path, _marked(paragraphs, "<p>{}</p>", runs), "".join(styles))


_TAGS = {
    "": "{}",
    "struck": "<s>{}</s>",
    "deleted": "<del>{}</del>",
    "hidden": '<span style="display: none">{}</span>',
    "raised": "<sup>{}</sup>",
    "lowered": "<sub>{}</sub>",
    "symbol": '<font face="Symbol">{}</font>',
}


def _html(path, paragraphs):
    write(path, _marked(paragraphs, "<p>{}</p>", _TAGS))


def _markdown(path, paragraphs):
    write(path, _marked(paragraphs, "{}\n\n", _TAGS))


def _eml(path, paragraphs):
    write(path, "Content-Type: text/html\n\n" + _marked(paragraphs, "<p>{}</p>", _TAGS))


def _pptx(path, paragraphs):
    settings = {"struck": ("strike", "sngStrike"), "deleted": ("strike", "dblStrike")}
    settings |= {"raised": ("baseline", "30000"), "lowered": ("baseline", "-25000")}
    deck = Presentation()
    frame = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(0, 0, 9, 9).text_frame
    for runs in paragraphs:
        paragraph = frame.add_paragraph()
        for text, style in runs:
            run = paragraph.add_run()
            run.text = "" if style == "hidden" else text
            run.font.name = "Symbol" if style == "symbol" else None
            if style in settings:
                run.font._element.set(*settings[style])
    deck.save(path)


def _xlsx(path, paragraphs):
    struck = {"font_strikeout": True}
    settings = {"": {}, "struck": struck, "deleted": struck, "symbol": {"font_name": "Symbol"}}
    settings |= {"raised": {"font_script": 1}, "lowered": {"font_script": 2}}
    with Workbook(path) as workbook:
        fonts = {style: workbook.add_format(own) for style, own in settings.items()}
        sheet = workbook.add_worksheet()
        for row, runs in enumerate(paragraphs):
            pairs = ((fonts[style], text) for text, style in runs if style != "hidden")
            sheet.write_rich_string(row, 0, *(item for pair in pairs for item in pair), " ")


def _pdf(path, paragraphs):
    canvas = Canvas(str(path), pagesize=(1600, 800), invariant=True)
    for number, runs in enumerate(paragraphs):
        x, y = 40, 700 - 40 * number
        for text, style in runs:
            size, rise = {"raised": (7, 4), "lowered": (7, -2)}.get(style, (10, 0))
            font = "Symbol" if style == "symbol" else FONT
            text = text.replace("m", "µ") if style == "symbol" else text
            width = canvas.stringWidth(text, font, size)
            canvas.setFont(font, size)
            canvas.setFillGray(style == "hidden")
            canvas.drawString(x, y + rise + (14 if style == "hidden" else 0), text)
            if style in ("struck", "deleted"):
                canvas.line(x, y + 3, x + width, y + 3)
            x += 0 if style == "hidden" else width
    canvas.save()


WRITERS = {
    ".docx": _docx, ".rtf": _rtf, ".odt": _odt, ".html": _html, ".md": _markdown,
    ".eml": _eml, ".pptx": _pptx, ".xlsx": _xlsx, ".pdf": _pdf,
}  # fmt: skip


def write_styled(path, paragraphs):
    WRITERS[path.suffix](path, paragraphs)
    return path
