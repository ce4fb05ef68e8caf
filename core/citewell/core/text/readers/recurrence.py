"""The rule by which a calendar's event repeats, in words. RFC 5545 defines its parts."""

import calendar
from collections.abc import Mapping
from datetime import date, datetime, tzinfo
from typing import Any

from citewell.core.text.numerals import numeral
from citewell.core.text.readers.speech import spelt_date

_UNITS = {"DAILY": "day", "WEEKLY": "week", "MONTHLY": "month", "YEARLY": "year"}
_UNITS |= {"HOURLY": "hour", "MINUTELY": "minute", "SECONDLY": "second"}
_WEEKDAYS = dict(zip(("MO", "TU", "WE", "TH", "FR", "SA", "SU"), calendar.day_name, strict=True))
_IN_WORDS = {"FREQ", "INTERVAL", "BYDAY", "BYSETPOS", "BYMONTHDAY", "BYMONTH", "COUNT", "UNTIL"}


def spelt_rule(rule: Mapping[str, list[Any]], zone: tzinfo | None) -> str:
    """Write a rule in words. A rare part stays as written, since the rest is false without it."""
    unit, interval = _UNITS.get(rule.get("FREQ", [""])[0], "period"), rule.get("INTERVAL", [1])[0]
    words = [f"every {unit}" if interval == 1 else f"every {interval} {unit}s"]
    days = ", ".join(_weekday(str(day).upper()) for day in rule.get("BYDAY", ()))
    if places := " and ".join(map(_place, rule.get("BYSETPOS", ()))):
        days = f"the {places} {'of: ' if ',' in days or not days else ''}{days}"
    words += [f"on {days}"] if days else []
    if dates := " and ".join(map(_place, rule.get("BYMONTHDAY", ()))):
        words.append(f"on the {dates} day")
    if months := ", ".join(calendar.month_name[int(at)] for at in rule.get("BYMONTH", ())):
        words.append(f"in {months}")
    words += (f"({count} times in all)" for count in rule.get("COUNT", ()))
    words += (f"until {spelt_date(_local(end, zone))}" for end in rule.get("UNTIL", ()))
    others = (name for name in rule if name not in _IN_WORDS and name != "WKST")
    words += (f"({name}={','.join(map(str, rule[name]))})" for name in others)
    return " ".join(words)


def _weekday(code: str) -> str:
    """Spell a code such as "TU", or "-1FR" for the last Friday."""
    return f"the {_place(int(code[:-2]))} {_WEEKDAYS[code[-2:]]}" if code[:-2] else _WEEKDAYS[code]


def _place(number: int) -> str:
    if number == -1:
        return "last"
    return numeral(abs(number), "1st") + (" from last" if number < 0 else "")


def _local(end: date, zone: tzinfo | None) -> date:
    return end.astimezone(zone) if isinstance(end, datetime) and end.tzinfo and zone else end
