"""E-mail: who wrote to whom and when, the message, and then each attachment."""

import codecs
import email.policy
from collections.abc import Iterator
from dataclasses import replace
from email.message import EmailMessage, MIMEPart
from pathlib import Path

from citewell.core.errors import UnreadableFileError
from citewell.core.records.documents import Chunk, Notice
from citewell.core.text.charset import decode
from citewell.core.text.extraction import read_parts
from citewell.core.text.formats import is_document
from citewell.core.text.limits import ATTACHMENT_DEPTH
from citewell.core.text.parts import Block, Page, Part, Source, Step, Title, heading
from citewell.core.text.readers.markup import html_blocks
from citewell.core.text.readers.plain import text_blocks
from citewell.core.text.scripts import tidy

_HEADERS = ("Subject", "From", "To", "Cc", "Date")
# Above any heading inside an attachment, and below the name of a message that encloses this one.
_ATTACHMENT_LEVEL = -1_000_000


def read(source: Source) -> Iterator[Part]:
    if source.depth > ATTACHMENT_DEPTH:
        raise UnreadableFileError(
            f"Messages are nested more than {ATTACHMENT_DEPTH} deep. Save this one by itself."
        )
    data = source.read_bytes()
    if b"\x00" in data[:4]:  # Saved as UTF-16 by an editor.
        data = decode(data).encode()
    data = data.removeprefix(codecs.BOM_UTF8).lstrip()
    message = email.message_from_bytes(data, EmailMessage, policy=email.policy.default)
    if data and not message.keys():
        raise ValueError("no headers")
    headers = {name: tidy(str(message.get(name, ""))) for name in _HEADERS}
    yield Title(headers["Subject"], final=True)
    yield Block("\n".join(f"{name}: {value}" for name, value in headers.items() if value))
    for number, part in enumerate(_leaves(message), start=1):
        is_message = part.get_content_type() == "message/rfc822"
        if is_message or part.get_filename():
            name = tidy(part.get_filename() or "Forwarded message")
            path = Path(f"{number}.eml" if is_message else name)
            checkpoint = source.checkpoint and source.checkpoint / str(number)
            attached = Source(path, source.password, checkpoint, _bytes(part), source.depth + 1)
            yield from _attachment(name, attached)
        elif part.get_content_type() in ("text/plain", "text/html"):
            text = decode(_bytes(part), part.get_content_charset())
            yield from (html_blocks if part.get_content_subtype() == "html" else text_blocks)(text)


def _leaves(part: MIMEPart) -> Iterator[MIMEPart]:
    """The texts and attachments, with one of each set of alternatives and no inline pictures."""
    if part.get_content_maintype() != "multipart":
        is_decoration = part.get_content_maintype() == "image" and "Content-ID" in part
        if part.is_attachment() or not is_decoration:
            yield part
        return
    children = list(part.iter_parts())
    if part.get_content_subtype() == "alternative":
        # The last is the richest. The plain one is often just a link to it, and has no tables.
        richest = [each for each in children if each.get_body(("html", "plain")) is not None]
        children = richest[-1:] or children
    for child in children:
        yield from _leaves(child)


def _bytes(part: MIMEPart) -> bytes:
    if part.is_multipart():
        return b"".join(
            inner.as_bytes() for inner in part.get_payload() if not isinstance(inner, str)
        )
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _attachment(name: str, source: Source) -> Iterator[Part]:
    """An attachment's page numbers aren't the message's, so its name stands in for them."""
    yield heading(f"Attachment: {name}", _ATTACHMENT_LEVEL + source.depth)
    if not is_document(source.path):
        yield Notice(f"The attachment {name} was skipped: it isn't a type of document.")
        return
    try:
        for part in read_parts(source):
            if isinstance(part, Page):
                yield replace(part, number=None, label=None)
            elif isinstance(part, Block):
                yield replace(part, lines=())
            elif isinstance(part, Chunk):
                yield Block(f"{part.title}\n{part.text}")
            elif isinstance(part, Step | Notice):
                yield part
    except UnreadableFileError as error:
        yield Notice(f"The attachment {name} wasn't read. {error}")
