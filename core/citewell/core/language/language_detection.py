"""Telling English from other languages, by script and by the commonest words."""

import re
import unicodedata
from collections.abc import Iterable

_WORD = re.compile(r"[^\W\d_]+")
_ENGLISH_WORDS = (
    "the of and to is are were what who whom whose which when where why how does did my our with "
    "for from that this it can be have at by about"
)
# French, German, Spanish, Italian, Portuguese and Dutch.
_OTHER_WORDS = (
    "le les des du une est sont et dans pour avec sur au aux ont été il elle qui quoi quel quelle "
    "quels quelles quand où pourquoi combien comment je la de en un que "
    "der das dem ein eine einer einen ist sind und von mit für im auf zu zum zur nicht wer wie wo "
    "wann warum wieso welche welcher welches welchem welchen wurde wurden wird gibt ich viele "
    "el los las del una es por para con se su fue qué quién quiénes cuál cuáles cuándo dónde cómo "
    "cuánto cuánta cuántos cuántas "
    "che di della gli sono perché quale quanto qual quem onde não uma são "
    "het een zijn wat hoe waarom wanneer niet"
)
_ENGLISH, _OTHERS = frozenset(_ENGLISH_WORDS.split()), frozenset(_OTHER_WORDS.split())


def is_foreign(text: str) -> bool:
    """Whether the text isn't English. A quoted word, or Rio de la Plata, doesn't make it so."""
    words = _WORD.findall(text)
    english = sum(word.lower() in _ENGLISH for word in words)
    letters = "".join(words)
    if 2 * sum("LATIN" not in unicodedata.name(each, "") for each in letters) > len(letters):
        return not english
    others = sum(word.lower() in _OTHERS for word in words)
    is_asked = "¿" in text or bool(words and words[0].lower() in _OTHERS and "?" in text)
    return others + is_asked > 1 + 3 * english


def is_mostly_foreign(texts: Iterable[str]) -> bool:
    found = list(map(is_foreign, texts))
    return 2 * sum(found) > len(found)
