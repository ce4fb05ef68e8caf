"""The person's knowledge bases: a folder of files, one of them current."""

import re
import shutil
from contextlib import closing
from pathlib import Path

from citewell.core.errors import RequestError, StorageError
from citewell.core.records.documents import storable
from citewell.core.store import integrity
from citewell.core.store.database import Database
from citewell.core.store.knowledge_base import (
    KnowledgeBase,
    checkpoints_path,
    history_path,
    index_path,
)
from citewell.core.system import paths, settings
from citewell.core.system.settings import Settings

SUFFIX = ".citewell"
_MAX_NAME_BYTES = 180
_UNFIT_FOR_A_FILE = re.compile(
    r'[<>:"/\\|?*\x00-\x1f]|^[. ]|[. ]$|\.citewell$|^(con|prn|aux|nul|com\d|lpt\d)$', re.IGNORECASE
)


class Library:
    """A `reference` is a name, the path of a .citewell file, or None for the current one."""

    def __init__(self, home: Path | None = None) -> None:
        self.home = home or paths.home()
        self.reports, self.models = self.home / "reports", self.home / "models"
        self._folder = self.home / "knowledge-bases"

    def names(self) -> list[str]:
        return sorted((path.stem for path in self._folder.glob(f"*{SUFFIX}")), key=str.casefold)

    def references(self) -> list[str]:
        """The names, and the current one's path if it lives outside the library."""
        current = self.locate()
        outside = [self.reference(current)] if current.is_file() else []
        return list(dict.fromkeys(self.names() + outside))

    def current(self) -> str:
        return settings.load(self.home).knowledge_base

    def locate(self, reference: str | None = None) -> Path:
        """Where it is, or would be. Names match in any letter case, as on most file systems."""
        reference = self.current() if reference is None else reference
        if reference.lower().endswith(SUFFIX):
            return Path(reference).expanduser().resolve()
        spellings = {name.casefold(): name for name in self.names()}
        name = spellings.get(reference.casefold()) or _checked(reference)
        return self._folder / f"{name}{SUFFIX}"

    def reference(self, path: Path) -> str:
        """The inverse of `locate`."""
        return path.stem if path.parent.resolve() == self._folder.resolve() else str(path)

    def open(self, reference: str | None = None, *, create: bool = False) -> KnowledgeBase:
        if not create:
            return KnowledgeBase(self._existing(reference))
        path = self.locate(reference)
        path.parent.mkdir(parents=True, exist_ok=True)
        return KnowledgeBase(path, create=True)

    def open_or_start(self, reference: str | None) -> KnowledgeBase:
        """For the window, which needs one to show: a missing current one is made, if it is ours.

        One kept elsewhere may be on a drive that is only unplugged.
        """
        return self.open(
            reference, create=reference is None and self.locate().parent == self._folder
        )

    def create(self, reference: str) -> Path:
        path = self._vacant(reference)
        KnowledgeBase(path, create=True).close()
        return path

    def use(self, reference: str) -> Path:
        with self.open(reference) as kb:
            settings.save(self.home, knowledge_base=self.reference(kb.path))
        return kb.path

    def rename(self, reference: str, name: str) -> Path:
        source = self._existing(reference)
        only_case = name != source.stem and self.locate(name) == source
        target = source.with_stem(name) if only_case else self._vacant(name)
        was_current = source == self.locate()
        self._require_unused(source)
        shutil.move(source, target)
        for old, new in zip(_companions(source), _companions(target), strict=True):
            if old.exists():
                shutil.move(old, new)
        if was_current:
            settings.save(self.home, knowledge_base=self.reference(target))
        return target

    def delete(self, reference: str) -> Path:
        path = self._existing(reference)
        was_current = path == self.locate()
        self._require_unused(path, may_be_damaged=True)
        path.unlink()
        _clear_companions(path)
        if was_current:
            others = self.names()
            settings.save(self.home, knowledge_base=(others or [Settings.knowledge_base])[0])
        return path

    def duplicate(self, reference: str | None, name: str) -> Path:
        with self.open(reference) as kb:
            target = self._vacant(name)
            kb.db.copy_to(target)
        return target

    def export(self, reference: str | None, target: Path, *, overwrite: bool = False) -> Path:
        """Write one file that holds everything: text, edits and vectors."""
        with self.open(reference) as kb:
            if target.is_dir():
                target /= kb.path.name
            elif target.suffix.lower() != SUFFIX:
                target = target.with_name(target.name + SUFFIX)
            if target.exists():
                if not overwrite or target.samefile(kb.path):
                    raise RequestError(f"{target} exists already. Choose another file name.")
                self._require_unused(target, may_be_damaged=True)
            _clear_companions(target)
            kb.db.copy_to(target)
        return target

    def import_file(self, source: Path, name: str | None = None) -> Path:
        """Copy an exported file into the library, leaving the original as it is."""
        if not source.is_file():
            raise RequestError(f"{source} isn't a file. Give an exported {SUFFIX} file.")
        target = self._vacant(name or source.stem)
        with paths.replacing(target) as scratch:
            with closing(Database(source, read_only=True)) as original:
                original.copy_to(scratch)
            with closing(Database(scratch)) as copy:
                if found := integrity.problems(copy):
                    raise StorageError(f"{source} is damaged ({found[0]}). Export it again.")
                # A file from someone else must not decide which folders get read here.
                copy.run("DELETE FROM folders")
        return target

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
        path.parent.mkdir(parents=True, exist_ok=True)
        _clear_companions(path)
        return path

    def _require_unused(self, path: Path, *, may_be_damaged: bool = False) -> None:
        """The last connection to close takes the log with it, so one that stays is another's."""
        try:
            KnowledgeBase(path).close()
        except StorageError:
            if may_be_damaged:
                return
            raise
        if path.with_name(f"{path.name}-wal").exists():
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


def _companions(path: Path) -> list[Path]:
    history = history_path(path)
    logs = (each.with_name(each.name + end) for each in (path, history) for end in ("-wal", "-shm"))
    return [index_path(path), history, *logs, checkpoints_path(path)]


def _clear_companions(path: Path) -> None:
    """SQLite would replay a leftover log into whatever file next has this name."""
    *files, folder = _companions(path)
    for file in files:
        file.unlink(missing_ok=True)
    shutil.rmtree(folder, ignore_errors=True)
