"""The person's knowledge bases: a folder of files, one of them current."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from citewell.core.errors import DamagedFileError, RequestError, StorageError
from citewell.core.records.documents import folded, storable
from citewell.core.store import companions, copies, histories, integrity
from citewell.core.store.companions import SUFFIX
from citewell.core.store.consent import ANY_IDENTITY, FULL, NONE, Consent, ConsentFile
from citewell.core.store.database import Database
from citewell.core.store.knowledge_base import (
    KnowledgeBase,
    drop_caches,
    history_path,
    identity_of,
)
from citewell.core.store.migrations import NEW_IDENTITY
from citewell.core.system import own_files, paths, settings
from citewell.core.system.settings import Settings

_MAX_NAME_BYTES = 180
_UNFIT_FOR_A_FILE = re.compile(
    r'[<>:"/\\|?*\x00-\x1f]|^[. ]|[. ]$|\.citewell$|^(con|prn|aux|nul|com\d|lpt\d)$', re.IGNORECASE
)


class Library:
    """A `reference` is a name, the path of a .citewell file, or None for the current one.

    Each change is decided by one rename, and nothing is deleted or replaced before that.
    """

    def __init__(self, home: Path | None = None) -> None:
        self.home = home or paths.home()
        self.reports, self.models = self.home / "reports", self.home / "models"
        self._folder, self._trust = self.home / "knowledge-bases", self.home / "trust"
        self._unfinished = self.home / "unfinished"  # Notes of copies being written elsewhere.

    def names(self) -> list[str]:
        return sorted((path.stem for path in self._folder.glob(f"*{SUFFIX}")), key=str.casefold)

    def references(self) -> list[str]:
        """The names, and the current one's path if it lives outside the library."""
        current = self.locate()
        outside = [self.reference(current)] if current.is_file() else []
        return list(dict.fromkeys(self.names() + outside))

    def current(self) -> str:
        saved = settings.load(self.home)
        old, new = saved.knowledge_base, saved.renaming_to
        return new if new and self.locate(new).exists() and not self.locate(old).exists() else old

    def locate(self, reference: str | None = None) -> Path:
        """Where it is, or would be. Names match in any letter case, as on most file systems."""
        reference = self.current() if reference is None else reference
        if reference.lower().endswith(SUFFIX):
            return Path(reference).expanduser().resolve()
        spellings = {folded(name): name for name in self.names()}
        name = spellings.get(folded(reference)) or _checked(reference)
        return self._folder / f"{name}{SUFFIX}"

    def reference(self, path: Path) -> str:
        """The inverse of `locate`."""
        return path.stem if self._holds(path) else str(path)

    def open(self, reference: str | None = None, *, create: bool = False) -> KnowledgeBase:
        if create and not self.locate(reference).exists():
            with paths.locked():  # Another program may have the same idea.
                if not self.locate(reference).exists():
                    self.create(reference or self.current())
        return self.open_at(self._existing(reference))

    def open_at(self, path: Path) -> KnowledgeBase:
        for folder in (self._folder, self.reports):
            if folder.is_dir() and folder.stat().st_mode & 0o077:
                paths.make_private(*folder.iterdir(), folder)
        with ExitStack() as on_failure:
            kb = KnowledgeBase(path, consent_file=self._consent_file(path))
            on_failure.enter_context(kb)
            if not kb.consent().is_full:
                integrity.require_our_schema(kb.db, path)
            on_failure.pop_all()
        return kb

    def open_or_start(self, reference: str | None) -> KnowledgeBase:
        """For the window, which needs one to show: a missing current one is made, if it is ours.

        One kept elsewhere may be on a drive that is only unplugged.
        """
        return self.open(
            reference, create=reference is None and self.locate().parent == self._folder
        )

    def create(self, reference: str) -> Path:
        path = self._vacant(reference)
        with self._building(path, FULL) as scratch:
            Database(scratch, "new", shown_as=path).close()
        return path

    def use(self, reference: str) -> Path:
        with self.open(reference) as kb:
            # Being named in the settings is trust only for one that has no record.
            leaving = Path(self.current())
            if leaving.is_absolute() and not self._consent_file(leaving).exists():
                self._record(leaving, FULL, ANY_IDENTITY)
            if not kb.consent().is_full:
                self._record(kb.path, kb.consent(), kb.identity)
            self._make_current(self.reference(kb.path))
        return kb.path

    def rename(self, reference: str, name: str) -> Path:
        source = self._existing(reference)
        only_case = name != source.stem and self.locate(name) == source
        target = source.with_stem(name) if only_case else self._vacant(name)
        was_current = source == self.locate()
        with paths.locked():
            self._require_unused(source)
            with self.open_at(source) as kb:
                consent, identity = kb.consent(), kb.identity
            if not only_case:
                self._make_way(self._vacant(name))
                self._record(target, consent, identity)
            if was_current:
                settings.save(self.home, renaming_to=self.reference(target))
            copies.move(source, target)
            if not only_case:
                self._consent_file(source).delete()
            if was_current:
                self._make_current(self.reference(target))
        return target

    def delete(self, reference: str) -> Path:
        path = self._existing(reference)
        was_current = path == self.locate()
        with paths.locked():
            self._require_unused(path, may_be_damaged=True)
            self.tidy(path)
            companions.delete(path)
            if was_current:
                self._make_current((self.names() or [Settings.knowledge_base])[0])
            self._consent_file(path).delete()
        return path

    def duplicate(self, reference: str | None, name: str) -> Path:
        with self.open(reference) as kb:
            target = self._vacant(name)
            with (
                self._building(target, kb.consent()) as scratch,
                copies.outgoing(kb.db, scratch, target) as copy,
            ):
                copy.run(f"UPDATE about SET identity = {NEW_IDENTITY}")
        return target

    def export(
        self,
        reference: str | None,
        target: Path,
        strip: Callable[[Database], None] | None,
        *,
        overwrite: bool,
    ) -> Path:
        """Write one file with what `strip` leaves of a copy or, for None, a whole backup.

        What is stripped never reaches the target's folder, which others may be able to read.
        """
        with self.open(reference) as kb, ExitStack() as stack:
            if target.is_dir():
                target /= kb.path.name
            elif target.suffix.lower() != SUFFIX:
                target = target.with_name(target.name + SUFFIX)
            if not target.absolute().parent.is_dir():
                raise RequestError(f"{target} can't be written. Check that its folder exists.")
            if target.exists():
                if not overwrite or target.samefile(kb.path):
                    raise RequestError(f"{target} exists already. Choose another file name.")
                self._require_unused(target, may_be_damaged=True)
            # An export may be sent away and come back changed, so it never gains trust.
            consent = None if kb.consent().is_full else NONE
            source = kb.db
            if strip:
                source = stack.enter_context(kb.db.temporary_copy())
                strip(source)
            building = self._building(target.resolve(), consent, overwrite)
            with building as scratch, copies.outgoing(source, scratch, target) as copy:
                if not strip:
                    with closing(histories.open_for(kb.db)) as history:
                        histories.pack(history, copy)
        return target

    def import_file(self, source: Path, name: str | None = None, *, trust: bool = False) -> Path:
        """Copy an exported file into the library, leaving the original as it is.

        It gets whatever history it carries, and that of its original if this is lost or damaged.
        """
        if not source.is_file():
            raise RequestError(f"{source} isn't a file. Give an exported {SUFFIX} file.")
        target = self._vacant(name or source.stem)
        with self._building(target, FULL if trust else NONE) as scratch:
            copies.incoming(source, scratch, target)
        copies.unpack(target)
        return target

    def check(self, reference: str | None) -> list[str]:
        """Each thing that is wrong with it or with its history."""
        try:
            with self.open(reference) as kb:
                found = integrity.problems(kb.db)
                if history_path(kb.path).exists():
                    with closing(histories.open_for(kb.db)) as history:
                        found += [f"Its history: {each}" for each in integrity.damage(history)]
        except DamagedFileError as error:
            return [str(error)]
        return found

    def tidy(self, path: Path) -> None:
        """Delete what killed programs left beside a knowledge base, or wherever they wrote to."""
        with paths.locked():
            notes = paths.abandoned(self._unfinished, "*")
            noted = (Path(os.fsdecode(note.read_bytes())) for note in notes if note.stat().st_size)
            for folder in filter(paths.is_writable, {self._folder, path.parent, *noted}):
                companions.tidy(folder)
            ours = self.reports, self._trust, self._unfinished, self.home / own_files.FOLDER
            for folder in filter(paths.is_writable, (self.home, *ours)):
                for left in paths.abandoned(folder, "*"):
                    left.unlink(missing_ok=True)

    @contextmanager
    def _building(
        self, target: Path, consent: Consent | None, overwrite: bool = False
    ) -> Iterator[Path]:
        """Yield a scratch file to fill. Nothing at the target is touched until that is whole."""
        with ExitStack() as until_placed:
            if not self._holds(target):
                note = paths.scratch_for(self._unfinished / "folder")
                until_placed.callback(note.unlink, missing_ok=True)
                with suppress(OSError):  # A full disk is no reason not to back it up elsewhere.
                    note.parent.mkdir(parents=True, exist_ok=True)
                    note.write_bytes(bytes(target.parent))
            with paths.replacing(target, private=True) as scratch:
                yield scratch
                until_placed.enter_context(paths.locked())
                self._make_way(target if overwrite else self._vacant(str(target)))
                if consent and consent.is_full:
                    with closing(Database(scratch, shown_as=target)) as built:
                        self._record(target, consent, identity_of(built))
                elif consent:
                    self._consent_file(target).withhold(consent)

    def _make_way(self, path: Path) -> None:
        self.tidy(path)
        histories.set_aside(path)
        companions.drop_logs(path)
        drop_caches(path)

    def _make_current(self, reference: str) -> None:
        settings.save(self.home, knowledge_base=reference, renaming_to="")

    def _holds(self, path: Path) -> bool:
        return path.parent.resolve() == self._folder.resolve()

    def _consent_file(self, path: Path) -> ConsentFile:
        is_held = self._holds(path)
        key = folded(path.stem) if is_held else str(path)
        return ConsentFile(self._trust, key, is_held, is_named=key == self.current())

    def _record(self, path: Path, consent: Consent, identity: str) -> None:
        if consent.is_full and self._holds(path):
            self._consent_file(path).delete()
        else:
            self._consent_file(path).write(consent, identity)

    def _existing(self, reference: str | None) -> Path:
        path = self.locate(reference)
        if not path.is_file():
            others = f" There are: {', '.join(self.names())}." if self.names() else ""
            raise RequestError(
                f"There is no knowledge base '{self.reference(path)}'.{others} "
                "'citewell add FILE' or 'citewell kb create NAME' makes one."
            )
        return path

    def _vacant(self, reference: str) -> Path:
        path = self.locate(reference)
        if path.exists():
            raise RequestError(
                f"There is a knowledge base '{self.reference(path)}' already. Choose another name."
            )
        path.parent.mkdir(0o700 if self._holds(path) else 0o777, parents=True, exist_ok=True)
        return path

    def _require_unused(self, path: Path, *, may_be_damaged: bool = False) -> None:
        """Its history is settled too, so that this is in one file that names its owner."""
        try:
            with closing(Database(path)) as db:
                with suppress(StorageError):
                    histories.settle(db, unless_none=True)
                is_alone = db.is_alone()
        except StorageError:
            if may_be_damaged:
                return
            raise
        if not is_alone:
            raise StorageError(
                f"'{self.reference(path)}' is open in a window or another command. "
                "Close that first."
            )


def _checked(name: str) -> str:
    is_too_long = len(storable(name).encode()) > _MAX_NAME_BYTES
    if not name or is_too_long or _UNFIT_FOR_A_FILE.search(storable(name)):
        raise RequestError(
            f"'{storable(name)[:80]}' can't name a knowledge base. Use a short name without "
            f'<>:"/\\|?* and with no dot or space at either end, or a path that ends in {SUFFIX}.'
        )
    return name
