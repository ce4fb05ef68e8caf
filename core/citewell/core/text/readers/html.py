"""Web pages, without the navigation around their content."""

import re
from collections import defaultdict
from collections.abc import Generator, Iterator
from dataclasses import replace

from selectolax.lexbor import LexborNode

from citewell.core.records.documents import Notice
from citewell.core.text.charset import decode_file
from citewell.core.text.extras import Extras
from citewell.core.text.parts import Omissions, Part, Source, Title
from citewell.core.text.readers.dom import Dom, parse, remove, unlink
from citewell.core.text.readers.markup import blocks, line_of
from citewell.core.text.titles import declared_title

_CHARSET = re.compile(rb"""<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*["']?([\w-]+)""", re.I)
_LANDMARKS = (
    "nav, dialog, [role=navigation], [role=banner], [role=contentinfo], [role=search],"
    " [role=dialog], [role=menu], [role=menubar]"
)
_MOST_LINKS_TO_A_SITE = 40
_CONTENT = "main, [role=main], article"
_FURNITURE_NAME = re.compile(
    r"(?<![a-z])(nav(bar|box|igation)?|menu|sidebar|breadcrumbs?|footer|toolbar|pagination|share"
    r"|social|related|skip|dropdown|ads?|advert\w*|editsection|headerlink|hash-link|noprint"
    r"|sr-only|catlinks|categories|tags)(?![a-z])",
    re.IGNORECASE,
)
_CONSENT_NAME = re.compile(r"cookie-?(banner|bar|notice|consent)|consent-?banner", re.IGNORECASE)


def read(source: Source) -> Iterator[Part]:
    html = yield from decode_html(source.read_bytes())
    dom = parse(html, omissions := Omissions(), source.neighbours)
    if dom.tree.body is None:
        return
    whole = _length(dom.tree.body)
    remove(dom.tree.css(_LANDMARKS))
    remove([node for node in dom.tree.css("header, footer, aside") if _is_site_wide(node)])
    root = _content(dom.tree.body)
    remove([node for node in root.css("[class], [id]") if node != root and _is_furniture(node)])
    if _length(root) < whole:
        omissions.add("navigation and other text around the page's content")
    _unlink_own_site(root, omissions)
    yield _title(replace(dom, extras=Extras(omissions)))
    yield from dom.extras.among(blocks(dom, root))
    yield omissions


def decode_html(data: bytes) -> Generator[Notice, None, str]:
    return decode_file(data, declared_encoding(data))


def declared_encoding(data: bytes) -> str | None:
    return declared[1].decode() if (declared := _CHARSET.search(data[:4096])) else None


def _unlink_own_site(root: LexborNode, omissions: Omissions) -> None:
    """Drop the addresses of the links to the most linked site, if there are very many.

    An encyclopaedia links every other noun to its own pages, which would swamp the text.
    """
    by_site = defaultdict(list)
    for link in root.css("a[href*='://']"):
        by_site[(link.attributes["href"] or "").split("/")[2]].append(link)
    links = max(by_site.values(), key=len, default=[])
    if len(links) > _MOST_LINKS_TO_A_SITE:
        for link in links:
            unlink(link, omissions)


def _is_site_wide(node: LexborNode) -> bool:
    """Inside an article, these elements hold its title, its sidenotes and its sources."""
    ancestor = node.parent
    while ancestor is not None:
        if ancestor.tag in ("main", "article", "section") or ancestor.attrs.get("role") == "main":
            return False
        ancestor = ancestor.parent if ancestor.tag != "body" else None
    return node.tag == "footer" or _linked_share(node) > 0.25


def _content(body: LexborNode) -> LexborNode:
    """The element that the page marks as its main one, if that really holds most of the text."""
    whole = _length(body)
    return next((node for node in body.css("main, [role=main]") if _length(node) > whole / 2), body)


def _is_furniture(node: LexborNode) -> bool:
    """A name such as "menu" is not enough: a restaurant's is content. It must be links too."""
    names = f"{node.attributes.get('class') or ''} {node.attributes.get('id') or ''}"
    if not (_CONSENT_NAME.search(names) or _FURNITURE_NAME.search(names)):
        return False
    if node.css_first(f"{_CONTENT}, h1") is not None:
        return False
    return bool(_CONSENT_NAME.search(names)) or _linked_share(node) > 0.4


def _length(node: LexborNode) -> int:
    return len(node.text(strip=True))


def _linked_share(node: LexborNode) -> float:
    return sum(map(_length, node.css("a[href]"))) / max(_length(node), 1)


def _title(dom: Dom) -> Title:
    """The main heading, where the title only adds the site's name to it."""
    title, main = (
        line_of(dom, node) if (node := dom.tree.css_first(tag)) else "" for tag in ("title", "h1")
    )
    return Title(main) if main and title.startswith(main) else declared_title(title)
