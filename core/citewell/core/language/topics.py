"""What an English question is about, going by its little words and its capitals."""

import re

PREPOSITION = (
    "of|for|in|on|at|to|from|by|with|about|under|during|after|before|between|into|per|over"
)
VERB = (
    "affect|allow|appear|apply|arrive|become|begin|belong|born|bought|build|built|buy|cause|change|"
    "charge|close|come|contain|cost|cover|die|do|done|due|earn|eat|end|expire|fall|find|finish|"
    "found|get|give|given|go|grow|happen|have|held|help|hold|include|join|know|known|last|lay|"
    "leave|live|look|lose|made|make|mean|meet|move|need|occur|open|own|paid|pay|play|produce|put|"
    "reach|renew|require|return|run|say|see|sell|sent|set|sign|sing|sold|stand|start|stay|stop|"
    "take|taken|use|weigh|win|work|write|written|[a-z]{2,}[a-df-z]ed"
)
WH = re.compile(
    r"how(?: (?:long|much|many|often|far|old))?|what|when|where|which|who[m]?|whose|why", re.I
)

_COPULA = "is|are|was|were"
AUXILIARY = f"{_COPULA}|do|does|did|has|have|had|can|could|will|would|shall|should|may|must"
_ARTICLE = "the|a|an|my|our|your"
_OPENING = re.compile(rf"(?:(?:{PREPOSITION}) )?(?:{WH.pattern}|{AUXILIARY})\b", re.I)
_CLAUSE = re.compile(rf"(?:\S+ ){{0,4}}?((?:{AUXILIARY}) (.+))", re.I)
_ROLE = re.compile(
    rf"(?:who|what) (?P<said>(?:{_COPULA}) (?:{_ARTICLE}|\S+['’]s) (?P<role>.+?)"
    rf"(?: (?:{PREPOSITION}|who|that|when) .*)?)",
    re.I,
)
_NAME = re.compile(r"(?<= )(?:the )?[A-Z][\w.&-]+(?:(?: (?:of the|of|de|the))? [A-Z\d][\w.&-]*)*")


def is_question(text: str) -> bool:
    return bool(_OPENING.match(text))


def is_joining(word: str) -> bool:
    return bool(re.fullmatch(f"{PREPOSITION}|{_ARTICLE}|be|been|and|or|if|when", word.lower()))


def role(question: str) -> tuple[str, str] | None:
    """For "Who is the mayor of Leeds?": "mayor", and the rest from "is"."""
    found = _ROLE.fullmatch(re.sub(r"^(\w+)['’]s ", r"\1 is ", question.rstrip("?. ")))
    return (found["role"], found["said"]) if found else None


def clause(question: str) -> str | None:
    """From the auxiliary verb on: "does the lease end"."""
    found = _CLAUSE.fullmatch(
        question.replace("'s ", " is ", question.lower().startswith("what's"))
    )
    return found[1] if found else None


def topic(question: str) -> str | None:
    """A phrase of the question, as it stands there."""
    asked = clause(question)
    if asked is None:  # "Who wrote Middlemarch", "What causes snoring".
        name = _NAME.search(question)
        return name[0] if name else " ".join(question.split()[2:]) or None
    auxiliary, rest = asked.split(" ", 1)
    is_copula = bool(re.fullmatch(_COPULA, auxiliary.lower()))
    subject, after = _noun_phrase(rest.split(), is_copula)
    if re.fullmatch(r"(?i)i|we|you|there|it", subject):  # "When must I return the keys".
        after = after[1:] if not is_copula else after
        start = next((n for n, word in enumerate(after) if not re.fullmatch(PREPOSITION, word)), 0)
        return _noun_phrase(after[start:], True)[0] or None
    if is_copula and after[:1] in (["of"], ["for"], ["in"], ["at"]):  # "The capital of Peru".
        return _noun_phrase(after[1:], True)[0] or subject
    return re.sub(r"['’]s .*", "", subject) or None


def _noun_phrase(words: list[str], may_be_all: bool) -> tuple[str, list[str]]:
    """The words up to a verb or a joining word, and the rest."""
    if words and words[0].lower() in ("i", "we", "you", "there", "it"):
        return words[0], words[1:]
    first = 2 if words and re.fullmatch(_ARTICLE, words[0].lower()) else 1
    for end in range(first, len(words)):
        word, following = words[end], " ".join(words[end + 1 : end + 3]).removeprefix("the ")
        is_in_name = (
            word in ("of", "the") and words[end - 1][0].isupper() and following[:1].isupper()
        )
        if re.fullmatch(VERB, word) or (is_joining(word) and word.islower() and not is_in_name):
            # With "does", the word before the first joining word must be the verb.
            is_unlisted_verb = (
                not may_be_all and word not in ("be", "been", "of") and is_joining(word)
            )
            end -= is_unlisted_verb and end > first and words[end - 1].islower()
            return " ".join(words[:end]), words[end:]
    end = len(words) - (not may_be_all and len(words) > first)
    return " ".join(words[:end]), words[end:]
