"""What a knowledge base may make Citewell read or fetch. It is kept in the home folder only.

Whoever made a file chose the paths and the model that it names, and it may not be this person.
"""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import msgspec

from citewell.core.system import paths

ANY_IDENTITY = "*"


@dataclass(frozen=True)
class Consent:
    is_full: bool
    named: frozenset[str] = frozenset()  # The paths and models that the person gave it themselves.

    def covers(self, path: Path) -> bool:
        """Under a named folder, only what a walk of it would reach: no "..", nothing hidden."""
        if self.is_full:
            return True
        for each in (path, *path.parents):
            if str(each) in self.named:
                return path.parent.resolve() == path.parent
            if each.name.startswith("."):
                break
        return False


FULL, NONE = Consent(is_full=True), Consent(is_full=False)


class _Stored(msgspec.Struct):
    trusted: str | None  # The identity that the file had, so that another in its place isn't.
    named: frozenset[str]


class ConsentFile:
    """The record of one knowledge base, which `reference` names."""

    def __init__(self, folder: Path, reference: str, is_held: bool, is_named: bool) -> None:
        """With no record, it is trusted if the home folder holds it or the settings name it."""
        key = hashlib.sha256(reference.encode(errors="replace")).hexdigest()[:32]
        self._path, self.is_held, self._is_named = folder / f"{key}.json", is_held, is_named

    def read(self, identity: str) -> Consent:
        try:
            stored = msgspec.json.decode(self._path.read_bytes(), type=_Stored)
        except FileNotFoundError:
            return Consent(self.is_held or self._is_named)
        except msgspec.DecodeError:
            return NONE
        return Consent(stored.trusted in (identity, ANY_IDENTITY), stored.named)

    def write(self, consent: Consent, identity: str) -> None:
        stored = _Stored(identity if consent.is_full else None, consent.named)
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with paths.replacing(self._path, private=True) as scratch:
            scratch.write_bytes(msgspec.json.encode(stored))

    def withhold(self, consent: Consent) -> None:
        """Record that consent isn't full, unless having no record already means the same."""
        if self.exists() or self.read(ANY_IDENTITY) != consent:
            self.write(consent, ANY_IDENTITY)

    def exists(self) -> bool:
        return self._path.exists()

    def delete(self) -> None:
        self._path.unlink(missing_ok=True)
