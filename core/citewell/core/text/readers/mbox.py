"""Mailboxes, a message at a time, each under its own subject, sender and date."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from email.message import EmailMessage
from email.utils import parsedate_to_datetime
from functools import partial
from itertools import pairwise
from typing import BinaryIO

from citewell.core.errors import UnreadableFileError
from citewell.core.records.documents import Notice
from citewell.core.text.limits import MEGABYTE, TEXT_BYTES
from citewell.core.text.parts import Omissions, Page, Part, Source, Step, Title, heading
from citewell.core.text.readers.eml import body_blocks, header, message_parts, parsed
from citewell.core.text.readers.quotations import without_quotations
from citewell.core.text.readers.speech import spelt_date

# Some programs leave a sentence that opens with "From " as it is, so the time is required too.
# Mailman disguises the address, as "ann at example.org", with that word in the list's language.
_SEPARATOR = re.compile(
    rb"(?:\xef\xbb\xbf)?From \S+ +(?:\w{3},? .*\d:\d\d.*)?\s*$|From \s*$"
    rb"|From \S+ \S+ \S+ +\w{3} \w{3} +\d+ \d\d:\d\d:\d\d \d{4}\s*$"
)
_DISGUISED = re.compile(r"(\S+)(?: \w{1,3} |@)(\S+) \((.+)\)")
_ESCAPED = re.compile(rb"^>(>*From )", re.MULTILINE)
_ID = re.compile(r"<[^<>]+>")
_HEAD_BYTES = 65_536
_MESSAGE_LEVEL = -2_000_000  # Above its attachments.

_Extent = tuple[int, int]


def read(source: Source) -> Iterator[Part]:
    with source.open() as stream:
        starts = []
        for line in iter(partial(stream.readline, MEGABYTE), b""):
            if _SEPARATOR.match(line):
                starts.append(stream.tell() - len(line))
                yield Step("Finding messages")
        if not starts:
            raise ValueError("no messages")
        extents = list(pairwise([*starts, stream.tell()]))
        # A reply may come before what it answers: some archives put the newest first.
        by_key: dict[str, _Extent] = {}
        for extent in extents:
            by_key[header(_message(stream, extent, head_only=True), "Message-ID")] = extent
            yield Step("Finding messages")
        for number, extent in enumerate(extents, start=1):
            yield Step("Reading", number, len(extents))
            own = replace(source, checkpoint=source.checkpoint and source.checkpoint / str(number))
            try:
                yield from _parts(stream, extent, by_key, own)
            except UnreadableFileError as error:
                yield Notice(f"Message {number} wasn't read in full. {error}")


def _parts(
    stream: BinaryIO, extent: _Extent, by_key: dict[str, _Extent], source: Source
) -> Iterator[Part]:
    """`by_key` finds a message by its id, and the latest so far by its subject."""
    message = _message(stream, extent)
    subject = header(message, "Subject")
    topic = "about " + re.sub(r"^(?:\w{2,3}: *)+", "", subject)
    references = _ID.findall(f"{header(message, 'References')} {header(message, 'In-Reply-To')}")
    keys = (*references[::-1], *([topic] if topic != f"about {subject}" else []))
    answered = next((by_key[key] for key in keys if by_key.get(key, extent) != extent), None)
    by_key[topic] = extent
    earlier = []
    with suppress(UnreadableFileError):  # That message reports its own fault.
        earlier = list(body_blocks(_message(stream, answered), Omissions())) if answered else []
    yield Page(None, stands_alone=True)
    yield Title(subject, final=True)
    yield heading(", ".join(filter(None, _origin(message))), _MESSAGE_LEVEL)
    sift = partial(without_quotations, earlier=earlier) if earlier else iter
    yield from message_parts(message, source, sift)


def _origin(message: EmailMessage) -> Iterator[str]:
    sender = header(message, "From")
    yield f"Message from {sender.partition(' <')[0].strip(chr(34))}" if sender else "Message"
    with suppress(ValueError, OverflowError):
        sent = parsedate_to_datetime(header(message, "Date"))
        yield spelt_date(sent)


def _message(stream: BinaryIO, extent: _Extent, *, head_only: bool = False) -> EmailMessage:
    stream.seek(extent[0])
    size = extent[1] - extent[0] - len(stream.readline())
    if head_only:
        return parsed(re.split(rb"\n\r?\n", stream.read(min(size, _HEAD_BYTES)), maxsplit=1)[0])
    if size > TEXT_BYTES:
        raise UnreadableFileError(f"It is over the limit of {TEXT_BYTES // MEGABYTE} MB.")
    message = parsed(_ESCAPED.sub(rb"\1", stream.read(size)))
    if sender := _DISGUISED.fullmatch(header(message, "From")):
        message.replace_header("From", f"{sender[3]} <{sender[1]}@{sender[2]}>")
    return message
