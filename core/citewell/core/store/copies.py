"""Copying and moving a knowledge base's file. The library says where to, and when it counts."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from citewell.core.errors import StorageError
from citewell.core.store import companions, histories, integrity
from citewell.core.store.database import Database
from citewell.core.store.knowledge_base import (
    checkpoints_path,
    history_path,
    index_path,
)
from citewell.core.system import paths


@contextmanager
def outgoing(source: Database, scratch: Path, target: Path) -> Iterator[Database]:
    """A copy with no history in it, to alter before it is sealed."""
    source.copy_to(scratch, target)
    with closing(Database(scratch, shown_as=target)) as copy:
        histories.drop_packed(copy)
        copy.run("UPDATE about SET is_erasing = 0")  # Sealing does as much.
        yield copy
        copy.seal()


def incoming(source: Path, scratch: Path, target: Path) -> None:
    """A copy of a file that anyone may have made, if it proves sound."""
    with closing(Database(source, "inspect")) as original:
        original.copy_to(scratch, target)
    with closing(Database(scratch, shown_as=source)) as copy:
        integrity.require_our_schema(copy, source)
        if found := integrity.problems(copy):
            raise StorageError(f"{source} is damaged ({found[0]}). Export it again.")
        histories.pack_from_damaged(copy)


def unpack(path: Path) -> None:
    """With no room for this, its history stays packed until that is first opened."""
    with suppress(StorageError, OSError), closing(Database(path)) as imported:
        histories.settle(imported)
        histories.drop_packed(imported)


def move(source: Path, target: Path) -> None:
    """A history finds its knowledge base within a folder. To another, both are copied first."""
    if source.parent.samefile(target.parent):
        source.replace(target)
        histories.move(source, target)
        for cache in (index_path, checkpoints_path):
            with suppress(FileNotFoundError):
                cache(source).replace(cache(target))
        return
    for old, new in ((history_path(source), history_path(target)), (source, target)):
        if old.exists():
            with paths.replacing(new, private=True) as scratch:
                shutil.copyfile(old, scratch)
    companions.delete(source)
