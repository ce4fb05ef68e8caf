"""The small reader's help with a follow-up.

It can't rewrite a question, but it can pick out the words of the last turn that a pronoun stands
for, or that a phrase such as "and in 2021?" takes the place of. So words are only moved.
"""

import re
from collections.abc import Sequence

from citewell.core.generation import prompts
from citewell.core.language import tokens, topics
from citewell.core.models.protocols import Generator
from citewell.core.progress import Progress
from citewell.core.records.questions import Turn
from citewell.core.understanding import jobs

_PRONOUN = re.compile(
    r"\b(?:it|they|them|he|him|she|(?P<owner>its|their|his|her(?= \w)))\b(?!['’])"
)
_LINK = re.compile(r"(?:(?:and|so|then|ok)\b[, ]*)*(?:(?:what|how) about )?", re.IGNORECASE)
_LONGEST_PHRASE, _LONGEST_TURN = 6, 25  # In words.


def standing_alone(
    reader: Generator, question: str, history: Sequence[Turn], progress: Progress
) -> str | None:
    """Complete a follow-up from the turn before. None if it needs nothing, or if that fails."""
    last, link = history[-1], _LINK.match(question)
    text = question[link.end() if link else 0 :].rstrip("?.! ")
    before = last.question.rstrip("?.! ")
    is_short = len(text.split()) > 0 and len(before.split()) <= _LONGEST_TURN
    if not (
        is_short and jobs.leans_on_earlier(question) and prompts.understands(reader, "referent")
    ):
        return None
    whole = None
    if pronoun := _PRONOUN.search(text):
        said = last.answer if last.answer and len(last.answer.split()) <= _LONGEST_PHRASE else ""
        thread, options = f"{before}? {said}{'.' * bool(said)} {text}?", _phrases(before, said)
        options = [each for each in options if any(map(str.isalpha, each))]  # A count is no "they".
        if meant := _likeliest(reader, "referent", pronoun[0], thread, options, progress):
            owns = "'s" * bool(pronoun["owner"])
            whole = text[: pronoun.start()] + meant + owns + text[pronoun.end() :]
    elif topics.WH.fullmatch(text) and (opening := topics.WH.match(before)):
        whole = text + before[opening.end() :]  # After "When was it built?", "Where?"
    elif len(text.split()) <= _LONGEST_PHRASE and not topics.is_question(text):
        first, options = text.split()[0].lower(), _phrases(before)
        if re.fullmatch(topics.PREPOSITION, first):  # "In 2021" can only replace another "in".
            options = [each for each in options if each.lower().split()[0] == first]
        like = _likeliest(reader, "counterpart", text, f"{before}?", options, progress)
        whole = before.replace(like, text, 1) if like else f"{before} {text}"
        whole = re.sub(r"\b(\w+) \1\b", r"\1", whole)  # Both may have had a "the".
    return f"{whole[0].upper()}{whole[1:]}?" if whole else None


def _phrases(*texts: str) -> list[str]:
    """Every short run of their words that could name something."""
    runs = (
        words[start:end]
        for words in map(str.split, texts)
        for start in range(len(words))
        for end in range(start + 1, min(start + _LONGEST_PHRASE, len(words)) + 1)
    )
    named = (" ".join(run) for run in runs if tokens.stems(run[-1]))
    return [each for each in named if not topics.is_question(each)]


def _likeliest(
    reader: Generator,
    purpose: prompts.Purpose,
    word: str,
    passage: str,
    options: Sequence[str],
    progress: Progress,
) -> str | None:
    """The option that the reader would most likely reply with, asked about a word of a passage."""
    if not options:
        return None
    prompt = prompts.instruction(reader, purpose, word, [passage]).prompt
    reading = reader.read(prompt, [passage], progress)
    scores = [each.sum() for each in reading.score(list(map(reader.answer, options)), 0, progress)]
    return options[scores.index(max(scores))]
