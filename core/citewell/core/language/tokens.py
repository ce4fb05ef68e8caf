"""The one tokeniser, stop list and stemmer, by which a question's words are matched to a text's.

The stop list and the stemmer are Snowball's for English. The keyword index stems for itself, with
SQLite's own Porter stemmer, so nothing that is stored depends on these stems.
"""

import re
import unicodedata
from functools import lru_cache

import stopwords
from Stemmer import Stemmer

from citewell.core.language import acronyms

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: words aren't spaced, or carry their particles.
UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff]+"
)
WORD = re.compile(r"[^\W_]+")
_TOKEN = re.compile(r"[^\s!-/:-@\[-`{-~‘-”–—]+")  # Unlike \w, it keeps the vowel marks of Hindi.
_CONTRACTION = re.compile(r"(?i)\b\w+n['’]t\b|\bcannot\b|(?<=\w)['’](?:s|d|m|ll|re|ve)\b")
_LATIN_ACCENT = re.compile("[\u0300-\u036f]")

# Snowball's list has these, but a rule can turn on any of them: "not before noon", "time off".
_DECISIVE = "no not nor only before after until above below over under more most up down off out"
# Snowball's list lacks these, which only make a sentence into a question.
_ASKING = "can will many much whose"
STOP_WORDS = frozenset(stopwords.get_stopwords("english") + _ASKING.split()) - {*_DECISIVE.split()}


def words(text: str) -> list[str]:
    """Split a text into lower-case words. None of them holds a quotation mark."""
    text = with_pairs(unicodedata.normalize("NFKC", text).replace("\0", " "), singles=False)
    return [word for word in _TOKEN.findall(text.lower()) if WORD.search(word)]


def telling_words(text: str) -> list[str]:
    """The words in order, without the stop words that every text has."""
    spelt_out = _CONTRACTION.sub(lambda found: " not" * (found[0][-1] in "tT"), text)
    return [word for word in words(spelt_out) if word not in STOP_WORDS]


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """What the forms of a word share: "fee" for "Fees", "cafe" for "cafés" and "pc" for "PCs"."""
    plain = _LATIN_ACCENT.sub("", unicodedata.normalize("NFD", acronyms.singular(word).lower()))
    # Threads can't share a stemmer.
    return str(Stemmer("english", 0).stemWord(unicodedata.normalize("NFC", plain)))


def stems(text: str) -> set[str]:
    """The stems of the text's telling words."""
    return set(map(stem, telling_words(acronyms.singular(text))))


def coverage(question: str, text: str) -> float:
    """The share of the question's stems that the text has, or 0 if the question has none."""
    wanted = stems(question)
    return len(wanted & stems(text)) / len(wanted) if wanted else 0.0


def with_pairs(text: str, singles: bool) -> str:
    """The text, with each run of an unspaced script cut into overlapping pairs of characters.

    With `singles`, each character is given alone too, for the words that are one character long.
    """

    def cut(match: re.Match[str]) -> str:
        run = match[0]
        pairs = [run[i : i + 2] for i in range(len(run) - 1)]
        return f" {' '.join([*pairs, *run] if singles or not pairs else pairs)} "

    return UNSPACED.sub(cut, text)
