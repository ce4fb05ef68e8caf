"""Outlook messages, which are turned into ordinary e-mail and read as that.

The property numbers are those of Microsoft's MS-OXPROPS, and the layout is MS-OXMSG's.
"""

import struct
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from email.utils import format_datetime

import compressed_rtf
import olefile

from citewell.core.text.charset import decode
from citewell.core.text.parts import Part, Source, Title
from citewell.core.text.readers.eml import POLICY, header, message_parts, parsed
from citewell.core.text.scripts import tidy

_SUBJECT, _TO, _CC, _TRANSPORT_HEADERS = 0x0037, 0x0E04, 0x0E03, 0x007D
_SENDER, _SMTP_ADDRESS, _ADDRESS = 0x0C1A, 0x5D01, 0x0C1F
_SENT, _DELIVERED = 0x0039, 0x0E06
_TEXT, _RTF, _HTML, _CODE_PAGE, _HTML_CODE_PAGE = 0x1000, 0x1009, 0x1013, 0x3FFD, 0x3FDE
_DATA, _CONTENT_ID, _TYPE = 0x3701, 0x3712, 0x370E
_LONG_NAME, _NAME, _SHOWN_NAME = 0x3707, 0x3704, 0x3001
_CLASS, _PLACE, _ALL_DAY, _PATTERN = 0x001A, 0x8208, 0x8215, 0x8232
_START, _END = (0x820D, 0x0060), (0x820E, 0x0061)  # Each is kept by name, or else by number.
_ENCODINGS = {65001: "utf-8", 20866: "koi8-r", 50220: "iso-2022-jp", 932: "shift_jis", 936: "gbk"}
_ENCODINGS |= {28590 + part: f"iso-8859-{part}" for part in range(1, 16)}
_EPOCH = datetime(1601, 1, 1, tzinfo=UTC)


def read(source: Source) -> Iterator[Part]:
    with source.open() as stream, olefile.OleFileIO(stream) as file:
        message = _message(_Storage(file, "", header_size=32))
    yield Title(header(message, "Subject"), final=True)
    yield from message_parts(message, source)


class _Storage:
    """The properties of a message or an attachment."""

    def __init__(self, file: olefile.OleFileIO, path: str, header_size: int) -> None:
        self.file, self.path = file, path
        table = file.openstream(f"{path}__properties_version1.0").read()[header_size:]
        rows = struct.iter_unpack("<2xH4xQ", table[: len(table) // 16 * 16])
        self.numbers: dict[int, int] = dict(rows)

    def data(self, number: int, kind: str = "0102") -> bytes:
        name = f"{self.path}__substg1.0_{number:04X}{kind}"
        return self.file.openstream(name).read() if self.file.exists(name) else b""

    def text(self, number: int) -> str:
        wide = self.data(number, "001F").decode("utf-16-le", "replace").rstrip("\x00")
        return wide or decode(self.data(number, "001E").rstrip(b"\x00"), self.encoding(_CODE_PAGE))

    def encoding(self, number: int) -> str:
        page = self.numbers.get(number, 0) & 0xFFFF
        return _ENCODINGS.get(page, f"windows-{page}")

    def attachments(self) -> Iterator["_Storage"]:
        for path in map("/".join, self.file.listdir(streams=False, storages=True)):
            if path.startswith(f"{self.path}__attach_") and "/" not in path[len(self.path) :]:
                yield _Storage(self.file, f"{path}/", header_size=8)


def _message(stored: _Storage) -> EmailMessage:
    message = EmailMessage(POLICY)
    for name, value in _headers(stored).items():
        message[name] = tidy(value)
    message.make_mixed()
    html = decode(stored.data(_HTML).rstrip(b"\x00"), stored.encoding(_HTML_CODE_PAGE))
    if html := html or stored.text(_HTML):
        message.attach(_part("text/html", html.encode()))
    elif rtf := stored.data(_RTF):  # Unlike the plain text, it says what is struck out.
        message.attach(_part("text/rtf", compressed_rtf.decompress(rtf)))
    else:
        message.attach(_part("text/plain", stored.text(_TEXT).encode()))
    if meeting := _meeting(stored):
        message.attach(_part("text/calendar", meeting))
    for each in stored.attachments():
        name = tidy(each.text(_LONG_NAME) or each.text(_NAME) or each.text(_SHOWN_NAME))
        inner = f"{each.path}__substg1.0_{_DATA:04X}000D/"
        if stored.file.exists(f"{inner}__properties_version1.0"):
            content = _message(_Storage(stored.file, inner, header_size=24)).as_bytes()
            part = _part(
                "application/octet-stream", content, f"{name.removesuffix('.msg') or 'Message'}.eml"
            )
        elif each.text(_CONTENT_ID) and each.text(_TYPE).startswith("image/"):
            part = _part("image/inline", each.data(_DATA))
        else:
            part = _part("application/octet-stream", each.data(_DATA), name or "with no name")
        message.attach(part)
    return message


def _meeting(stored: _Storage) -> bytes:
    """Return a meeting's time and place as an iCalendar file, or nothing for other messages.

    Outlook keeps them as properties, which each file numbers in its own way.
    """
    kind = stored.text(_CLASS).lower()
    if not kind.startswith(("ipm.schedule.meeting", "ipm.appointment")):
        return b""
    import icalendar

    table = "__nameid_version1.0/__substg1.0_00030102"
    rows = stored.file.openstream(table).read() if stored.file.exists(table) else b""
    entries = struct.iter_unpack("<IHH", rows)
    own = {name: 0x8000 + index for name, flags, index in entries if not flags & 1}
    event = icalendar.Event()
    event.add("SUMMARY", stored.text(_SUBJECT))
    event.add("LOCATION", stored.text(own.get(_PLACE, 0)))
    is_all_day = stored.numbers.get(own.get(_ALL_DAY, 0), 0) & 1
    for field, (named, fixed) in {"DTSTART": _START, "DTEND": _END}.items():
        if ticks := stored.numbers.get(own.get(named, fixed)):
            time = _time(ticks)
            # An all-day event starts at the sender's midnight, so take the nearest one.
            event.add(field, (time + timedelta(hours=13)).date() if is_all_day else time)
    if pattern := stored.text(own.get(_PATTERN, 0)):
        event.add("COMMENT", f"Repeats: {pattern}")
    if kind.endswith(".canceled"):
        event.add("STATUS", "CANCELLED")
    return b"BEGIN:VCALENDAR\r\n%bEND:VCALENDAR" % event.to_ical()


def _time(ticks: int) -> datetime:
    return _EPOCH + timedelta(seconds=ticks // 10**7)


def _headers(stored: _Storage) -> dict[str, str]:
    """As they arrived, if the message came over the internet, or else from its properties."""
    arrived = parsed(stored.text(_TRANSPORT_HEADERS).encode())
    address = stored.text(_SMTP_ADDRESS) or stored.text(_ADDRESS)
    ticks = stored.numbers.get(_SENT) or stored.numbers.get(_DELIVERED)
    own = {
        "From": stored.text(_SENDER) + (f" <{address}>" if "@" in address else ""),
        "To": stored.text(_TO),
        "Cc": stored.text(_CC),
        "Date": format_datetime(_time(ticks)) if ticks else "",
    }
    others = {name: header(arrived, name) or value for name, value in own.items()}
    return {"Subject": stored.text(_SUBJECT), **others}


def _part(kind: str, content: bytes, name: str | None = None) -> EmailMessage:
    part = EmailMessage()
    part.set_content(content, *kind.split("/"), filename=name, params={"charset": "utf-8"})
    return part
