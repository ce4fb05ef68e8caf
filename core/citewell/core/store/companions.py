"""Deleting a knowledge base with the files beside it, and what killed programs left there."""

from pathlib import Path

from citewell.core.store.database import with_logs
from citewell.core.store.knowledge_base import drop_caches, history_path
from citewell.core.system import paths

SUFFIX = ".citewell"
_DELETED = ".deleted"


def with_companion(folder: Path, ending: str) -> list[Path]:
    """The knowledge bases that have such a file beside them, whether or not they still exist."""
    beside = (each.with_suffix("") for each in folder.glob(f"*.{ending}"))
    return sorted(each for each in beside if each.suffix.lower() == SUFFIX)


def drop_logs(path: Path) -> None:
    """SQLite would replay a leftover log into whatever file next has this name."""
    for log in with_logs(path)[1:]:
        log.unlink(missing_ok=True)


def delete(path: Path) -> None:
    """One rename decides it. If the rest is cut short, `tidy` finishes it."""
    path.replace(path.with_name(f".{path.name}{_DELETED}"))
    tidy(path.parent)


def tidy(folder: Path) -> None:
    """Call it with `paths.locked` held. No history goes, unless its knowledge base was deleted."""
    for left in paths.abandoned(folder, f"*{SUFFIX}*"):
        left.unlink(missing_ok=True)
    for marked in folder.glob(f".*{_DELETED}"):
        path = marked.with_name(marked.stem[1:])
        if path.suffix.lower() != SUFFIX:
            continue
        if not path.exists():
            for file in (*with_logs(path), *with_logs(history_path(path))):
                file.unlink(missing_ok=True)
        marked.unlink()
    for path in (*with_companion(folder, "faiss"), *with_companion(folder, "ocr")):
        if not path.exists():
            drop_caches(path)
