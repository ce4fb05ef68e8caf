"""Words that are stamped across a page, and would otherwise enter the sentences that they cross."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median

from citewell.core.text.layout.fragments import Fragment, meets, union
from citewell.core.text.layout.words import Word, spaced_text

_LARGE = 2.0  # Times the page's usual size. Stamps are larger, and so are drop capitals.
_FEWEST_CROSSED = 2  # Of other words.


def without_watermarks(words: Sequence[Word]) -> tuple[list[Word], list[Fragment]]:
    """Split the words into ordinary ones and watermarks, which are slanted or large and on top.

    Each watermark's phrase is given once.
    """
    sizes = _overprinted_sizes([word for word in words if not word.is_slanted])
    stamped = [word.is_slanted or round(word.fragment.size) in sizes for word in words]
    if not any(stamped):
        return list(words), []
    kept = [
        replace(word, is_glued=False) if follows else word
        for word, is_stamped, follows in zip(words, stamped, [False, *stamped], strict=False)
        if not is_stamped
    ]
    phrases: dict[str, Fragment] = {}
    for phrase in _phrases([w for w, is_stamped in zip(words, stamped, strict=True) if is_stamped]):
        phrases.setdefault(phrase.text, phrase)
    return kept, list(phrases.values())


def _overprinted_sizes(words: Sequence[Word]) -> set[int]:
    shown = [word.fragment for word in words if not word.style.hidden and word.is_measured]
    usual = median(each.size for each in shown) if shown else 0
    sizes = set()
    for large in shown:
        if large.size > _LARGE * usual and len(large.text) > 1 and large.text[0].isalpha():
            under = (f for f in shown if f.size < large.size / _LARGE and _covers(large, f))
            if sum(1 for _ in under) >= _FEWEST_CROSSED:
                sizes.add(round(large.size))
    return sizes


def _covers(large: Fragment, small: Fragment) -> bool:
    """Whether a large word is printed over a small one.

    A title's box has room above and below its letters, where a subtitle may stand.
    """
    inset = large.size / 4
    return large.left < small.centre < large.right and (
        large.top + inset < small.middle < large.bottom - inset
    )


def _phrases(words: Sequence[Word]) -> Iterator[Fragment]:
    """Join watermarks' words into phrases by their order in the file, since they may be slanted."""
    runs: list[list[Word]] = []
    for word in words:
        left, top, right, bottom = word.fragment.edges
        reach = word.fragment.size
        around = left - reach, top - reach, right + reach, bottom + reach
        if runs and meets(around, runs[-1][-1].fragment.edges):
            runs[-1].append(word)
        else:
            runs.append([word])
    for run in runs:
        if not any(word.style.hidden for word in run) or len(runs) == 1:
            text = spaced_text(word for word in run if not word.style.hidden)
            if text:
                box = union(word.fragment.box for word in run)
                yield replace(run[0].fragment, text=text.strip(), box=box)
