"""Markdown, with the front matter and [[wiki|links]] that note-taking apps add."""

import re
from collections.abc import Iterator, Sequence
from html import escape

import yaml
from markdown_it import MarkdownIt
from markdown_it.common.html_blocks import block_names
from markdown_it.rules_block import StateBlock, html_block, paragraph
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from citewell.core.records.documents import storable
from citewell.core.text.charset import decode_file
from citewell.core.text.parts import Block, Omissions, Part, Source, Title
from citewell.core.text.readers.dom import VOID_TAGS
from citewell.core.text.readers.embedded_notes import EmbeddedNotes
from citewell.core.text.readers.markup import html_blocks
from citewell.core.text.runs import TICKED, UNTICKED

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_TAG = re.compile(r"<(/?)([\w-]+)")
_INLINE_TAG = re.compile(
    "[abisuq]|abbr|audio|big|cite|code|del|em|font|ins|kbd|mark|picture|pre|r[pt]|ruby|samp|small"
    f"|span|strike|strong|su[bp]|time|tt|var|video|{'|'.join(block_names)}"
)
# Left open, these take the rest of the file for their own.
_SWALLOWING = re.compile(
    r"<!--|<(script|style|pre|textarea|title|iframe|noscript|noframes|template|select|option|button"
    r"|object|svg|canvas|video|audio|dialog|xmp|plaintext|del|s|strike|su[bp])(?![\w-])",
    re.IGNORECASE,
)
_WIKI_LINK = re.compile(r"!?\[\[([^\[\]|\n]+)(?:\|([^\[\]\n]+))?\]\](?!\()")
# A site generator would fill in this address. With its spaces, it is no link to Markdown.
_TEMPLATE_LINK = re.compile(r"\[([^\[\]\n]+)\]\(\{[%{][^{}\n]*[%}]\}[^()\s]*\)")
_TASK = re.compile(r"(?<=<li>)(\s*(?:<p>)?)\[([ xX])\] ")
_DEEPEST = 90
_PIECE_CHARACTERS = 300_000  # The parser takes up to a hundred times its input in memory.


def read(source: Source) -> Iterator[Part]:
    text = yield from decode_file(source.read_bytes())
    fields, body = _split_front_matter(storable(text))
    yield Title(fields.get("title", ""))
    omissions = Omissions()
    notes = EmbeddedNotes(source.neighbours, omissions) if source.neighbours else None
    yield from markdown_blocks(body, omissions, notes)
    yield Block("\n".join(f"{key}: {value}" for key, value in fields.items() if key != "title"))
    yield omissions


def markdown_blocks(
    text: str, omissions: Omissions, notes: EmbeddedNotes | None = None
) -> Iterator[Block]:
    for html in _rendered(text, notes):
        ticked = _TASK.sub(lambda task: task[1] + (UNTICKED if task[2] == " " else TICKED), html)
        yield from html_blocks(ticked, omissions)


def _rendered(text: str, notes: EmbeddedNotes | None) -> Iterator[str]:
    """HTML, a piece at a time. A piece's last block may be unfinished, so it opens the next."""
    # The rule for link definitions would swallow a footnote of one word, such as "[^1]: Ibid."
    text = re.sub(r"(?m)^(?=\[\^[^\]\n]+\]:)", r"\n\\", text)
    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST + 10})
    parser.enable(["table", "strikethrough"])
    parser.block.ruler.before("table", "too_deep", _too_deep)
    interrupts = ["paragraph", "reference", "blockquote"]
    parser.block.ruler.at("html_block", _closed_html, {"alt": interrupts})
    parser.inline.ruler.before("link", "wiki_link", _wiki_link)
    parser.inline.ruler.before("link", "template_link", _template_link)
    parser.add_render_rule("html_inline", _tag_or_text)
    parser.add_render_rule("embed", lambda _, tokens, index, *__: _embedded(tokens[index], notes))
    links: dict[str, object] = {}
    start, carried = 0, ""
    while start < len(text):
        end = text.find("\n", start + _PIECE_CHARACTERS) + 1 or len(text)
        piece, start = carried + text[start:end], end
        tokens = parser.parse(piece, links)
        if end < len(text):
            tokens, carried = _finished(tokens, piece.split("\n"))
        yield parser.renderer.render(tokens, parser.options, links)


