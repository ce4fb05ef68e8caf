"""Word 97 to 2003, which is turned into a .docx file in memory, and read as that."""

import io
import struct
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from zipfile import ZipFile

from citewell.core.text.parts import Omissions, Part, Source, Step, Title
from citewell.core.text.readers import compound, docx, office_art
from citewell.core.text.readers.doc_file import Story, Table, WordFile, counted_text, number
from citewell.core.text.readers.doc_stories import Stories
from citewell.core.text.readers.doc_styles import escaped, numbering_xml

# Each kind of note has a story, a table of marks, the size of its items, and a table of texts.
_NOTES = {
    "footnote": (Story.FOOTNOTES, Table.FOOTNOTE_MARKS, 2, Table.FOOTNOTES),
    "endnote": (Story.ENDNOTES, Table.ENDNOTE_MARKS, 2, Table.ENDNOTES),
    "comment": (Story.COMMENTS, Table.COMMENT_MARKS, 30, Table.COMMENTS),
}
_SHAPE_ID = 0xF00A


def read(source: Source) -> Iterator[Part]:
    if parts := compound.as_other_format(source, ".docx"):
        yield from parts
        return
    title, (main, first, second, data) = compound.streams(
        source, "WordDocument", "0Table", "1Table", "Data"
    )
    yield title
    omissions = Omissions()
    converted = _as_docx(WordFile(main, (first, second), data), omissions)
    yield Step("Reading")
    parts = docx.read(replace(source, content=converted))
    yield from (part for part in parts if not isinstance(part, Title))
    yield omissions


def _as_docx(file: WordFile, omissions: Omissions) -> bytes:
    marks = {
        place: f'<{kind}Reference id="{index}"/>'
        for kind, (_, table, item_bytes, _) in _NOTES.items()
        for index, place in enumerate(file.places(table, item_bytes)[0][:-1])
    }
    stories = Stories(file, marks, omissions)
    body = "".join(stories.xml(*file.extent(at)) for at in (Story.BODY, Story.TEXT_BOXES))
    margins = (Story.MARGINS, Story.MARGINS_TEXT_BOXES)
    parts = {
        "document": f"{body}<p>{''.join(_floating_pictures(file, stories))}</p>",
        "header": "".join(stories.xml(*file.extent(story)) for story in margins),
        "styles": stories.styles.xml(),
        "numbering": numbering_xml(file),
        **{f"{kind}s": "".join(_notes(file, stories, kind)) for kind in _NOTES},
    }
    pictures = {str(key): content for key, content in enumerate(stories.pictures, start=1)}
    links = {**{name: name for name in parts}, **dict.fromkeys(pictures, "image")}
    saved = io.BytesIO()
    with ZipFile(saved, "w") as zipped:
        zipped.writestr("_rels/.rels", _links_xml({"document": "officeDocument"}))
        zipped.writestr("_rels/document.rels", _links_xml(links))
        for name, xml in parts.items():
            zipped.writestr(name, f"<{name}>{xml}</{name}>")
        for name, content in pictures.items():
            zipped.writestr(name, content)
    return saved.getvalue()


def _links_xml(kinds: dict[str, str]) -> str:
    links = (f'<link Id="{at}" Type="/{kind}" Target="{at}"/>' for at, kind in kinds.items())
    return f"<links>{''.join(links)}</links>"


def _notes(file: WordFile, stories: Stories, kind: str) -> Iterator[str]:
    story, marks, item_bytes, texts = _NOTES[kind]
    first, authors = file.extent(story)[0], dict(enumerate(_authors(file)))
    extents = pairwise(file.places(texts, 0)[0])
    for index, (mark, (start, end)) in enumerate(
        zip(file.places(marks, item_bytes)[1], extents, strict=False)
    ):
        author = escaped(authors.get(number(mark, 20), ""))
        yield f'<{kind} id="{index}" author="{author}">'
        yield f"{stories.xml(first + start, first + end)}</{kind}>"


def _authors(file: WordFile) -> Iterator[str]:
    table, position = file.table(Table.AUTHORS), 0
    while position < len(table):
        name, position = counted_text(table, position)
        yield name


def _floating_pictures(file: WordFile, stories: Stories) -> Iterator[str]:
    """Yield the XML of the pictures that float over the body.

    In the file, the drawings follow the list of pictures. Each has a byte before it, which is 0 if
    it is the body's.
    """
    table = file.table(Table.DRAWINGS)
    frames = (struct.unpack_from("<I4i", at) for at in file.places(Table.SHAPE_FRAMES, 26)[1])
    sizes = {key: ((x1 - x0) / 20, (y1 - y0) / 20) for key, x0, y0, x1, y1 in frames}
    if not (shared := next(office_art.records(table), None)):
        return
    entries, position = office_art.picture_entries(shared), 8 + len(shared.body)
    while drawing := next(office_art.records(table, position + 1), None):
        for shape in () if table[position] else drawing.descendants(office_art.SHAPE):
            shown = sizes.get(shape.find(_SHAPE_ID).number())
            if picture := office_art.shape_picture(shape, entries, file.main, shown):
                yield stories.picture_xml(picture)
        position += 9 + len(drawing.body)
