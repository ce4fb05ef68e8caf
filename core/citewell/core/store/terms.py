"""The words that FTS5 indexes and looks up, made so that its tokenizer can tell them apart.

What `indexed` and `names` return is stored: changing either needs a migration to rebuild it.
"""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: words aren't spaced, or carry their particles.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff]+"
)
_WORD = re.compile(r"[^\W_]+")
_JOINED = re.compile(r"[^\W_]+(?:[-_/.:#][^\W_]+)*")
_TOKEN = re.compile(r"[^\s!-/:-@\[-`{-~‘-”–—]+")  # Unlike \w, it keeps the vowel marks of Hindi.
_TABLE_ROW = re.compile(r"^[^:\n]*: [^\n]*?; [^:;\n]+: .*", re.MULTILINE)
_MAX_TERMS = 64
_STEM = 4
_IDENTIFIER_WEIGHT = 3  # A look-alike is as near in vector space, so keywords must settle it.

# Statements seldom hold these, so BM25 would take a question's "what" for its rarest word.
_STOP_WORDS = frozenset(
    """a an and are as at be been by can could did do does for from had has have how i in is it
    its many me much my of on or s should that the their there these this those to was were what
    when where which who whom whose why will with would you your""".split()  # noqa: SIM905
)


def indexed(text: str) -> str:
    """The text, with unspaced scripts cut into overlapping pairs and identifiers added whole."""
    text = _with_pairs(unicodedata.normalize("NFKC", text), singles=True)
    return " ".join([text, *_identifiers(text)])


def names(text: str) -> str:
    """The words that are likely to name someone: capitalised, and not just to start a sentence."""
    # A name in a table belongs to its row, and not to the rows after it.
    text = _TABLE_ROW.sub("", unicodedata.normalize("NFKC", text))
    found = []
    for sentence in re.split(r"[.!?]\s|\n", text):
        words = _WORD.findall(sentence)
        starts_with_name = len(words) == 1 or any(word[0].isupper() for word in words[1:2])
        found += [word for word in words[0 if starts_with_name else 1 :] if word[0].isupper()]
    ordinary = _STOP_WORDS | set(_WORD.findall(text))
    return " ".join(dict.fromkeys(word for word in found if word.lower() not in ordinary))


def among(question: str, listed: str) -> list[str]:
    """The question's words, as it spells them, that are among the names listed."""
    known = set(listed.lower().split())
    return [word for word in dict.fromkeys(_WORD.findall(question)) if word.lower() in known]


def without(question: str, words: Collection[str]) -> str | None:
    """The rest of the question, or None if the rest asks nothing."""
    rest = _WORD.sub(lambda match: "" if match[0] in words else match[0], question)
    return " ".join(rest.split()) if set(_words(rest)) - _STOP_WORDS else None


def stems(text: str) -> set[str]:
    """How its telling words start. A number is kept whole."""
    telling = (word for word in _words(text) if word not in _STOP_WORDS)
    return {word if word.isdigit() else word[:_STEM] for word in telling}


def telling_words(text: str) -> set[str]:
    """Its whole words in lower case, without those that every text has."""
    return set(_words(text)) - _STOP_WORDS


def coverage(question: str, text: str) -> float:
    """The share of the question's telling words that the text has, going by how they start."""
    wanted = {word[:_STEM] for word in _words(question) if word not in _STOP_WORDS}
    return len(wanted & {word[:_STEM] for word in _words(text)}) / len(wanted) if wanted else 0.0


def table_rows(text: str) -> list[str]:
    return _TABLE_ROW.findall(text)


def with_matching_rows(question: str, text: str) -> str:
    """The text, without the rows of its table that the question plainly isn't about.

    A row may say in other words what the question does. So none is dropped unless the best has all
    the question's words that matter, or the question names one of its cells in full.
    """
    asked, rows = stems(question), table_rows(text)
    hits = {row: asked & stems(row) | _abbreviating(question, row) for row in rows}
    most = max(map(len, hits.values()), default=0)
    best = [row for row in rows if len(hits[row]) == most]
    cells = (stems(cell.rpartition(": ")[2]) for row in best for cell in row.split("; "))
    is_named = any(
        cell and (cell <= asked or any(map(str.isdigit, cell & asked))) for cell in cells
    )
    if not (is_named or len(asked) - most <= most // 2):
        return text
    dropped = {row for row in rows if row not in best and not _abbreviating(row, question)}
    return "\n".join(line for line in text.split("\n") if line not in dropped)


def _abbreviating(text: str, other: str) -> set[str]:
    """Its acronyms that stand for words of the other, as CEO does for Chief Executive."""
    short = {word.lower() for word in re.findall(r"\b[A-Z]{2,5}\b", text)}
    initials = set(_initials(other)) if short else set()
    return {word[:_STEM] for word in short if {word, word[:-1]} & initials}


def _initials(text: str) -> Iterator[str]:
    """Of each run of two to five words in a cell."""
    for part in re.split(r"[:;,]", text):
        letters = "".join(word[0] for word in _words(part) if word not in _STOP_WORDS)
        yield from (
            letters[a:b] for b in range(len(letters) + 1) for a in range(max(0, b - 5), b - 1)
        )


def any_of(question: str) -> str:
    """An FTS5 query for passages with any of the question's words; empty if it has none."""
    return " OR ".join(phrases(question))


def phrases(question: str) -> list[str]:
    """The question's telling words, each quoted for FTS5, and as often as it should count."""
    words = _words(question)
    telling = [word for word in dict.fromkeys(words) if word not in _STOP_WORDS] or words
    identifiers = _identifiers(" ".join(_UNSPACED.split(unicodedata.normalize("NFKC", question))))
    terms = identifiers * _IDENTIFIER_WEIGHT + telling
    return [f'"{term}"' for term in terms[:_MAX_TERMS]]


def any_phrase(texts: Iterable[str]) -> str:
    """An FTS5 query for passages with all the words of one of these, in order."""
    return " OR ".join(f'"{" ".join(words)}"' for words in map(_words, texts) if words) or '""'


def every_word(text: str) -> str:
    """An FTS5 query for passages with each of its telling words."""
    return " ".join(dict.fromkeys(phrases(text))) or '""'


def all_of(typed: str) -> str:
    """An FTS5 query for passages with every word typed, the last perhaps unfinished."""
    terms = [f'"{word}"' for word in _words(typed)[:_MAX_TERMS]]
    return " ".join(terms) + "*" if terms else ""


def _words(text: str) -> list[str]:
    """No word holds a quote, so quoting it is enough to keep it from being an operator."""
    text = _with_pairs(unicodedata.normalize("NFKC", text).replace("\0", " "), singles=False)
    return [word for word in _TOKEN.findall(text.lower()) if _WORD.search(word)]


def _with_pairs(text: str, singles: bool) -> str:
    def cut(match: re.Match[str]) -> str:
        run = match[0]
        pairs = [run[i : i + 2] for i in range(len(run) - 1)]
        # Single characters are indexed too, for the words that are one character long.
        return f" {' '.join([*pairs, *run] if singles or not pairs else pairs)} "

    return _UNSPACED.sub(cut, text)


def _identifiers(text: str) -> list[str]:
    """INV-20417 as the one word inv20417, which INV-20417-B and PO-20417 don't contain."""
    joined = ("".join(_WORD.findall(match)).lower() for match in _JOINED.findall(text))
    return [
        word for word in joined if sum(map(str.isdigit, word)) >= 3 and any(map(str.isalpha, word))
    ]
