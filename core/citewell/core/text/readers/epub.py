"""EPUB books: the chapters in the order of the book's spine."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

from citewell.core.errors import UnreadableFileError
from citewell.core.records.documents import Notice
from citewell.core.text.archive import InArchive, attribute, open_archive
from citewell.core.text.parts import Omissions, Part, Source, Step
from citewell.core.text.readers.dom import NEAR_LINKS
from citewell.core.text.readers.html import decode_html
from citewell.core.text.readers.markup import html_blocks
from citewell.core.text.titles import declared_title


def read(source: Source) -> Iterator[Part]:
    omissions = Omissions()
    with open_archive(source) as archive:
        container = archive.xml("META-INF/container.xml")
        package_name = attribute(container.find(".//{*}rootfile"), "full-path")
        package = archive.xml(package_name)
        yield declared_title(package.findtext("{*}metadata//{*}title"))
        locks = archive.optional_xml("META-INF/encryption.xml").iter("{*}CipherReference")
        encrypted = {unquote(attribute(lock, "URI")) for lock in locks}
        items = {attribute(item, "id"): item for item in package.iter("{*}item")}
        spine = [items.get(attribute(entry, "idref")) for entry in package.iter("{*}itemref")]
        for number, item in enumerate(spine, start=1):
            yield Step("Reading", number, len(spine))
            name = _beside(package_name, attribute(item, "href"))
            if name in encrypted:
                raise UnreadableFileError(
                    "This book is copy-protected (DRM). Ask its seller for an unprotected copy."
                )
            if name not in archive:
                yield Notice(f"Part {number} of the book is missing from the file.")
            elif "html" in attribute(item, "media-type"):
                is_contents = "nav" in attribute(item, "properties").split()
                html = yield from decode_html(archive.read(name))
                for block in html_blocks(html, omissions, InArchive(archive, name)):
                    yield replace(block, listing=True) if is_contents else block
    yield Omissions(omissions - {NEAR_LINKS})  # Those lead only to other chapters.


def _beside(name: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(link)))
