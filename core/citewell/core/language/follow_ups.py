"""Making a follow-up such as "and when does it end?" into a question that stands alone.

That is safe only when both questions are short and plain. Any other comes back as it was, and the
turn before helps retrieval instead. Words are only moved, so nothing is invented.
"""

import re

from citewell.core.language import amounts, topics
from citewell.core.records.questions import Turn

_LINK = re.compile(r"(?:(?:and|so|then|also|but|ok|okay|now)\b[, ]*)+", re.I)
_ABOUT = re.compile(r"(?:what|how) about (.+)", re.I)
_PRONOUN = re.compile(r"\b(?:it|its|they|them|their|he|him|his|she|her)\b(?!['’])")
_POINTER = re.compile(r"\b(?:this|that|these|those|ones?)\b", re.I)
# An "it" that stands for nothing: "how long does it take to…", "is it possible to…".
_EMPTY_IT = re.compile(
    r"\bit (?:is |['’]s )?(?:\w+ ){1,3}(?:to|that|when|if|whether|for \w+ to) \w+"
    r"|\bit (?:\w+ )?(?:rain|snow)",
    re.I,
)
_HAS_OWN_SUBJECT = re.compile(r"\b(?:the|a|an|my|our|your) \w+|\band\b|(?<= )[A-Z]\w")
_PERSONS, _OWNERS = ("he", "him", "his", "she", "her"), ("its", "their", "his")
_LONGEST_NAME, _LONGEST_FOLLOW_UP = 5, 8


def refers_back(question: str) -> bool:
    pronouns = _PRONOUN.finditer(question[:1].lower() + question[1:])
    is_pronoun = any(not _EMPTY_IT.match(question, each.start()) for each in pronouns)
    return is_pronoun or bool(_POINTER.search(question))


def understand(typed: str, last: Turn) -> str:
    text, before = " ".join(typed.split()).rstrip("?.! "), last.question.rstrip("?.! ")
    link = _LINK.match(text)
    text = text[link.end() :] if link else text
    is_plain = not re.search(r"[?!,;]|\. ", f"{text} {before}") and not _PRONOUN.search(before)
    if not (
        is_plain and topics.is_question(before) and 0 < len(text.split()) <= _LONGEST_FOLLOW_UP
    ):
        return typed
    if about := _ABOUT.fullmatch(text):
        whole = _in_place(about[1], before)
    elif topics.WH.fullmatch(text):  # After "When was it built?", "Where?" asks where it was built.
        whole = (clause := topics.clause(before)) and f"{text} {clause}"
    elif topics.is_question(text):
        whole = _resolved(text, before, last.answer)
    else:
        whole = _in_place(text, before) if link else None
    return f"{whole[0].upper()}{whole[1:]}?" if whole else typed


def _resolved(text: str, before: str, answer: str | None) -> str | None:
    """With its pronoun replaced."""
    found = _PRONOUN.search(text)
    if not found or _EMPTY_IT.match(text, found.start()):
        return None
    head, word, tail = text[: found.start()], found[0], text[found.end() :]
    ends_phrase = not tail and re.search(rf"\b(?:{topics.PREPOSITION}) $", head)
    referent = _referent(word, before, answer)
    if not referent or (_HAS_OWN_SUBJECT.search(head) and not ends_phrase):
        return None
    owns = word in _OWNERS or (
        word == "her" and bool(tail) and not topics.is_joining(tail.split()[0])
    )
    if word in _PERSONS and (thing := _topic(before)) != referent:  # "When did he send it?"
        tail = re.sub(r"\b(?:it|them)\b", lambda match: thing or match[0], tail, count=1)
    return head + referent + "'s" * owns + tail


def _referent(pronoun: str, before: str, answer: str | None) -> str | None:
    """The last answer, if it names the kind of thing that the pronoun is, or else the topic."""
    asked = before.split()[0].lower()
    name = answer.rstrip(".") if answer and len(answer.split()) <= _LONGEST_NAME else None
    is_answer = asked == "which" or (pronoun in _PERSONS and asked in ("who", "whom"))
    return name if is_answer else _topic(before)


def _topic(before: str) -> str | None:
    """Only a name, or a few words that are marked as one thing, can take a pronoun's place."""
    topic = topics.topic(before)
    is_thing = topic and re.match(r"(?:the|my|our|your) |[A-Z]|\w+$", topic)
    return topic if topic and is_thing and len(topic.split()) <= _LONGEST_NAME else None


def _in_place(phrase: str, before: str) -> str | None:
    """The last question, with the phrase where its like stood: "and in 2021?"."""
    topic = _topic(before)
    if pronoun := re.match(r"(?:its|their|his|her) ", phrase, re.I):
        return topic and f"what is {topic}'s {phrase[pronoun.end() :]}"
    first = phrase.split()[0].lower()
    if re.fullmatch(topics.PREPOSITION, first):
        same = list(re.finditer(rf" {first} ", before, re.I))
        return f"{before[: same[-1].start()] if same else before} {phrase}"
    if amounts.NUMBER.fullmatch(phrase) and (numbers := list(amounts.NUMBER.finditer(before))):
        return before[: numbers[-1].start()] + phrase + before[numbers[-1].end() :]
    is_thing = len(phrase.split()) <= 3 and not _PRONOUN.search(phrase) and first != "if"
    return before.replace(topic, phrase, 1) if topic and is_thing else None
