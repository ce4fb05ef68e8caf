"""Keeping a Markdown note in step with those that it embeds with ![[name]].

Their text is stored as part of its own.
"""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from citewell.core.errors import UnreadableFileError
from citewell.core.ingest.walk import Entry
from citewell.core.store.files import KnownFile, Stamp
from citewell.core.text.formats import known_format, refuse_early
from citewell.core.text.neighbours import note_key

_EMBEDDED = re.compile(rb"!\[\[([^\[\]|#\n]+?)\\?[|#\]]")


def withheld(entries: Iterable[Entry], known: Iterable[KnownFile]) -> frozenset[Path]:
    """Return the notes and folders that the person keeps out, which no other note may bring in."""
    skipped = (entry.path for entry in entries if entry.skipped)
    paths = (*skipped, *(file.path for file in known if file.dismissed))
    return frozenset(path for path in paths if is_note(path) or path.is_dir())


def outdated(
    entries: Iterable[Entry], gone: Iterable[Path], known: Collection[KnownFile]
) -> list[Path]:
    """Return the stored notes that embed one which is new, changed or gone, however indirectly."""
    stamps = {file.path: file.stamp for file in known}
    dismissed = {file.path for file in known if file.dismissed}
    notes = (entry.path for entry in entries if is_note(entry.path) and not entry.skipped)
    changed = [at for at in notes if at not in dismissed and _stamp(at) != stamps.get(at)]
    changed += filter(is_note, gone)
    if not changed:
        return []
    embedders: dict[str, list[Path]] = {}
    for path in (file.path for file in known if file.document_id and is_note(file.path)):
        for key in _embedded_in(path):
            embedders.setdefault(key, []).append(path)
    found: list[Path] = []
    while changed:
        showing = embedders.pop(note_key(changed.pop().name), [])
        found += showing
        changed += showing
    return found


def _embedded_in(path: Path) -> set[str]:
    with suppress(OSError, UnreadableFileError):
        refuse_early(path)
        names = _EMBEDDED.findall(path.read_bytes())
        return {note_key(name.decode(errors="replace").strip()) for name in names}
    return set()


def _stamp(path: Path) -> Stamp | None:
    with suppress(OSError):
        return Stamp.of(path)
    return None


def is_note(path: Path) -> bool:
    known = known_format(path)
    return known is not None and known.reader == "markdown"
