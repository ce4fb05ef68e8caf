"""An HTML tree as blocks. Web pages, Markdown, EPUB and e-mail all end up here."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from selectolax.lexbor import LexborNode

from citewell.core.text.lists import BULLET, MARKER
from citewell.core.text.neighbours import Neighbours
from citewell.core.text.numerals import numeral
from citewell.core.text.parts import Block, Omissions, heading
from citewell.core.text.readers.dom import Dom, parse
from citewell.core.text.runs import PLAIN, Run, Style
from citewell.core.text.scripts import tidy, tidy_lines
from citewell.core.text.tables import table_blocks

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = re.compile(
    "address|article|aside|blockquote|body|caption|center|dd|details|div|dl|dt|fieldset|figcaption"
    "|figure|footer|form|h[1-6]|header|hr|legend|li|main|nav|ol|p|pre|section|summary|table|td|th"
    "|tr|ul"
)
_WIDEST_SPAN = 50
_LONGEST_DATA_CELL = 1_500


def html_blocks(
    html: str, omissions: Omissions, neighbours: Neighbours | None = None
) -> Iterator[Block]:
    dom = parse(html, omissions, neighbours)
    return dom.extras.among(blocks(dom, dom.tree.body) if dom.tree.body else ())


def blocks(dom: Dom, root: LexborNode, style: Style = PLAIN) -> Iterator[Block]:
    markers: dict[LexborNode, str] = {}
    marker, quotes = "", 0
    for step in _walk(dom, root, style):
        if isinstance(step, Block):
            if step.text.strip():
                if marker and step.kind == "prose" and not MARKER.match(step.text):
                    step = replace(step, text=f"{marker} {step.text}")
                yield replace(step, quoted=True) if quotes else step
                marker = ""
            continue
        node, opens = step
        if node.tag == "blockquote":
            quotes += 1 if opens else -1
        elif node.tag in ("ol", "ul") and opens:
            markers.update(_markers(node, dom.cascade.series(node)))
        elif node.tag == "li":
            marker = markers.pop(node, BULLET) if opens else ""


def _walk(dom: Dom, root: LexborNode, style: Style) -> Iterator[Block | tuple[LexborNode, bool]]:
    """The blocks, and between them each block element as it opens and as it closes."""
    # A stack, since pages with unclosed tags nest deeper than Python can recurse. An element that
    # is on it with no style is there to be closed.
    pending: list[tuple[LexborNode, Style | None]] = [(root, style)]
    runs: list[Run] = []
    while pending:
        node, inherited = pending.pop()
        if inherited and node.is_text_node:
            runs.append(((node.text_content or "").replace("\n", " "), inherited))
            continue
        own = inherited and dom.cascade.styled(node, inherited)
        if own is None or _BLOCKS.fullmatch(node.tag or ""):
            if runs:
                yield Block(tidy_lines(dom.extras.shown(runs)))
                runs.clear()
            yield node, own is not None
            if own is None:
                continue
            pending.append((node, None))
            if (whole := _read_whole(dom, node, own)) is not None:
                yield from whole
                continue
        if node.tag == "br":
            runs.append(("\n", PLAIN))
        _take_picture(dom, node, own)
        pending += [(child, own) for child in node.iter(include_text=True)][::-1]
    yield Block(tidy_lines(dom.extras.shown(runs)))


def _take_picture(dom: Dom, node: LexborNode, style: Style) -> None:
    if node.tag == "img" and not style.deleted:
        if (picture := dom.picture(node)).content:
            dom.extras.add_picture(picture)
        elif not (node.attributes.get("src") or "").startswith("cid:"):  # A part of the message.
            dom.extras.omissions.add("pictures")


def _markers(items: LexborNode, series: str) -> Iterator[tuple[LexborNode, str]]:
    """The numbers that a browser would draw, since people ask about "step 3"."""
    if items.tag == "ol":
        children = [child for child in items.iter() if child.tag == "li"]
        step = -1 if "reversed" in items.attributes else 1
        count = _number(items, "start", len(children) if step < 0 else 1)
        for item in children:
            count = _number(item, "value", count)
            yield item, f"{numeral(count, series)}."
            count += step


def _read_whole(dom: Dom, node: LexborNode, style: Style) -> Iterable[Block] | None:
    """The blocks of an element that is more than a wrapper around its children."""
    if node.tag in _HEADINGS:
        return [heading(line_of(dom, node, style), _HEADINGS[node.tag])]
    if node.tag == "pre":
        return [Block(dom.extras.shown(_runs(dom, node, style, "\n")), "code")]
    if node.tag == "table" and not _is_layout(node):
        return _table(dom, node, style)
    if node.tag in ("ul", "ol") and _is_contents(node):
        entries = (block for item in node.iter() for block in blocks(dom, item, style))
        return (replace(block, listing=True) for block in entries)
    return None


def line_of(dom: Dom, node: LexborNode, style: Style = PLAIN) -> str:
    """The element's text on one line, with a space wherever a browser would break it."""
    return tidy(dom.extras.shown(_runs(dom, node, style, " ")))


