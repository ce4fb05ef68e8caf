"""Telling what kind of answer a question calls for, from how it opens."""

import re

from citewell.core.language import topics
from citewell.core.records.questions import Kind, Reading, TaskChoice

AUXILIARY = re.compile(
    r"^(is|are|was|were|am|do|does|did|has|have|had|can|could|will|would|shall|should|may|must)"
    r"(n['’]t)? |^(can|won)['’]t ",
    re.IGNORECASE,
)
# "Is it red or blue?" and "Can you tell me when it ends?" open the same way.
_OPEN = re.compile(
    r"\bor\b(?! not\b)|^\S+ you (please )?(tell|say|name|list|give|find|explain|know|show)\b",
    re.IGNORECASE,
)
_FIXED: dict[TaskChoice, Reading] = {"explain": "explain", "question": "quiz", "check": "claim"}

_COURTESY = re.compile(
    r"(?:(?:and|so|but|ok|okay|well|also|please|thanks|thank you|hi|hello)\b[,.! ]+"
    rf"|(?:\w+, )?I meant?,? (?=(?:{topics.WH.pattern}|{topics.AUXILIARY})\b)"
    r"|(?:can|could|would|will) you (?:please )?"
    r"(?=(?:tell|give|show|explain|describe|list|summari[sz]e|compare|provide|clarify|help)\b))*",
    re.IGNORECASE,
)
_FILES = r"(?:documents?|docs?|files?|notes?|pages?|papers?|e-?mails?|reports?|contracts?|policies)"
_MENTION = (
    r"(?:mentions?|mentioning|discuss(?:es)?|talks? about|refers? to|references?|contains?|"
    r"covers?|describes?|explains?|deals? with|(?:are|is) about|says? (?:any|some)thing about|"
    r"(?:has|have) (?:\w+ ){1,2}(?:on|about)|about)"
)
_WHAT_IS = r"what(?: is| are|['’]?s)"
_PLURAL = r"(?!(?:is|was|has|does) )\w+[^s\W]s"
_FRAMING = re.compile(
    r"\b(?:tell|about|explain|describe|please|policy|rules?|programm?e?|our|we|mean)\b",
    re.IGNORECASE,
)
_ASKS = re.compile(rf"\b(?:{topics.WH.pattern}|whats|name|list)\b", re.IGNORECASE)
_NESTED = re.compile(
    r"(?<=.{8})\b(?:who|whom|whose|which|that|where|what|both|same|or)\b|\w['’]s \w|"
    r"\bthe (?:\w+ ){1,2}(?:of|by|for|in) .*\b(?:of|by|in|on|from|for)\b",
    re.IGNORECASE,
)
# "The fee never expires, right?" and "They won, didn't they?"
_TAG = re.compile(
    rf", (?:right|correct|(?:{topics.AUXILIARY}|wo|ca)n['’]t (?:I|we|you|it|they|he|she|there))$",
    re.IGNORECASE,
)
# "I want to change my plan" wants to be told how. A statement of fact wants its missing word.
_WISH = re.compile(
    r"(?:\w+, )?(?:I|we)(?:['’]\w+)? (?:\w+ ){0,2}?(?:want|need|like|meant?|keep|trying|looking)\b"
    r"(?!(?: to (?:know|ask|see|find out))?,? (?:wh\w+|if|how m\w+|how long)\b)",
    re.IGNORECASE,
)
_MOST_KEYWORDS = 4

