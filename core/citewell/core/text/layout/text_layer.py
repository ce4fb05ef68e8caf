"""A PDF page's words, ticks and typed text, gathered into fragments."""

from collections import Counter
from dataclasses import replace

from citewell.core.text.layout.annotations import Annotations
from citewell.core.text.layout.charts import with_charts_read, without_turned_axes
from citewell.core.text.layout.fonts import Fonts
from citewell.core.text.layout.fractions import with_fractions
from citewell.core.text.layout.fragments import Fragment, Sheet, text_of, turned, union
from citewell.core.text.layout.grids import in_cells
from citewell.core.text.layout.lines import merged, word_lines
from citewell.core.text.layout.linked_words import links_over
from citewell.core.text.layout.rendering import PageImage
from citewell.core.text.layout.rules import Ruling
from citewell.core.text.layout.scan_ink import struck_spans
from citewell.core.text.layout.watermarks import without_watermarks
from citewell.core.text.layout.words import Word, Words
from citewell.core.text.parts import Omissions, Page
from citewell.core.text.runs import SELECTED, UNSELECTED
from citewell.core.text.scripts import is_right_to_left

_FARTHEST_LABEL = 3.0  # In ems.
_TYPED_SIZE = 11.0


def text_layer(
    page: Words, place: Page, added: Annotations, fonts: Fonts, omissions: Omissions
) -> Sheet:
    if page.paint.has_removed_text:
        omissions.add("hidden text")
    words, stamps = without_watermarks(list(page))
    words = fonts.mended(words, page.image)
    if page.paint.pictures:
        words = _with_scanned_strikes(words, page.image, omissions)
    main = _main_direction(words)
    ruling = Ruling.of(turned(box, main, page.width, page.height) for box in page.paint.strokes())
    flow = with_fractions([word for word in words if word.quarters == main], ruling, omissions)
    lines = word_lines(flow, ruling.upright, omissions)
    fragments = [each for line in lines if (each := merged(line, omissions)).text]
    if sum(each.fixed for each in fragments) > 0.8 * len(fragments):  # Typewritten, and not code.
        fragments = [replace(each, fixed=False) for each in fragments]
    bars = [turned(box, main, page.width, page.height) for box in page.paint.fills]
    fragments = with_charts_read(_filled_in(fragments, page, added, main), ruling, bars, omissions)
    sideways = word_lines((word for word in words if word.quarters != main), (), omissions)
    asides = [each for line in sideways if (each := merged(line, omissions)).text]
    width, height = (page.height, page.width) if main % 2 else (page.width, page.height)
    return Sheet(
        place,
        height,
        tuple(in_cells(fragments, ruling, bars)),
        (*without_turned_axes(asides, omissions), *stamps),
        width=width,
        links=tuple(
            links_over(words, [(page.placed("", at, 0).box, to) for at, to in added.links])
        ),
    )


def _main_direction(words: list[Word]) -> int:
    """The clockwise turns of the page that make most of its text upright."""
    amounts = Counter[int]()
    for word in words:
        amounts[word.quarters] += 0 if word.style.hidden else len(word.fragment.text)
    return max(amounts, key=amounts.__getitem__, default=0)


def _with_scanned_strikes(words: list[Word], image: PageImage, omissions: Omissions) -> list[Word]:
    """Mark the struck-out words in a scan's own text layer, which says nothing of strikes.

    Only the lines that have figures are checked.
    """
    struck = set()
    layer = [word for word in words if not word.is_measured]
    for line in word_lines(layer, (), omissions):
        text = text_of(word.fragment for word in line)
        # Arabic letters are joined by a stroke of their own.
        if any(map(str.isdigit, text)) and not is_right_to_left(text):
            left, _, right, _ = union(word.fragment.edges for word in line)
            picture = image.cut_out(union(word.fragment.box for word in line), line[0].quarters)
            for start, end in struck_spans(picture):
                shares = ((w, (w.fragment.centre - left) / max(right - left, 1)) for w in line)
                struck |= {word.fragment for word, share in shares if start < share < end}
    return [
        replace(word, style=word.style._replace(struck=True))
        if struck and word.fragment in struck
        else word
        for word in words
    ]


def _filled_in(
    printed: list[Fragment], page: Words, added: Annotations, main: int
) -> list[Fragment]:
    """Add the text that was typed onto the page, and the state of its tick boxes."""
    fragments = list(printed)
    for box, text in added.typed:
        at = page.placed(text, box, main)
        top = at.top if at.size > 2.5 * _TYPED_SIZE else (at.top + at.bottom - _TYPED_SIZE) / 2
        order = 1 + max((each.order for each in fragments), default=0)
        fragments.append(replace(at, top=top, bottom=top + _TYPED_SIZE, order=order))
    boxes = added.ticks or page.paint.ticks()
    ticks = [page.placed(SELECTED if on else UNSELECTED, box, main) for box, on in boxes]
    return _with_ticks(fragments, ticks)


def _with_ticks(fragments: list[Fragment], ticks: list[Fragment]) -> list[Fragment]:
    """Each box goes before the words nearest to it, on whichever side those are printed."""
    labels = dict(enumerate(fragments))
    for tick in ticks:
        level = [index for index, each in labels.items() if each.is_level_with(tick)]
        near = [at for at in level if labels[at].gap_to(tick) < _FARTHEST_LABEL * labels[at].size]
        if not near:
            order = max((fragments[at].order for at in level), default=0)
            fragments.append(replace(tick, order=order))
            continue
        # A question that ends in a colon is no label for the first of its choices.
        index = min(near, key=lambda at: (labels[at].text[-1] in ":?", labels[at].gap_to(tick)))
        label = labels.pop(index)
        left, right = min(label.left, tick.left), max(label.right, tick.right)
        words = label.text.removeprefix(UNSELECTED).strip()  # The page may print an empty box too.
        fragments[index] = replace(
            label, text=f"{tick.text} {words}".strip(), left=left, right=right
        )
    return fragments
