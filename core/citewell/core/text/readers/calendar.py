"""Calendars and invitations: each event or task in words, under its own name."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

import icalendar

from citewell.core.records.documents import Notice
from citewell.core.text.charset import decode_file
from citewell.core.text.parts import Block, Omissions, Page, Part, Source, Step, Title, heading
from citewell.core.text.readers.markup import html_blocks
from citewell.core.text.readers.plain import text_blocks
from citewell.core.text.readers.recurrence import spelt_rule
from citewell.core.text.readers.speech import spelt_date
from citewell.core.text.scripts import tidy

_KINDS = {"VEVENT": "Event", "VTODO": "Task", "VJOURNAL": "Journal entry"}
_REPLIES = {"ACCEPTED": "accepted", "DECLINED": "declined", "TENTATIVE": "tentative"}
_STATES = {"CANCELLED": "cancelled", "TENTATIVE": "tentative", "COMPLETED": "completed"}
_STATES |= {"NEEDS-ACTION": "not done", "IN-PROCESS": "in progress"}


def read(source: Source) -> Iterator[Part]:
    text = yield from decode_file(source.read_bytes())
    omissions = Omissions()
    yield Title("", final=True)
    for part in calendar_parts(text, omissions):
        if isinstance(part, Block) and part.kind == "heading":
            yield Page(None, stands_alone=True)  # So that no two events share a passage.
        yield part
    yield omissions


def calendar_parts(text: str, omissions: Omissions) -> Iterator[Part]:
    if not text.strip():
        return
    # Spaces at a line's end count only if the next line goes on from it.
    lines = re.sub(r"(?<![ \t])[ \t]++\n(?![ \t])", "\n", f"{text.strip()}\n")
    calendars = icalendar.Calendar.from_ical(lines.encode(), multiple=True)
    if not calendars or not text.strip().upper().endswith("END:VCALENDAR"):
        raise ValueError("no whole calendar")
    for calendar in calendars:
        zone = None
        with suppress(KeyError, ValueError, OSError):
            zone = ZoneInfo(str(calendar["X-WR-TIMEZONE"]))
        method = str(calendar.get("METHOD", "")).upper()
        entries = [each for each in calendar.walk() if each.name in _KINDS]
        for entry in entries:
            yield Step("Reading")
            yield from _entry(entry, method, zone, omissions)


def spelt_period(start: date, end: date | None) -> str:
    """Write out a period. One of whole days is stored as ending on the day after its last."""
    if end and not isinstance(end, datetime):
        end -= timedelta(days=1)
        end = None if isinstance(start, datetime) or end <= start else end
    if end is None or end == start:
        return _spelt(start)
    if isinstance(start, datetime) and isinstance(end, datetime):
        is_one_day = (start.date(), start.tzinfo) == (end.date(), end.tzinfo)
        if is_one_day:
            return f"{_spelt(start.replace(tzinfo=None))} to {end:%H:%M}{_zone(end)}"
    return f"{_spelt(start)} to {_spelt(end)}"


def _entry(entry: Any, method: str, zone: tzinfo | None, omissions: Omissions) -> Iterator[Part]:
    name = tidy(str(entry.get("SUMMARY", ""))) or _KINDS[entry.name]
    state = "CANCELLED" if method == "CANCEL" else str(entry.get("STATUS", "")).upper()
    start, end = _first_time(entry, "DTSTART", zone), _first_time(entry, "DTEND", zone)
    if start and not end:
        with suppress(KeyError, AttributeError, TypeError, ValueError):
            end = start + entry["DURATION"].dt
    own_zone = start.tzinfo if isinstance(start, datetime) else None
    rules = (spelt_rule(rule, own_zone) for rule in _each(entry, "RRULE") if isinstance(rule, dict))
    when = spelt_period(start, end) if start else ""
    fields = {
        "Status": _STATES.get(state, ""),
        "Proposed time" if method == "COUNTER" else "When": when,
        "Due": _listed(entry, "DUE", zone),
        "Instead of": _listed(entry, "RECURRENCE-ID", zone) if _has_moved(entry, zone) else "",
        "Repeats": " and ".join(rules),
        "Also on": _listed(entry, "RDATE", zone),
        "Except": _listed(entry, "EXDATE", zone),
        "Where": str(entry.get("LOCATION", "")),
        "Organiser": ", ".join(map(_person, _each(entry, "ORGANIZER"))),
        "Invited": ", ".join(map(_person, _each(entry, "ATTENDEE"))),
        "Link": str(entry.get("URL", "")),
    }
    yield heading(f"{name} (cancelled)" if state == "CANCELLED" else name, 1)
    yield Block("\n".join(f"{key}: {tidy(value)}" for key, value in fields.items() if value))
    for notes in map(str, (*_each(entry, "DESCRIPTION"), *_each(entry, "COMMENT"))):
        is_html = re.search(r"</\w+>|<br ?/?>", notes)
        yield from html_blocks(notes, omissions) if is_html else text_blocks(notes)
    if "ATTACH" in entry:
        omissions.add("events' attachments")
    if faults := sorted({field or "a line" for field, _ in entry.errors}):
        yield Notice(f'In "{name}", {", ".join(faults)} is malformed, and was left out.')


def _has_moved(entry: Any, zone: tzinfo | None) -> bool:
    return _first_time(entry, "RECURRENCE-ID", zone) != _first_time(entry, "DTSTART", zone)


def _each(entry: Any, name: str) -> list[Any]:
    found = entry.get(name, [])
    return found if isinstance(found, list) else [found]


def _times(entry: Any, name: str, zone: tzinfo | None) -> Iterator[date]:
    """Yield a field's times. One in UTC is moved to the calendar's own zone, if it names one."""
    for field in _each(entry, name):
        with suppress(AttributeError, ValueError):  # The entry's own errors tell of it.
            for each in getattr(field, "dts", [field]):
                time = each.dt[0] if isinstance(each.dt, tuple) else each.dt
                if isinstance(time, datetime) and zone and time.tzname() == UTC.tzname(None):
                    time = time.astimezone(zone)
                if isinstance(time, date):
                    yield time


def _first_time(entry: Any, name: str, zone: tzinfo | None) -> date | None:
    return next(_times(entry, name, zone), None)


def _listed(entry: Any, name: str, zone: tzinfo | None) -> str:
    return "; ".join(map(_spelt, _times(entry, name, zone)))


def _spelt(time: date) -> str:
    day = f"{time:%A} {spelt_date(time)}"
    return f"{day}, {time:%H:%M}{_zone(time)}" if isinstance(time, datetime) else day


def _zone(time: datetime) -> str:
    name = getattr(time.tzinfo, "key", None) or time.tzname()
    return f" ({name})" if name else ""


def _person(address: Any) -> str:
    own = getattr(address, "params", {})
    name = own.get("CN") or re.sub(r"(?i)^mailto:", "", str(address))
    name = ", ".join(name) if isinstance(name, list) else name
    reply = _REPLIES.get(str(own.get("PARTSTAT", "")).upper())
    return f"{name} ({reply})" if reply else str(name)
