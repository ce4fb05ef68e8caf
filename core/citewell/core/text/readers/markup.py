"""An HTML tree as blocks. Web pages, Markdown, EPUB and e-mail all end up here."""

import re
from collections.abc import Iterator
from dataclasses import replace

from selectolax.lexbor import LexborHTMLParser, LexborNode

from citewell.core.text.lists import BULLET, MARKER
from citewell.core.text.parts import Block, heading
from citewell.core.text.scripts import tidy, tidy_lines
from citewell.core.text.tables import table_blocks

_NEVER_SHOWN = (
    "script, style, noscript, template, svg, iframe, object, canvas, button, select, input, rt, rp,"
    " annotation, [hidden]:not([hidden=until-found]), [style*='display:none'],"
    " [style*='display: none']"
)
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = re.compile(
    "address|article|aside|blockquote|body|caption|center|dd|details|div|dl|dt|fieldset|figcaption"
    "|figure|footer|form|h[1-6]|header|hr|li|main|nav|ol|p|pre|section|summary|table|td|th|tr|ul"
)
_WIDEST_SPAN = 50
_LONGEST_DATA_CELL = 1_500


def parse(html: str) -> LexborHTMLParser:
    """The document without what a browser wouldn't show as text."""
    tree = LexborHTMLParser(html)
    remove(tree.css(_NEVER_SHOWN))
    for items in tree.css("ol, ul")[::-1]:
        _number(items)
    return tree


def _number(items: LexborNode) -> None:
    """Write out the numbers that a browser would draw, since people ask about "step 3"."""
    start = items.attributes.get("start") or ""
    children = (child for child in items.iter() if child.tag == "li")
    for number, item in enumerate(children, start=int(start) if start.isdecimal() else 1):
        texts = (node for node in item.traverse(include_text=True) if node.is_text_node)
        first = next((node for node in texts if (node.text_content or "").strip()), None)
        if first and not MARKER.match(first.text_content or ""):
            first.insert_before(f"{number}. " if items.tag == "ol" else f"{BULLET} ")


def remove(nodes: list[LexborNode]) -> None:
    for node in reversed(nodes):
        if node.tag not in ("html", "body"):
            node.decompose(recursive=False)


def html_blocks(html: str) -> Iterator[Block]:
    return blocks(parse(html).body)


def blocks(root: LexborNode | None) -> Iterator[Block]:
    # A stack, since pages with unclosed tags nest deeper than Python can recurse. None on it
    # stands for the end of a block element.
    pending: list[LexborNode | None] = [None, root]
    words: list[str] = []
    while pending:
        node = pending.pop()
        if node is None or _BLOCKS.fullmatch(node.tag or ""):
            if text := tidy_lines("".join(words)):
                yield Block(text)
            words.clear()
            if node is None:
                continue
            if (whole := _read_whole(node)) is not None:
                yield from whole
                continue
            pending.append(None)
        if node.is_text_node:
            words.append((node.text_content or "").replace("\n", " "))
        elif node.tag == "br":
            words.append("\n")
        else:
            pending += _children(node)[::-1]


def _children(node: LexborNode) -> list[LexborNode]:
    return list(node.iter(include_text=True))


def _read_whole(node: LexborNode) -> list[Block] | None:
    """The blocks of an element that is more than a wrapper around its children."""
    if node.tag in _HEADINGS:
        return [heading(_text(node), _HEADINGS[node.tag])]
    if node.tag == "pre":
        for line_break in node.css("br"):
            line_break.replace_with("\n")
        return [Block(node.text(), "code")]
    if node.tag == "table" and not _is_layout(node):
        return [*map(Block, map(_text, node.css("caption"))), *_table(node)]
    if node.tag in ("ul", "ol") and _is_contents(node):
        return [replace(block, listing=True) for item in node.iter() for block in blocks(item)]
    return None


def _text(node: LexborNode) -> str:
    """The element's text on one line, with a space wherever a browser would break it."""
    pieces = []
    for inner in node.traverse(include_text=True):
        previous = inner.prev
        tags = (inner.tag, previous.tag if previous else "")
        if any(tag == "br" or _BLOCKS.fullmatch(tag or "") for tag in tags):
            pieces.append(" ")
        pieces.append((inner.text_content or "") if inner.is_text_node else "")
    return tidy("".join(pieces))


def _is_contents(items: LexborNode) -> bool:
    links = items.css("a[href^='#']")
    return len(links) >= 3 and sum(len(_text(link)) for link in links) > 0.75 * len(_text(items))


def _is_layout(table: LexborNode) -> bool:
    """E-mails and old pages use tables to place whole articles."""
    return (
        table.attributes.get("role") == "presentation"
        or table.css_first("td table, td h1, td h2, td h3") is not None
        or any(len(cell.text()) > _LONGEST_DATA_CELL for cell in table.css("td"))
    )


def _table(table: LexborNode) -> Iterator[Block]:
    rows = [[cell for cell in row.iter() if cell.tag in ("td", "th")] for row in table.css("tr")]
    first = next((row for row in rows if len(row) > 1), [])
    named = [cell.tag == "th" for cell in first if cell.text(strip=True)]
    has_header = all(named) if any(named) else None
    return table_blocks(_grid(rows), has_header=has_header)


def _grid(rows: list[list[LexborNode]]) -> Iterator[list[str]]:
    """Keep cells in their columns. One that spans rows is repeated, so each row stands alone."""
    above: dict[int, tuple[str, int]] = {}  # By column: a cell's text, and the last row it covers.
    for number, row in enumerate(rows):
        cells = {column: text for column, (text, last) in above.items() if last >= number}
        column = 0
        for cell in row:
            while column in cells:
                column += 1
            cells[column] = _text(cell)
            above[column] = cells[column], number + _span(cell, "rowspan") - 1
            column += _span(cell, "colspan")
        yield [cells.get(column, "") for column in range(max(cells, default=-1) + 1)]


def _span(cell: LexborNode, name: str) -> int:
    value = cell.attributes.get(name) or ""
    return min(max(int(value), 1), _WIDEST_SPAN) if value.isdecimal() else 1