def _runs(dom: Dom, root: LexborNode, style: Style, line_break: str) -> Iterator[Run]:
    pending: list[tuple[LexborNode | None, Style]] = [(root, style)]  # None ends a block.
    while pending:
        node, style = pending.pop()
        if node is None or node.tag == "br":
            yield line_break, PLAIN
        elif node.is_text_node:
            yield node.text_content or "", style
        else:
            if node is not root and _BLOCKS.fullmatch(node.tag or ""):
                yield line_break.strip("\n"), PLAIN
                pending.append((None, style))
            style = dom.cascade.styled(node, style)
            _take_picture(dom, node, style)
            pending += [(child, style) for child in node.iter(include_text=True)][::-1]


def _is_contents(items: LexborNode) -> bool:
    links = items.css("a[href^='#']")
    linked = sum(len(link.text(strip=True)) for link in links)
    return len(links) >= 3 and linked > 0.75 * len(items.text(strip=True))


def _is_layout(table: LexborNode) -> bool:
    """E-mails and old pages use tables to place whole articles, and code beside its numbers."""
    return (
        table.attributes.get("role") == "presentation"
        or table.css_first("td table, td h1, td h2, td h3, td pre") is not None
        or any(len(cell.text()) > _LONGEST_DATA_CELL for cell in table.css("td"))
    )


def _table(dom: Dom, table: LexborNode, style: Style) -> Iterator[Block]:
    yield from (Block(line_of(dom, caption, style)) for caption in table.css("caption"))
    rows = table.css("tr")
    first = next((cells for cells in map(_cells, rows) if len(cells) > 1), [])
    named = [cell.tag == "th" for cell in first if cell.text(strip=True)]
    grid = dom.extras.by_row(_grid(dom, rows, style))
    yield from table_blocks(grid, has_header=all(named) if any(named) else None)


def _cells(row: LexborNode) -> list[LexborNode]:
    return [cell for cell in row.iter() if cell.tag in ("td", "th")]


def _grid(dom: Dom, rows: list[LexborNode], style: Style) -> Iterator[list[str]]:
    """Keep cells in their columns. One that spans rows is repeated, so each row stands alone."""
    above: dict[int, tuple[str, int]] = {}  # By column: a cell's text, and the last row it covers.
    for number, row in enumerate(rows):
        cells = {column: text for column, (text, last) in above.items() if last >= number}
        column = 0
        for cell in _cells(row):
            while column in cells:
                column += 1
            cells[column] = line_of(dom, cell, dom.cascade.styled(row, style))
            above[column] = cells[column], number + _number(cell, "rowspan", 1) - 1
            column += min(max(_number(cell, "colspan", 1), 1), _WIDEST_SPAN)
        yield [cells.get(column, "") for column in range(max(cells, default=-1) + 1)]


def _number(node: LexborNode, name: str, default: int) -> int:
    value = node.attributes.get(name) or ""
    return int(value) if value.isdecimal() else default
