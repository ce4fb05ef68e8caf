"""Evaluation reports, each marked with the documents whose text it shows."""

import html
import re
from collections.abc import Callable, Collection, Iterable
from pathlib import Path

from citewell.core.history import provenance
from citewell.core.records.answers import Answer
from citewell.core.system import own_files

_MARK = re.compile(r"<!-- Documents of ([0-9a-f]*):([ 0-9]*) -->\s*\Z")


def write(
    path: Path, page: str, identity: str, shown: Iterable[Answer], force: bool = False
) -> None:
    """Write a report, marked with the documents behind the answers and first passages it shows."""
    ids: set[int] = set()
    for answer in shown:
        ids |= {*provenance.sources(answer), *(c.passage.document_id for c in answer.citations[:1])}
    mark = f"<!-- Documents of {_key(identity)}: {' '.join(map(str, sorted(ids)))} -->"
    own_files.write(path, f"{page}\n{mark}\n".encode(errors="replace"), force, private=True)


def showing(
    folder: Path, identity: str, ids: Collection[int], is_theirs: Callable[[str], bool]
) -> list[Path]:
    """List the reports that show these documents. `is_theirs` judges an unmarked one's text."""

    def shows(page: str) -> bool:
        if mark := _MARK.search(page):
            return mark[1] == _key(identity) and any(int(each) in ids for each in mark[2].split())
        return any(is_theirs(html.unescape(piece)) for piece in re.split("<[^>]*>", page))

    return [p for p in sorted(folder.glob("*.html")) if shows(p.read_text("utf-8", "replace"))]


def _key(identity: str) -> str:
    """Encode the identity in hexadecimal, since a stranger may have chosen its characters."""
    return identity.encode().hex()
