"""XML files, whether they hold data or prose."""

from collections.abc import Iterator
from itertools import groupby

from lxml import etree

from citewell.core.errors import UnreadableFileError
from citewell.core.text.archive import Element, local_name
from citewell.core.text.charset import decode_file
from citewell.core.text.parts import Omissions, Part, Source, Step, Title
from citewell.core.text.readers import html
from citewell.core.text.readers.records import Record, Value, data_blocks
from citewell.core.text.runs import PLAIN, Run, Style, shown
from citewell.core.text.scripts import tidy

# Read as mere data, these would give deleted text, and cells out of their columns.
_OFFICE = ("schemas.microsoft.com/office/", "microsoft-com:office", "openxml", "opendocument")
_SHIFTS = {"sup": 1, "superscript": 1, "sub": -1, "subscript": -1}
_STRUCK = ("del", "strike")
_INLINE = (*_SHIFTS, "b", "i", "em", "strong", "emphasis", "bold", "italic", "hi", "span")
_PARAGRAPHS = ("p", "para")


def read(source: Source) -> Iterator[Part]:
    data = source.read_bytes()
    text = yield from decode_file(data, html.declared_encoding(data))
    if not text.strip():
        return
    root = _parsed(text)
    if local_name(root).lower() == "html":
        yield from html.read(source)
        return
    if any(mark in (etree.QName(root).namespace or "") for mark in _OFFICE):
        raise UnreadableFileError(
            "This is an office document saved as XML. Open it and save it as .docx or .xlsx."
        )
    omissions = Omissions()
    yield Title("", final=True)
    value = _value(root, omissions)
    yield Step("Reading")
    yield from data_blocks(value, omissions)
    yield omissions


def _parsed(text: str) -> Element:
    """Parse the XML. Only its own entities are expanded, so it can't draw in another file."""
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities="internal", remove_comments=True, remove_pis=True
    )
    try:
        return etree.fromstring(text.lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise UnreadableFileError(
            f"This isn't valid XML ({error.msg}). Correct it there, or export it again, and save "
            "a new copy."
        ) from None


def _value(element: Element, omissions: Omissions) -> Value:
    fields: list[tuple[str, Value]] = [
        (key.rpartition("}")[2], value) for key, value in element.items() if "www.w3.org" not in key
    ]
    texts = (element.text, *(child.tail for child in element))
    if not len(element) or any(text and text.strip() for text in texts):
        text = tidy(shown(_runs(element, PLAIN), omissions))
        return Record([("", text), *fields]) if fields else text
    for name, group in groupby(element, local_name):
        values = [_value(child, omissions) for child in group]
        fields.append(("" if name in _PARAGRAPHS else name, values if values[1:] else values[0]))
    return Record(fields)


def _runs(element: Element, style: Style) -> Iterator[Run]:
    """Yield an element's text, with spaces around any child but a style, so no two figures join."""
    yield element.text or "", style
    for child in element:
        name = local_name(child)
        gap = "" if name in (*_INLINE, *_STRUCK) else " "
        own = style._replace(shift=_SHIFTS.get(name, style.shift))
        yield gap, style
        yield from _runs(child, own._replace(struck=True) if name in _STRUCK else own)
        yield "" if (child.tail or " ")[0] in ".,;:)" else gap, style
        yield child.tail or "", style
