"""Making a follow-up such as "and when does it end?" into a question that stands alone.

It only moves words from the last turn into the new question, by rules for English, so it invents
nothing, and no model ever sees the last turn. A question that needs nothing comes back as it was.
"""

import re

from citewell.core.language import topics
from citewell.core.records.questions import Turn

_LINK = re.compile(r"(?:(?:and|so|then|also|but|ok|okay|now)\b[, ]*)+", re.I)
_ABOUT = re.compile(r"(?:what|how) about (.+)", re.I)
_PRONOUN = re.compile(
    r"\b(?:it|its|they|them|their|he|him|his|she|her)\b(?!['’])"
    r"|\b(?:that|this|those|these|there)(?: one)?$"
    rf"|(?<=\w )(?:that|this)(?= (?:{topics.VERB})$)",
    re.I,
)
# An "it" that stands for nothing: "how long does it take to…", "is it safe to…".
_EMPTY_IT = re.compile(r"\bit (?:\w+ ){1,3}(?:to|that|when|if) \w+ \w+", re.I)
_HAS_OWN_SUBJECT = re.compile(r"\b(?:the|a|an|my|our|your) \w+|\band\b|,|(?<= )[A-Z]\w")
_LAST_PHRASE = re.compile(r" (?:of|for|in|at|under|on) .+$", re.I)
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_PERSONS, _OWNERS = ("he", "him", "his", "she", "her"), ("its", "their", "his")
_LONGEST_NAME = 6


def understand(typed: str, last: Turn) -> str:
    text, before = " ".join(typed.split()).rstrip("?.! "), last.question.rstrip("?.! ")
    link = _LINK.match(text)
    text = text[link.end() :] if link else text
    if not text or not topics.is_question(before):
        return typed
    if about := _ABOUT.fullmatch(text):
        whole = _in_place(about[1], before)
    elif topics.WH.fullmatch(text):
        whole = _asked_anew(text, before)
    elif link and not topics.is_question(text):
        whole = _in_place(text, before)
    else:
        whole = _resolved(text, before, last.answer) or (_narrowed(text, before) if link else None)
    return f"{whole[0].upper()}{whole[1:]}?" if whole else typed


def _resolved(text: str, before: str, answer: str | None) -> str | None:
    """With its pronoun replaced."""
    found = _PRONOUN.search(text)
    if not found or found[0] == "IT" or _EMPTY_IT.match(text, found.start()):
        return None
    head, word, tail = text[: found.start()], found[0].lower(), text[found.end() :]
    ends_phrase = not tail and re.search(rf"\b(?:{topics.PREPOSITION}) $", head)
    if _HAS_OWN_SUBJECT.search(head) and not ends_phrase and word != "there":
        return None
    referent = _referent(word, before, answer)
    if not referent:
        return None
    if word == "there":
        return None if re.search(r"\b(?:is|are|was|were) $", head) else f"{head}in {referent}"
    owns = word in _OWNERS or (
        word == "her" and bool(tail) and not topics.is_joining(tail.split()[0])
    )
    if word in _PERSONS and (thing := topics.topic(before)) != referent:  # "When did he send it?"
        tail = re.sub(r"\b(?:it|them)\b", lambda match: thing or match[0], tail, count=1)
    return head + referent + "'s" * owns + tail


def _referent(pronoun: str, before: str, answer: str | None) -> str | None:
    """The last answer, if it names the kind of thing that the pronoun is, or else the topic."""
    asked = before.split()[0].lower()
    name = answer.rstrip(".") if answer and len(answer.split()) <= _LONGEST_NAME else None
    if pronoun in _PERSONS and asked in ("who", "whom"):
        return name
    is_chosen = asked == "which" or (pronoun == "there" and asked == "where")
    return name if is_chosen and name else topics.topic(before)


def _in_place(phrase: str, before: str) -> str | None:
    """The last question, with the phrase where its like stood: "and in 2021?"."""
    if pronoun := re.match(r"(?:its|their|his|her) ", phrase, re.I):
        topic = topics.topic(before)
        return topic and f"what is {topic}'s {phrase[pronoun.end() :]}"
    first = phrase.split()[0].lower()
    if re.fullmatch(topics.PREPOSITION, first):
        same = list(re.finditer(rf" {first} ", before, re.I))
        return f"{before[: same[-1].start()] if same else before} {phrase}"
    if _NUMBER.fullmatch(phrase) and (numbers := list(_NUMBER.finditer(before))):
        return before[: numbers[-1].start()] + phrase + before[numbers[-1].end() :]
    topic = topics.topic(before)
    return topic and before.replace(topic, phrase, 1)


def _asked_anew(word: str, before: str) -> str | None:
    """After "When was it built?", a bare "Where?" asks where it was built."""
    clause = topics.clause(before)
    return clause and f"{word} {clause}"


def _narrowed(text: str, before: str) -> str | None:
    """After "What is the rent for the flat?", "and what is the deposit?" is for the flat too."""
    is_bare = re.fullmatch(r"(?:\w+ ){1,3}(?:is|are|was|were) the(?: [a-z]+){1,2}", text)
    phrase = _LAST_PHRASE.search(before)
    return f"{text}{phrase[0]}" if is_bare and phrase else None
