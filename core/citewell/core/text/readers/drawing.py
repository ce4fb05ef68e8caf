"""What Word, PowerPoint and Excel files share: the text of shapes and diagrams, and equations."""

from collections.abc import Callable, Iterator

from citewell.core.text.archive import Archive, Element, attribute, children, local_name
from citewell.core.text.parts import Block, Omissions
from citewell.core.text.runs import PLAIN, Run, Style, shown
from citewell.core.text.scripts import tidy_lines
from citewell.core.text.symbols import PRIVATE_CODES, symbol_font

_GRAPHICS = {
    "pictures": (".//{*}pic", ".//{*}imagedata"),
    "charts": (".//{*}graphicData/{*}chart",),
    "embedded objects": (".//{*}oleObj", ".//{*}OLEObject"),
    "form controls": (".//{*}control",),
}
# What an equation draws before and after each of its parts.
_DRAWN = {"num": (" (", ")"), "den": ("/(", ")"), "rad": ("√(", ")"), "d": ("(", ")")}
_SHIFTS = {"sup": 1, "deg": 1, "sub": -1}


def graphics(part: Element) -> set[str]:
    """The kinds of thing in it that hold no text to read."""
    return {
        noun
        for noun, paths in _GRAPHICS.items()
        if any(part.find(path) is not None for path in paths)
    }


def diagram_blocks(archive: Archive, name: str, omissions: Omissions) -> Iterator[Block]:
    """The text of a part's SmartArt."""
    for diagram in archive.related(name, "diagramData"):
        yield from (Block(text_of(paragraph, omissions)) for paragraph in diagram.iter("{*}p"))


def text_of(shape: Element, omissions: Omissions) -> str:
    """Of a paragraph, or of all those in a shape."""
    paragraphs = (shown(_runs(each, PLAIN), omissions) for each in shape.iter("{*}p"))
    return tidy_lines("\n".join(paragraphs))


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
    )
    for text in PRIVATE_CODES.split(run.findtext("{*}t") or ""):
        yield text, style._replace(font=(PRIVATE_CODES.match(text) and symbols) or latin)
