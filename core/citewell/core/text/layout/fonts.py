"""Fonts that don't say which letters their shapes are, or say it wrongly. OCR reads those."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import groupby, islice

from citewell.core.text.layout.fragments import text_of, union
from citewell.core.text.layout.ocr import LEAST_SCORE
from citewell.core.text.layout.recognition import line_reading
from citewell.core.text.layout.rendering import PageImage
from citewell.core.text.layout.words import Word

_UNNAMED = "\ufffd"
_UNMAPPED = re.compile("([\ufffd\ue000-\uf8ff\x80-\x9f]+)")
_FIGURE = re.compile(r"(?<!\S)[-+−(]?[$€£¥]?\d[\d.,:/-]*[%)]?[.,;:]?(?!\S)|[._–—-]{2,}|\s")
_COMMON_LETTERS = re.compile("[etaoinsrl]", re.IGNORECASE)
# Addresses have odd letters, but a wrong map doesn't spell one by chance.
_ADDRESS = re.compile(r"http|www\.|\w@[a-z]+\.[a-z]{2}")
# OCR doesn't know these scripts, so it can't contradict them.
_OTHER_SCRIPTS = re.compile("[\u0400-\u1cff\uac00-\ud7af]")

# Nine letters make about two thirds of any text in Latin script, and a third of a scrambled one.
_LEAST_COMMON = 0.5
_SHORTEST_SAMPLE, _SHORTEST_UNMAPPED = 10, 3  # In characters. OCR may misread a few by itself.
_SAMPLES = 2
_SURE_SCORE = 0.9
_LEAST_LIKENESS = 0.5  # OCR gets nine characters in ten of a legible line, and a wrong map few.
# Shares of a page's characters. With more, all of it is better read as a scan.
_MOST_MISMAPPED, _MOST_UNMAPPED = 1 / 2, 1 / 3
_LONGEST_LIGATURE = 3


class Fonts:
    """Judges one document's fonts. OCR checks only those whose text doesn't look like language."""

    def __init__(self) -> None:
        self._is_wrong: dict[str, bool] = {}

    def mended(self, words: Sequence[Word], image: PageImage) -> list[Word]:
        """Read again what a font names wrongly or not at all. What can't be read is marked."""
        wrong = self._wrong_fonts(words, image)
        mismapped = sum(len(word.fragment.text) for word in words if word.font in wrong)
        if mismapped > _MOST_MISMAPPED * sum(len(word.fragment.text) for word in words):
            return [
                _with_text(w, _UNNAMED * len(w.fragment.text)) if w.font in wrong else w
                for w in words
            ]
        if not wrong and not has_unmapped_letters(text_of(word.fragment for word in words)):
            return list(words)
        found: list[Word] = []
        for run in _runs(words):
            if not _is_shown(run[0]):
                found += run
            else:
                found += [_reread(run, image)] if run[0].font in wrong else _completed(run, image)
        return found

    def _wrong_fonts(self, words: Sequence[Word], image: PageImage) -> set[str]:
        by_font = defaultdict(list)
        for word in filter(_is_shown, words):
            by_font[word.font].append(word)
        wrong = set()
        for font, own in by_font.items():
            text = _FIGURE.sub("", text_of(word.fragment for word in own))
            if len(text) >= _SHORTEST_SAMPLE and _looks_like_language(text):
                continue
            if font not in self._is_wrong and len(text) >= _SHORTEST_SAMPLE:
                checks = list(_checks(own, image))
                sure = [likeness for likeness, score in checks if score >= _SURE_SCORE]
                if checks:
                    self._is_wrong[font] = max(sure, default=1) < _LEAST_LIKENESS
            if self._is_wrong.get(font):
                wrong.add(font)
        return wrong


def is_mostly_unmapped(text: str) -> bool:
    return sum(map(len, _UNMAPPED.findall(text))) > _MOST_UNMAPPED * len(text)


def has_unmapped_letters(text: str) -> bool:
    """Whether a word lacks some of its characters. One that stands alone is usually a bullet."""
    words = text.split() if _UNMAPPED.search(text) else []
    return any(len(word) > 1 and _UNMAPPED.search(word) for word in words)


def _is_shown(word: Word) -> bool:
    return not (word.style.hidden or word.style.struck or word.style.font)


def _looks_like_language(text: str) -> bool:
    common = _COMMON_LETTERS.findall(unicodedata.normalize("NFD", text))
    likely = max(len(common), len(_OTHER_SCRIPTS.findall(text)))
    return likely >= _LEAST_COMMON * len(text) or bool(_ADDRESS.search(text))


def _checks(words: Sequence[Word], image: PageImage) -> Iterator[tuple[float, float]]:
    """Read a font's longest lines by OCR. Yield how well each matches its text, and OCR's score."""
    for run in sorted(_runs(words), key=lambda run: -len(_letters(run)))[:_SAMPLES]:
        stored = _letters(run)
        if len(stored) >= (_SHORTEST_UNMAPPED if _UNMAPPED.search(stored) else _SHORTEST_SAMPLE):
            text, score = _reading(run, image)
            seen = unicodedata.normalize("NFKC", text).replace(" ", "").lower()
            yield SequenceMatcher(None, stored, seen, autojunk=False).ratio(), score


def _letters(run: Sequence[Word]) -> str:
    """Return a run's characters to compare, without leader dots, which OCR doesn't count."""
    text = unicodedata.normalize("NFKC", "".join(word.fragment.text for word in run))
    return re.sub(r"[._–—-]{4,}", "", text).lower()


def _runs(words: Sequence[Word]) -> Iterator[list[Word]]:
    """Yield each run of words in one font that follow one another on a line."""
    for _, alike in groupby(words, lambda word: (word.font, word.quarters, _is_shown(word))):
        run: list[Word] = []
        for word in alike:
            at = word.fragment
            if run and not (
                at.is_level_with(last := run[-1].fragment) and at.gap_to(last) < 0.8 * at.size
            ):
                yield run
                run = []
            run.append(word)
        yield run


def _reading(run: Sequence[Word], image: PageImage) -> tuple[str, float]:
    return line_reading(image.cut_out(union(w.fragment.box for w in run), run[0].quarters))


def _reread(run: Sequence[Word], image: PageImage) -> Word:
    text, score = _reading(run, image)
    fragment = replace(
        run[0].fragment,
        text=text if score >= LEAST_SCORE else _UNNAMED * len(_letters(run)),
        right=max(word.fragment.right for word in run),
        box=union(word.fragment.box for word in run),
        ocr=True,
    )
    return replace(run[0], fragment=fragment)


def _completed(run: list[Word], image: PageImage) -> list[Word]:
    """Fill gaps in words, such as an "fi" ligature's, where OCR agrees on what is around them."""
    if not has_unmapped_letters(text_of(word.fragment for word in run)):
        return run
    text, score = _reading(run, image)
    stored, seen = "".join(word.fragment.text for word in run), text.replace(" ", "")
    letters = list(stored)
    for _, start, end, first, last in SequenceMatcher(None, stored, seen, False).get_opcodes():
        fits = end - start <= last - first <= _LONGEST_LIGATURE * (end - start)
        if fits and score >= _SURE_SCORE and _UNMAPPED.fullmatch(stored[start:end]):
            letters[start:end] = [seen[first:last], *[""] * (end - start - 1)]
    rest = iter(letters)
    return [_with_text(word, "".join(islice(rest, len(word.fragment.text)))) for word in run]


def _with_text(word: Word, text: str) -> Word:
    return replace(word, fragment=replace(word.fragment, text=text))
