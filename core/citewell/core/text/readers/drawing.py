"""What Word, PowerPoint and Excel files share: the text of shapes and diagrams, and equations."""

from collections.abc import Callable, Iterator, Mapping

from citewell.core.text.archive import Archive, Element, attribute, children, link_id, local_name
from citewell.core.text.extras import Extras
from citewell.core.text.parts import Block, Omissions
from citewell.core.text.runs import PLAIN, Run, Style
from citewell.core.text.scripts import tidy_lines
from citewell.core.text.symbols import PRIVATE_CODES, symbol_font

# What an equation draws before and after each of its parts.
_DRAWN = {"num": (" (", ")"), "den": ("/(", ")"), "rad": ("√(", ")"), "d": ("(", ")")}
_SHIFTS = {"sup": 1, "deg": 1, "sub": -1}


def diagram_blocks(archive: Archive, name: str, omissions: Omissions) -> Iterator[Block]:
    """The text of a part's SmartArt."""
    for diagram in archive.related(name, "diagramData"):
        yield from (Block(text_of(paragraph, omissions)) for paragraph in diagram.iter("{*}p"))


def text_of(shape: Element, omissions: Omissions) -> str:
    """Of a paragraph, or of all those in a shape."""
    return linked_text(shape, Extras(omissions), {})


def linked_text(shape: Element, extras: Extras, addresses: Mapping[str, str]) -> str:
    """Like `text_of`, but its links are kept in `extras`. `addresses` gives them by their ids."""
    paragraphs = (
        [(text, style._replace(link=addresses.get(style.link, ""))) for text, style in runs]
        for runs in (_runs(each, PLAIN) for each in shape.iter("{*}p"))
    )
    return tidy_lines("\n".join(map(extras.shown, paragraphs)))


def math_runs(
    element: Element, style: Style, inner: Callable[[Element, Style], Iterator[Run]]
) -> Iterator[Run]:
    """The runs that `inner` finds in an element, placed as an equation would place them."""
    name = local_name(element)
    opening, closing = _DRAWN.get(name, ("", ""))
    if name == "nary":
        opening = attribute(element.find("{*}naryPr/{*}chr"), "val", "∫")
    elif (
        name == "e" and (before := element.getprevious()) is not None and before.tag == element.tag
    ):
        opening = ", "
    yield opening, style
    yield from inner(element, style._replace(shift=_SHIFTS[name]) if name in _SHIFTS else style)
    yield closing, style


def _runs(parent: Element, style: Style) -> Iterator[Run]:
    for child in children(parent):
        name = local_name(child)
        if name == "br":
            yield "\n", PLAIN
        elif name in ("r", "fld"):
            yield from _run(child, style)
        else:
            yield from math_runs(child, style, _runs)


def _run(run: Element, inherited: Style) -> Iterator[Run]:
    properties = run.find("{*}rPr")
    baseline = float(attribute(properties, "baseline").rstrip("%") or 0)
    latin, symbols = (
        symbol_font(attribute(run.find(f"{{*}}rPr/{{*}}{script}"), "typeface"))
        for script in ("latin", "sym")
    )
    style = inherited._replace(
        struck=attribute(properties, "strike", "noStrike") != "noStrike",
        shift=(baseline > 0) - (baseline < 0) or inherited.shift,
        link="".join(map(link_id, run.iterfind("{*}rPr/{*}hlinkClick"))),
    )
    for text in PRIVATE_CODES.split(run.findtext("{*}t") or ""):
        yield text, style._replace(font=(PRIVATE_CODES.match(text) and symbols) or latin)
