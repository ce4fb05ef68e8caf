"""Which of a PDF page's words each of its links lies over."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from citewell.core.records.documents import Box
from citewell.core.text.layout.fragments import Link, union
from citewell.core.text.layout.words import Word, spaced_text

_MOST_BETWEEN = 2  # Words of one link may have others between them, such as a line's number.


def links_over(words: Sequence[Word], areas: Sequence[tuple[Box, str]]) -> Iterator[Link]:
    """Yield each link with the words under it.

    `areas` has a box for each line of a link, in fractions of the page as it is shown.
    """
    shown = [word for word in words if not (word.style.hidden or word.style.struck)]
    if not (shown and areas):
        return
    boxes = np.array([word.fragment.box for word in shown])
    x, y = boxes[:, ::2].mean(axis=1), boxes[:, 1::2].mean(axis=1)
    for address, lines in groupby(areas, lambda area: area[1]):
        is_linked = np.zeros(len(shown), bool)
        for (left, top, right, bottom), _ in lines:
            is_linked |= (left < x) & (x < right) & (top < y) & (y < bottom)
        indices = np.flatnonzero(is_linked)
        for run in np.split(indices, np.flatnonzero(np.diff(indices) > _MOST_BETWEEN + 1) + 1):
            if len(run):
                yield _link([shown[index] for index in run], address)


def _link(words: Sequence[Word], address: str) -> Link:
    text = spaced_text(words)
    # An address that is printed over several lines is still that address.
    unbroken = text.replace(" ", "").strip(".,;:()")
    is_address = unbroken in address and any(sign in unbroken for sign in "./@")
    box = union(word.fragment.box for word in words)
    return Link(unbroken if is_address else text.strip(" .,;:"), address, box)
