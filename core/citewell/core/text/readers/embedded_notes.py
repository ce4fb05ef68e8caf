"""Finding the note, section or paragraph that another note shows with ![[its name]]."""

import posixpath
import re
from dataclasses import dataclass, field

from citewell.core.errors import UnreadableFileError
from citewell.core.records.documents import folded
from citewell.core.text.charset import decode
from citewell.core.text.limits import ATTACHMENT_DEPTH, NEIGHBOUR_BYTES
from citewell.core.text.neighbours import Neighbours, note_key
from citewell.core.text.parts import Omissions

_HEADING_OR_FENCE = re.compile(r"^(?:(#{1,6}) +(.*)|```(?s:.*?)(?:^```|\Z))", re.MULTILINE)
_OTHER_FILE = re.compile(r"\.(?!md$)[a-z]\w{1,5}$", re.IGNORECASE)
_LEAST_COST = 8_000  # In bytes of the limit, so that one note embeds at most about a thousand.


@dataclass
class EmbeddedNotes:
    neighbours: Neighbours
    omissions: Omissions
    # The note and place of each embedding that is being rendered, outermost first.
    open: list[tuple[str, str]] = field(default_factory=list)
    _spent: int = 0

    def find(self, target: str) -> tuple[tuple[str, str], str] | None:
        """Return the note and place that `target` names, with its text, or report why not."""
        wanted, _, place = (each.strip() for each in target.partition("#"))
        name = self._name(wanted)
        if name is None and _OTHER_FILE.search(wanted):
            self.omissions.add("embedded pictures and files")
            return None
        if (name, place) in (*self.open, (self.neighbours.own_name, "")):
            return None
        if len(self.open) >= ATTACHMENT_DEPTH or self._spent > NEIGHBOUR_BYTES:
            self.omissions.add("embedded notes past the limit")
            return None
        data = self.neighbours.read(name) if name else None
        self._spent += max(len(data or b""), _LEAST_COST)
        try:
            text = None if data is None else _at(decode(data), place)
        except UnreadableFileError:
            text = None
        if name is None or text is None:
            self.omissions.add("embedded notes that weren't found")
            return None
        return (name, place), text

    def _name(self, wanted: str) -> str | None:
        """Find a note by name, preferring one in the same folder, and then the least nested."""
        own = self.open[-1][0] if self.open else self.neighbours.own_name
        if not wanted:
            return own
        path = f"{folded(wanted).removesuffix('.md')}.md"
        beside = posixpath.normpath(posixpath.join(folded(posixpath.dirname(own)), path))
        alike = self.neighbours.notes().get(note_key(wanted), [])
        found = [
            at for at in alike if folded(at) == beside or f"/{folded(at)}".endswith(f"/{path}")
        ]
        return min(found, key=lambda at: (folded(at) != beside, at.count("/"), at), default=None)


def _at(text: str, place: str) -> str | None:
    """Return the section under a heading, or the paragraph or item that ends with a ^mark."""
    if place.startswith("^"):
        mark = re.search(rf"\s{re.escape(place)}[ \t]*$", text, re.MULTILINE)
        if mark is None:
            return None
        paragraph = text[: mark.start()].rstrip().rpartition("\n\n")[2]
        last = paragraph.rpartition("\n")[2].strip()
        is_item = mark[0][0] != "\n" and re.match(r"(?:[-*+]|\d+[.)]) ", last)
        return last if is_item else paragraph
    for title in filter(None, place.split("#")):
        headings = [each for each in _HEADING_OR_FENCE.finditer(text) if each[1]]
        own = next((each for each in headings if _words(each[2]) == _words(title)), None)
        if own is None:
            return None
        ends = (at.start() for at in headings if at.start() > own.start() and at[1] <= own[1])
        text = text[own.start() : next(ends, None)]
    return text


def _words(title: str) -> list[str]:
    return re.findall(r"\w+", folded(title))