# The first that matches decides. A pattern's groups are what the question is about.
_OPENINGS: list[tuple[Kind, str]] = [
    ("more", r"(?:tell me more|more(?: details?| info(?:rmation)?)?|go on|continue|what else|"
             r"anything else|elaborate)(?: (?:about|on) (?:it|that|this|them))?(?:,? please)?$"),
    ("documents", rf"(?:(?:in )?which|what|list|find|show(?: me)?)(?: of| all| my| our| the)* "
                  rf"(?:\w+ )?{_FILES} (?:that |which |do I have )?{_MENTION} (.+)"),
    ("documents", r"where (?:is|are) (.+) (?:mentioned|discussed|referenced)$"),
    ("documents", r"where (?:do|did) (?:I|we) (?:mention|write about) (.+)"),
    ("documents", rf"(?:find|list|show(?: me)?)(?: all| my| our| the)* {_FILES} on (.+)"),
    ("documents", rf"(?:what do (?:I|we) have|do (?:I|we) have (?:anything|any {_FILES})) "
                  r"(?:on|about) (.+)"),
    ("documents", rf"is there anything (?:on|about) (.+) in (?:my|our|the) {_FILES}$"),
    ("summary", rf"(?:summari[sz]e|sum up|tl;?dr|(?:give me |write |{_WHAT_IS} )?(?:an? |the )?"
                r"(?:short |brief |quick )?(?:summary|overview|gist|"
                r"(?:main|key) (?:points|findings|takeaways|ideas)))\b(?: of| in| from)?:? ?(.*)"),
    ("summary", rf"{_WHAT_IS} (.+?) (?:all )?about$"),
    ("comparison", r"(?:compare|contrast) (.+?) (?:and|with|to|against|vs\.?|versus) (.+)"),
    ("comparison", r"(?!is |are ).*?\bdifferences? between (.+?) and (.+)"),
    ("comparison", r"how (?:do|does|is|are) (.+?) (?:differ\w*|compare) (?:from|to|with) (.+)"),
    ("comparison", r"how do (.+?) and (.+?) (?:differ|compare)$"),
    ("comparison", rf"(?!{topics.WH.pattern})((?:\S+ ){{1,4}})(?:vs\.?|versus)((?: \S+){{1,4}})$"),
    ("topic", r"what (?:are the steps|steps (?:do|should|must) (?:i|we|you))\b"),
    ("list", r"(?:list|enumerate|name (?:all|the)|what (?:are|were) (?:all|the|some|\S+['’]s)|"
             rf"(?:what|which) (?:\w+ )?{_PLURAL} (?:of|{topics.AUXILIARY}))\b"),
    ("authors", r"(?:who (?:wrote|authored)|(?:who (?:are|is) )?(?:the )?authors?(?: of)?)\b(.*)"),
    ("topic", r"how (?:to|(?:do|can|should|would|could|might|must) (?:i|we|you|one))\b|"
              r"what (?:do|should|can|must) (?:i|we|you) (?:do|need|have to)\b|what to do\b|"
              r"(?:explain|describe|tell me (?:more )?about|(?:give me|provide)(?: more)? "
              r"(?:details|information))\b|(?:what|how) about\b"),
    ("reason", rf"why\b|how come\b|how (?:{topics.AUXILIARY})(?:n['’]t)?\b|what (?:happens|if)\b|"
               rf"{_WHAT_IS} (?:an? (?:\S+ ){{0,9}}|(?!the )(?:\S+ ){{0,2}})\S+$|"
               rf"what (?:does|do) .+ (?:do|mean|say)\b|{_WHAT_IS} (?:the|our) (?:\w+ )?"
               r"(?:policy|process|procedure|rules?|purpose|way)\b"),
]  # fmt: skip
_PATTERNS = [(kind, re.compile(pattern, re.IGNORECASE)) for kind, pattern in _OPENINGS]


def reading_for(question: str, task: TaskChoice) -> Reading:
    """How the reader is to take it."""
    return _FIXED.get(task) or _short(question)


def without_framing(question: str) -> str:
    """Less the words that only frame its subject."""
    return _FRAMING.sub("", question)


def is_nested(question: str) -> bool:
    """Whether it describes something in place of naming it, or asks about two things."""
    return bool(_NESTED.search(question))


def is_more(question: str) -> bool:
    return classified(question, "auto")[0] == "more"


def classified(question: str, task: TaskChoice) -> tuple[Kind, tuple[str, ...]]:
    """With its subjects, for the kinds that have them: a document, a term, or two sides."""
    if task != "auto":
        return reading_for(question, task), ()
    # People often give some background, and then ask.
    sentences = re.split(r"(?<=[a-z]{2}[.?!]) +(?=[A-Z])", question)
    asking = next(filter(topics.is_question, reversed(sentences)), question)
    text = _COURTESY.sub("", asking, count=1).rstrip("?.! ")
    if not (topics.is_question(text) or _matched(text)):
        clauses = filter(topics.is_question, text.split(", "))
        text = next((each for each in clauses if not _ASKS.search(each, 1)), text)
    if found := _matched(text):
        return found
    if _TAG.search(text) and not _ASKS.search(text):
        return "yes_no", ()
    if _WISH.match(text):
        return "topic", ()
    if _ASKS.search(text) or AUXILIARY.match(text):
        return _short(text), ()
    return "topic" if len(text.split()) <= _MOST_KEYWORDS else "fact", ()


def _matched(text: str) -> tuple[Kind, tuple[str, ...]] | None:
    for kind, pattern in _PATTERNS:
        if match := pattern.match(text):
            return kind, tuple(subject.strip(" \"'“”‘’") for subject in match.groups())
    return None


def _short(question: str) -> Reading:
    return "yes_no" if AUXILIARY.match(question) and not _OPEN.search(question) else "fact"
