"""Markdown, with the front matter and [[wiki|links]] that note-taking apps add."""

import re
from collections.abc import Iterator, Sequence
from html import escape

import yaml
from markdown_it import MarkdownIt
from markdown_it.common.html_blocks import block_names
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from citewell.core.records.documents import storable
from citewell.core.text.charset import decode
from citewell.core.text.parts import Block, Part, Source, Title
from citewell.core.text.readers.markup import html_blocks

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_TAG_NAME = re.compile(r"</?([\w-]+)")
_INLINE_TAG = re.compile(
    "[abisuq]|abbr|audio|big|br|cite|code|del|em|font|img|input|ins|kbd|mark|picture|pre|r[pt]|ruby"
    "|samp|script|small|source|span|strike|strong|style|su[bp]|time|tt|var|video|wbr|BR"
)
_WIKI_LINK = re.compile(r"!?\[\[([^\[\]|\n]+)(?:\|([^\[\]\n]+))?\]\](?!\()")


def read(source: Source) -> Iterator[Part]:
    fields, body = _split_front_matter(storable(decode(source.read_bytes())))
    yield Title(fields.get("title", ""))
    renderer = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    renderer.inline.ruler.before("link", "wiki_link", _wiki_link)
    renderer.add_render_rule("html_inline", _tag_or_text)
    # The rule for link definitions would swallow a footnote of one word, such as "[^1]: Ibid."
    yield from html_blocks(renderer.render(re.sub(r"(?m)^(?=\[\^[^\]\n]+\]:)", r"\n\\", body)))
    yield Block("\n".join(f"{key}: {value}" for key, value in fields.items() if key != "title"))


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


def _tag_or_text(_: object, tokens: Sequence[Token], index: int, *__: object) -> str:
    """A browser would hide "<your name>" and the end of "List<String>" as unknown tags."""
    markup = tokens[index].content
    name = _TAG_NAME.match(markup)
    is_html = not name or name[1].lower() in block_names or _INLINE_TAG.fullmatch(name[1])
    return markup if is_html else escape(markup)


def _wiki_link(state: StateInline, silent: bool) -> bool:
    match = _WIKI_LINK.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not silent:
        state.pending += _link_text(match)
    state.pos = match.end()
    return True


def _link_text(link: re.Match[str]) -> str:
    return link[2] or link[1].replace("#", " ").strip()
