"""The chats that Slack, Telegram, Discord, Messenger and Teams export as JSON."""

import html
import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from citewell.core.text.credentials import without_secrets
from citewell.core.text.neighbours import Neighbours, resolved
from citewell.core.text.parts import Block, Omissions, heading
from citewell.core.text.readers.markup import html_blocks
from citewell.core.text.readers.records import Record, Value
from citewell.core.text.readers.speech import speech_block, spelt_moment, without_struck_words

_SLACK_MARKUP = re.compile(r"<((?:[@#!]|\w+:)[^<>|]+)(?:\|([^<>]*))?>")
_DETAILS = ("reactions", "attachments", "files", "embeds", "photo", "photos", "file", "poll")


class _Message(NamedTuple):
    speaker: str
    time: str  # In ISO's form, or in seconds since 1970.
    words: str


class _Context(NamedTuple):
    people: Mapping[str, str]  # By their ids in Slack.
    omissions: Omissions


def chat_blocks(data: Value, neighbours: Neighbours | None, omissions: Omissions) -> list[Block]:
    """Return no blocks unless the data is such a chat, or a list of them."""
    chats = data.get("chats", "list") if isinstance(data, Record) else ""
    if isinstance(chats, list):  # All of a Telegram account's.
        return [block for each in chats for block in chat_blocks(each, neighbours, omissions)]
    items = (data.get("messages") or data.get("value")) if isinstance(data, Record) else data
    records = [at for at in items if isinstance(at, Record)] if isinstance(items, list) else []
    read = next((read for marks, read in _APPS if _mostly_have(records, marks)), None)
    if read is None:
        return []
    context = _Context(_people(records, neighbours) if read is _slack else {}, omissions)
    if any(record.get(name) for record in records for name in _DETAILS):
        omissions.add("a chat's attachments and reactions")
    names = (("name",), ("title",), ("channel", "name")) if isinstance(data, Record) else ()
    title = next(filter(None, (data.text(*at) for at in names if isinstance(data, Record))), "")
    messages = [read(record, context) for record in records]
    if read is _messenger:
        title, messages = _mended(title), messages[::-1]
    turns = (
        speech_block(speaker, _moment(time), without_secrets(words, omissions))
        for speaker, time, words in messages
    )
    return [heading(title, 1), *turns]


def _mostly_have(records: list[Record], marks: set[str]) -> bool:
    return sum(marks <= {name for name, _ in each.fields} for each in records) > len(records) / 2


def _moment(time: str) -> str:
    with suppress(ValueError, OverflowError, OSError):
        return spelt_moment(datetime.fromtimestamp(float(time), UTC))
    with suppress(ValueError):
        return spelt_moment(datetime.fromisoformat(time))
    return time


def _people(records: list[Record], neighbours: Neighbours | None) -> dict[str, str]:
    """Return Slack users' names by id, from the messages and from the export's users.json."""
    people = {}
    if neighbours and (name := resolved("../users.json", neighbours.own_name)):
        with suppress(ValueError, TypeError, KeyError, AttributeError):
            for each in json.loads(neighbours.read(name) or b"[]"):
                people[each["id"]] = str(each.get("real_name") or each["name"])
    named = ((each.text("user"), each.text("user_profile", "real_name")) for each in records)
    return people | {key: name for key, name in named if key and name}


def _slack(record: Record, context: _Context) -> _Message:
    def spelt(markup: re.Match[str]) -> str:
        target, label = markup.groups()
        if target[0] in "@#!":
            name = label or context.people.get(target[1:], target[1:])
            return f"{target[0].replace('!', '@')}{name}"
        return f"{label} ({target})" if label and label not in target else label or target

    own = record.text("user_profile", "real_name") or record.text("username")
    speaker = own or context.people.get(record.text("user"), record.text("user"))
    words = html.unescape(_SLACK_MARKUP.sub(spelt, record.text("text")))
    return _Message(speaker, record.text("ts"), without_struck_words(words, context.omissions))


def _telegram(record: Record, context: _Context) -> _Message:
    words, text = "", record.get("text")
    for piece in text if isinstance(text, list) else [text]:
        if isinstance(piece, str):
            words += piece
        elif isinstance(piece, Record) and piece.text("type") == "strikethrough":
            context.omissions.add("struck-out text")
        elif isinstance(piece, Record):
            words += piece.text("text") + (f" ({piece.text('href')})" if piece.text("href") else "")
    if origin := record.text("forwarded_from"):
        words = words and f"Forwarded from {origin}: {words}"
    return _Message(record.text("from") or record.text("actor"), record.text("date"), words)


def _discord(record: Record, context: _Context) -> _Message:
    names = (record.text("author", key) for key in ("nickname", "global_name", "name", "username"))
    words = without_struck_words(record.text("content"), context.omissions)
    return _Message(next(filter(None, names), ""), record.text("timestamp"), words)


def _messenger(record: Record, context: _Context) -> _Message:
    speaker, words = _mended(record.text("sender_name")), _mended(record.text("content"))
    return _Message(
        speaker, record.text("timestamp_ms")[:-3], without_struck_words(words, context.omissions)
    )


def _mended(text: str) -> str:
    """Repair Facebook's text, which has each byte of UTF-8 as if it were a character."""
    with suppress(UnicodeError):
        return text.encode("latin-1").decode()
    return text


def _teams(record: Record, context: _Context) -> _Message:
    words = record.text("body", "content")
    if record.text("body", "contentType") == "html":
        words = "\n".join(block.text for block in html_blocks(words, context.omissions))
    speaker = record.text("from", "user", "displayName")
    return _Message(speaker, record.text("createdDateTime"), words)


# An app is known by the fields of its messages.
_APPS: tuple[tuple[set[str], Callable[[Record, _Context], _Message]], ...] = (
    ({"type", "ts", "text"}, _slack),
    ({"type", "date", "from_id", "text"}, _telegram),
    ({"type", "timestamp", "author", "content", "mentions"}, _discord),
    ({"sender_name", "timestamp_ms"}, _messenger),
    ({"messageType", "createdDateTime", "from", "body"}, _teams),
)
