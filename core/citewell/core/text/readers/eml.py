"""E-mail: who wrote to whom and when, the message, and then each attachment."""

import codecs
import email.policy
import re
from collections.abc import Callable, Iterable, Iterator
from email.headerregistry import HeaderRegistry
from email.message import EmailMessage, MIMEPart

from citewell.core.text.charset import decode
from citewell.core.text.embedded import embedded_parts
from citewell.core.text.parts import Block, Omissions, Page, Part, Picture, Source, Title, heading
from citewell.core.text.readers.markup import html_blocks
from citewell.core.text.readers.plain import text_blocks
from citewell.core.text.readers.rtf import rtf_blocks
from citewell.core.text.scripts import tidy

# Every header is taken as plain text: parsing a malformed address or date can raise.
POLICY = email.policy.default.clone(header_factory=HeaderRegistry(use_default_map=False))

_HEADERS = ("Subject", "From", "To", "Cc", "Date")
_TEXTS = ("text/plain", "text/html", "text/rtf")
# A header that was wrapped with no indent would end the headers, and lose those after it.
_STRAY_LINE = re.compile(rb"(?<=\n)(?![!-9;-~]+:|\s)(?=.+\n(?:[^\r\n].*\n){0,9}?[\w-]+: )")
# What Mailman leaves in the place of an attachment.
_SCRUBBED = re.compile(r"^-{14} next part -{14}\n.* was scrubbed\.\.\.\n(?:.+\n?)*", re.MULTILINE)
_CALENDAR = "text/calendar"
# Above any heading inside an attachment, and below the name of a message that encloses this one.
_ATTACHMENT_LEVEL = -1_000_000


def read(source: Source) -> Iterator[Part]:
    data = source.read_bytes()
    if b"\x00" in data[:4]:  # Saved as UTF-16 by an editor.
        data = decode(data).encode()
    message = parsed(data)
    if data.strip() and not message.keys():
        raise ValueError("no headers")
    yield Title(header(message, "Subject"), final=True)
    yield from message_parts(message, source)


def parsed(data: bytes) -> EmailMessage:
    data = data.removeprefix(codecs.BOM_UTF8).lstrip()
    end = blank.start() + 1 if (blank := re.search(rb"\n\r?\n", data)) else 0
    mended = _STRAY_LINE.sub(b" ", data[:end]) + data[end:]
    return email.message_from_bytes(mended, EmailMessage, policy=POLICY)


def header(message: EmailMessage, name: str) -> str:
    return tidy(str(message.get(name, "")))


def message_parts(
    message: EmailMessage,
    source: Source,
    sift: Callable[[Iterable[Block]], Iterable[Block]] = iter,
) -> Iterator[Part]:
    """`sift` chooses among the blocks of the message's own text."""
    values = {name: header(message, name) for name in _HEADERS}
    yield Block("\n".join(f"{name}: {value}" for name, value in values.items() if value))
    omissions = Omissions()
    yield from sift(body_blocks(message, omissions))
    for part in filter(_is_inline_picture, _leaves(message)):
        yield Block("", picture=Picture(_bytes(part)))
    invitations: set[str] = set()
    for number, part in enumerate(_leaves(message), start=1):
        is_message = part.get_content_type() == "message/rfc822"
        if _is_inline_picture(part):
            continue
        if part.get_content_type() == _CALENDAR or (part.get_filename() or "").endswith(".ics"):
            yield from _invitation(part, source, invitations)
        elif is_message or part.get_filename():
            name = tidy(part.get_filename() or "Forwarded message")
            yield Page(None)
            yield heading(f"Attachment: {name}", _ATTACHMENT_LEVEL + source.depth)
            file = f"{number}.eml" if is_message else name
            yield from embedded_parts(source, str(number), file, _bytes(part), f"attachment {name}")
        elif part.get_content_type() not in _TEXTS:
            omissions.add(f"parts of type {part.get_content_type()}")
    yield omissions


def body_blocks(message: EmailMessage, omissions: Omissions) -> Iterator[Block]:
    for part in _leaves(message):
        kind = "" if part.get_filename() else part.get_content_type()
        if kind == "text/rtf":
            yield from rtf_blocks(_bytes(part), omissions)
        elif kind in _TEXTS:
            text = decode(_bytes(part), part.get_content_charset())
            if kind == "text/html":
                yield from html_blocks(text, omissions)
                continue
            text, removed = _SCRUBBED.subn("", text)
            if removed:
                omissions.add("attachments that the mailing list removed")
            yield from text_blocks(text)


def _invitation(part: MIMEPart, source: Source, seen: set[str]) -> Iterator[Part]:
    """Read an invitation once, though many programs send it both inline and as a file."""
    text = decode(_bytes(part), part.get_content_charset() or "utf-8").strip()
    if text not in seen:
        seen.add(text)
        yield Page(None)
        yield heading("Invitation", _ATTACHMENT_LEVEL + source.depth)
        yield from embedded_parts(source, "calendar", "a.ics", text.encode(), "invitation")


def _is_inline_picture(part: MIMEPart) -> bool:
    is_placed = part.get_content_disposition() != "attachment" and "Content-ID" in part
    return part.get_content_maintype() == "image" and (is_placed or not part.get_filename())


def _leaves(part: MIMEPart) -> Iterator[MIMEPart]:
    """The texts and attachments, with one of each set of alternatives."""
    if part.get_content_maintype() == "multipart" and not part.is_multipart():
        part.replace_header("Content-Type", "text/plain")  # Its boundary is missing.
    if part.get_content_maintype() != "multipart":
        yield part
        return
    children = list(part.iter_parts())
    if part.get_content_subtype() == "alternative":
        # The last is the richest. The plain one is often just a link to it, and has no tables.
        worded = [at for at in children if any(p.get_content_type() in _TEXTS for p in at.walk())]
        invitations = [at for at in children if at.get_content_type() == _CALENDAR]
        children = [*worded[-1:], *invitations] if worded else children
    for child in children:
        yield from _leaves(child)


def _bytes(part: MIMEPart) -> bytes:
    if part.is_multipart():
        return b"".join(
            inner.as_bytes() for inner in part.get_payload() if not isinstance(inner, str)
        )
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""
