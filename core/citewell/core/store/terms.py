"""The words that FTS5 indexes and looks up, made so that its tokenizer can tell them apart.

What `indexed` and `names` return is stored: a word that either gains needs a migration to add it.
No word holds a quotation mark, so quoting one is enough to keep it from being an operator.
"""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator

from citewell.core.language import tokens
from citewell.core.language.tokens import STOP_WORDS, WORD

HIGHLIGHTED = re.compile("\x02(.*?)\x03")  # What FTS5's highlight() puts in char(2) and char(3).
_JOINED = re.compile(r"[^\W_]+(?:[-_/.:#][^\W_]+)*")
_TABLE_ROW = re.compile(r"^[^:\n]*: [^\n]*?; [^:;\n]+: .*", re.MULTILINE)
_MAX_TERMS = 64
_IDENTIFIER_WEIGHT = 3  # A look-alike is as near in vector space, so keywords must settle it.


def indexed(text: str) -> str:
    """The text, with unspaced scripts cut into overlapping pairs and identifiers added whole."""
    text = tokens.with_pairs(unicodedata.normalize("NFKC", text), singles=True)
    return " ".join([text, *_identifiers(text)])


def names(text: str) -> str:
    """The words that are likely to name someone: capitalised, and not just to start a sentence."""
    # A name in a table belongs to its row, and not to the rows after it.
    text = _TABLE_ROW.sub("", unicodedata.normalize("NFKC", text))
    found = []
    for sentence in re.split(r"[.!?]\s|\n", text):
        words = WORD.findall(sentence)
        starts_with_name = len(words) == 1 or any(word[0].isupper() for word in words[1:2])
        found += [word for word in words[0 if starts_with_name else 1 :] if word[0].isupper()]
    ordinary = STOP_WORDS | set(WORD.findall(text))
    return " ".join(dict.fromkeys(word for word in found if word.lower() not in ordinary))


def among(question: str, listed: str) -> list[str]:
    """The question's words, as it spells them, that are among the names listed."""
    known = set(listed.lower().split())
    return [word for word in dict.fromkeys(WORD.findall(question)) if word.lower() in known]


def without(question: str, words: Collection[str]) -> str | None:
    """The rest of the question, or None if the rest asks nothing."""
    rest = WORD.sub(lambda match: "" if match[0] in words else match[0], question)
    return " ".join(rest.split()) if tokens.telling_words(rest) else None


def telling_words(text: str) -> set[str]:
    """Return a text's whole words in lower case, without stop words."""
    return set(tokens.telling_words(text))


def table_rows(text: str) -> list[str]:
    return _TABLE_ROW.findall(text)


def with_matching_rows(question: str, text: str) -> str:
    """The text, without the rows of its table that the question plainly isn't about.

    A row may say in other words what the question does. So none is dropped unless the best has all
    the question's words that matter, or the question names one of its cells in full.
    """
    asked, rows = tokens.stems(question), table_rows(text)
    hits = {row: asked & tokens.stems(row) | _abbreviating(question, row) for row in rows}
    most = max(map(len, hits.values()), default=0)
    best = [row for row in rows if len(hits[row]) == most]
    cells = (tokens.stems(cell.rpartition(": ")[2]) for row in best for cell in row.split("; "))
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
    return {tokens.stem(word) for word in short if {word, word[:-1]} & initials}


def _initials(text: str) -> Iterator[str]:
    """Of each run of two to five words in a cell."""
    for part in re.split(r"[:;,]", text):
        letters = "".join(word[0] for word in tokens.telling_words(part))
        yield from (
            letters[a:b] for b in range(len(letters) + 1) for a in range(max(0, b - 5), b - 1)
        )


def any_of(question: str) -> str:
    """An FTS5 query for passages with any of the question's words; empty if it has none."""
    return " OR ".join(phrases(question))


def phrases(question: str) -> list[str]:
    """The question's telling words, each quoted for FTS5, and as often as it should count."""
    # Statements seldom hold a question's "what", so BM25 would take that for its rarest word.
    telling = list(dict.fromkeys(tokens.telling_words(question))) or tokens.words(question)
    identifiers = _identifiers(
        " ".join(tokens.UNSPACED.split(unicodedata.normalize("NFKC", question)))
    )
    terms = identifiers * _IDENTIFIER_WEIGHT + telling
    return [f'"{term}"' for term in terms[:_MAX_TERMS]]


def any_phrase(texts: Iterable[str]) -> str:
    """An FTS5 query for passages with all the words of one of these, in order."""
    return (
        " OR ".join(f'"{" ".join(words)}"' for words in map(tokens.words, texts) if words) or '""'
    )


def every_word(text: str) -> str:
    """An FTS5 query for passages with each of its telling words."""
    return " ".join(dict.fromkeys(phrases(text))) or '""'


def all_of(typed: str) -> str:
    """An FTS5 query for passages with every word typed, the last perhaps unfinished."""
    terms = [f'"{word}"' for word in tokens.words(typed)[:_MAX_TERMS]]
    return " ".join(terms) + "*" if terms else ""


def _identifiers(text: str) -> list[str]:
    """INV-20417 as the one word inv20417, which INV-20417-B and PO-20417 don't contain."""
    joined = ("".join(WORD.findall(match)).lower() for match in _JOINED.findall(text))
    return [
        word for word in joined if sum(map(str.isdigit, word)) >= 3 and any(map(str.isalpha, word))
    ]
