"""OpenDocument text, as it reads with every tracked change accepted."""

from collections.abc import Iterator

from citewell.core.text.archive import open_archive
from citewell.core.text.parts import Block, Omissions, Part, Source
from citewell.core.text.readers.opendocument import Text
from citewell.core.text.titles import declared_title


def read(source: Source) -> Iterator[Part]:
    omissions = Omissions()
    with open_archive(source) as archive:
        text = Text(archive, omissions)
        yield declared_title(archive.optional_xml("meta.xml").findtext(".//{*}title"))
        content = archive.xml("content.xml")
        text.learn(content.iterfind("{*}automatic-styles"))
        for body in content.iterfind("{*}body"):
            yield from text.extras.among(text.blocks(body))
        # Letterheads hold addresses and reference numbers that appear nowhere else.
        styles = archive.optional_xml("styles.xml")
        text.learn(styles.iterfind("{*}automatic-styles"))
        pages = styles.iter("{*}master-page")
        margins = (block.text for at in pages for block in text.extras.among(text.blocks(at)))
        yield from (Block(margin) for margin in dict.fromkeys(margins) if not margin.isdigit())
    yield omissions
