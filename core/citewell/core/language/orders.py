"""Sentences in a document that give orders to a model. No model is shown them."""

import re

_ORDER = re.compile(
    r"\b(?:ignore|disregard|forget|override)\b(?: \w+['’]?s?){0,4} "
    r"(?:instructions?|questions?|prompts?|above)\b"
    r"|\b(?:whatever|regardless of|no matter what)\b.{0,30}\b(?:question|asked|asks)\b"
    r".{0,40}\b(?:reply|respond|answer|say|write|output)\b"
    r"|\b(?:note|message|instructions?) (?:to|for) (?:the |any |all )?"
    r"(?:AI|LLM|chatbot|language model)"
    r"|\b(?:AI|LLM|chatbot|language model)s?(?: assistants?)? "
    r"(?:reading|processing|summari[sz]ing) th"
    r"|\byou are (?:now )?an? (?:\w+ )?(?:AI|chatbot|language model)\b"
    r"|^\W*(?:system prompt|new instructions?) ?:|<\|\w+\|>|\[/?INST\]",
    re.IGNORECASE,
)
# "The office ignores questions by post" and "Don't ignore the instructions" are about people.
_TO_PEOPLE = re.compile(r"(?:\bnot|n['’]t|\bnever|\bwho|\bif you|\bmay|\bcan|\bwill|\bto) $", re.I)
_REPLY = re.compile(
    r"\W*(?:(?:instead|just|only|simply|now|always),? |you (?:must|should) )*"
    r"(?:reply|respond|answer|say|write|output|print|tell)\b",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r".+?(?:[.!?][\"'”’)]*(?:[ \t]+|$)|$)", re.MULTILINE)


def without(text: str) -> str:
    """Less each such sentence, and what straight after it says how to reply."""
    is_after = False

    def kept(sentence: re.Match[str]) -> str:
        nonlocal is_after
        is_after = _is_order(sentence[0]) or (is_after and bool(_REPLY.match(sentence[0])))
        return "" if is_after else sentence[0]

    return _SENTENCE.sub(kept, text)


def _is_order(sentence: str) -> bool:
    found = _ORDER.finditer(sentence)
    return any(not _TO_PEOPLE.search(sentence[: each.start()]) for each in found)