def _embedded(link: Token, notes: EmbeddedNotes | None) -> str:
    """Render an embedded note. Its headings become plain lines, so as not to head what follows."""
    if notes is None or (found := notes.find(link.info)) is None:
        return escape(link.content)
    notes.open.append(found[0])
    html = "".join(_rendered(_split_front_matter(storable(found[1]))[1], notes))
    notes.open.pop()
    return "<div>" + re.sub(r"<(/?)h[1-6]>", r"<\1p>", html) + "</div>"


def _finished(tokens: list[Token], lines: list[str]) -> tuple[list[Token], str]:
    """The finished blocks, and the text to carry on. One long block carries only its opening."""
    starts = [(n, each.map[0]) for n, each in enumerate(tokens) if each.map and not each.level]
    if len(starts) > 1:
        index, line = starts[-1]
        return tokens[:index], "\n".join(lines[line:])
    if not starts or (tokens[0].map or [0, 0])[1] < len(lines) - 1:
        return tokens, ""
    opening = lines[starts[0][1] :][: {"table_open": 2, "fence": 1}.get(tokens[0].type, 0)]
    return tokens, "".join(f"{line}\n" for line in opening)


def _split_front_matter(text: str) -> tuple[dict[str, str], str]:
    if not (match := _FRONT_MATTER.match(text)):
        return {}, text
    try:
        # BaseLoader leaves every value as it was typed: "no" and "1.10" stay strings.
        fields = yaml.load(match[1], yaml.BaseLoader)
    except yaml.YAMLError:
        return {}, text
    if not isinstance(fields, dict):
        return {}, text
    shown = {key.lower(): _field_text(value) for key, value in fields.items()}
    return {key: value for key, value in shown.items() if value}, text[match.end() :]


def _field_text(value: object) -> str:
    """Nested mappings are settings for a site generator, not facts about the note."""
    values = value if isinstance(value, list) else [value]
    return _WIKI_LINK.sub(_link_text, ", ".join(item for item in values if isinstance(item, str)))


def _too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Past its greatest depth the parser drops the rest of the file, so stop nesting before."""
    return state.level > _DEEPEST and paragraph(state, start, end, silent)


def _closed_html(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A line that opens with such a tag only mentions it, unless a line ends by closing it."""
    position = state.bMarks[start] + state.tShift[start]
    if tag := _SWALLOWING.match(state.src, position):
        closing = rf"(?:</{tag[1]}\s*>|{re.escape(tag[0])}[^<>]*/>)\s*(?:$|<)" if tag[1] else "-->"
        if not re.compile(closing, re.IGNORECASE | re.MULTILINE).search(state.src, position):
            return False
    return html_block(state, start, end, silent)


def _tag_or_text(_: object, tokens: Sequence[Token], index: int, *__: object) -> str:
    """A browser would hide "<your name>", and all that follows a mention of "<script>"."""
    markup = tokens[index].content
    if not (tag := _TAG.match(markup)) or re.fullmatch(VOID_TAGS, name := tag[2].lower()):
        return markup
    others = tokens[:index] if tag[1] else tokens[index + 1 :]
    partner = re.compile(rf"<{'' if tag[1] else '/'}{name}(?![\w-])", re.IGNORECASE)
    is_paired = any(each.type == "html_inline" and partner.match(each.content) for each in others)
    is_open = "=" in markup or bool(tag[1]) or name in ("li", "p")
    is_html = is_paired or (is_open and not _SWALLOWING.match(f"<{name}"))
    is_known = _INLINE_TAG.fullmatch(name) and name not in ("title", "iframe", "noframes")
    return markup if is_html and is_known else escape(markup)


def _wiki_link(state: StateInline, silent: bool) -> bool:
    match = _WIKI_LINK.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not silent and match[0].startswith("!"):
        token = state.push("embed", "", 0)
        token.info, token.content = match[1], _link_text(match)
    elif not silent:
        state.pending += _link_text(match)
    state.pos = match.end()
    return True


def _template_link(state: StateInline, silent: bool) -> bool:
    if match := _TEMPLATE_LINK.match(state.src, state.pos, state.posMax):
        state.pending += "" if silent else match[1]
        state.pos = match.end()
    return bool(match)


def _link_text(link: re.Match[str]) -> str:
    return link[2] or link[1].replace("#", " ").strip()
