"""Subtitles and meetings' transcripts, with the cues joined again into what each speaker said."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from citewell.core.text.charset import decode_file
from citewell.core.text.parts import Block, Omissions, Part, Source, Title
from citewell.core.text.readers.speech import speech_block
from citewell.core.text.runs import PLAIN, shown
from citewell.core.text.scripts import joint, length_in_words, tidy

_TIME = r"(?:\d+:)?\d\d?:\d\d?(?:[.,:]\d{1,3})?"
_TIMING = re.compile(
    rf"^[ \t]*({_TIME})(?:[ \t]*-+>[ \t]*|,(?=\d+:\d\d:))({_TIME}).*", re.MULTILINE
)
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?[ \t]+([^<>]+)>")
_STRUCK = re.compile(r"<s>([^<]*)</s>")
_TAG = re.compile(r"<rt>[^<]*|</?(?:[biuscv]|font|lang|ruby|rt)\b[^<>]*>|<[\d:.]+>|\{\\[^{}]*\}")
_NAMED = re.compile(
    r"(?:- ?|>> ?)?\[?((?:[^\W\d][\w.'’-]*+,? ?){1,4}\d{0,2}(?: ?\([^()]*\))?)\]?: +"
)
_NEW_SPEAKER = re.compile(r"(?:-(?!\d)|>>) ?")
# A speaker's name and the time are given again after this many words, at the end of a sentence,
# so that every passage has them. Automatic captions have no sentences.
_TURN_WORDS, _MOST_WORDS = 25, 45
_PAUSE_SECONDS = 10


class _Line(NamedTuple):
    start: float
    end: float
    speaker: str | None  # None if it goes on from the line before, and "" if nobody is named.
    words: str


def read(source: Source) -> Iterator[Part]:
    text = yield from decode_file(source.read_bytes())
    if not _TIMING.search(text) and text.strip() and not text.lstrip().startswith("WEBVTT"):
        raise ValueError("no cues")
    omissions = Omissions()
    yield Title("", final=True)
    yield from _turns(_lines(text.replace("\xa0", " "), omissions))
    yield omissions


def _turns(lines: Iterator[_Line]) -> Iterator[Block]:
    said = _Line(0, 0, "", "")
    for line in lines:
        speaker = said.speaker if line.speaker is None else line.speaker
        is_another = speaker != said.speaker or line.speaker == ""
        length, has_stop = length_in_words(said.words), said.words.endswith(tuple(".!?。！？"))
        is_full = length > (
            _TURN_WORDS if has_stop else _MOST_WORDS * (2 if "." in said.words else 1)
        )
        if is_another or is_full or not said.words or line.start - said.end > _PAUSE_SECONDS:
            yield _block(said)
            said = line._replace(speaker=speaker)
        else:
            words = said.words + joint(said.words, line.words) + line.words
            said = said._replace(end=line.end, words=words)
    yield _block(said)


def _block(said: _Line) -> Block:
    minutes, seconds = divmod(int(said.start), 60)
    return speech_block(
        said.speaker or "", f"{minutes // 60}:{minutes % 60:02}:{seconds:02}", said.words
    )


def _lines(text: str, omissions: Omissions) -> Iterator[_Line]:
    opening, *pieces = _TIMING.split(text)
    is_numbered = opening.strip().rpartition("\n")[2].isdecimal()
    has_voices, previous = bool(_VOICE.search(text)), ""
    rolls = "><c>" in text  # Automatic captions time each word, and show each line twice or more.
    for at in range(0, len(pieces), 3):
        start, end, rest = _seconds(pieces[at]), _seconds(pieces[at + 1]), pieces[at + 2]
        voices = _VOICE.split(_cue(rest, is_numbered, is_last=at + 3 == len(pieces)))
        for voice, words in zip([None, *voices[1::2]], voices[::2], strict=True):
            speaker = voice and html.unescape(voice)
            for line in filter(None, (_plain(each, omissions) for each in words.split("\n"))):
                if rolls and line == previous:
                    continue
                previous = line
                if not has_voices:
                    speaker, line = _speaker(line)
                yield _Line(start, end, speaker, line)
                speaker = None


def _cue(rest: str, is_numbered: bool, *, is_last: bool) -> str:
    """Return a cue's text, without any notes after it and the number or name of the next cue."""
    paragraphs = re.split(r"\n[ \t]*\n", rest.strip(" \t\n") + "\n")
    before, _, last = paragraphs[-1].strip().rpartition("\n")
    touches_next = not re.search(r"\n[ \t]*\n[ \t]*\Z", rest)
    is_name = touches_next and not before and (len(paragraphs) > 1 or rest.startswith("\n\n"))
    if not is_last and (is_name or (is_numbered and last.isdecimal())):
        paragraphs[-1] = before
    return "\n".join(each for each in paragraphs if not re.match(r"\s*(NOTE|STYLE|REGION)\s", each))


def _speaker(line: str) -> tuple[str | None, str]:
    named = _NAMED.match(line)
    if named and not any(word.islower() for word in (named[1].split()[0], named[1].split()[-1])):
        return named[1].strip(), line[named.end() :]
    if dash := _NEW_SPEAKER.match(line):
        return "", line[dash.end() :]
    return None, line


def _plain(line: str, omissions: Omissions) -> str:
    runs = (
        (html.unescape(_TAG.sub("", text)), PLAIN._replace(struck=bool(at % 2)))
        for at, text in enumerate(_STRUCK.split(line))
    )
    return tidy(shown(runs, omissions))


def _seconds(time: str) -> float:
    fields = re.split("[.,]", time)[0].split(":")[:3]
    return float(sum(int(field) * 60**place for place, field in enumerate(reversed(fields))))
