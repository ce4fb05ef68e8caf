"""Checking the file that an export is to go to, before the work that fills it."""

from collections.abc import Sequence
from pathlib import Path

from citewell.core.errors import RequestError
from citewell.core.system import own_files


def check(what: str, path: Path, suffixes: Sequence[str], force: bool) -> None:
    """Raise RequestError unless `what` can be written to `path`, which needs one of `suffixes`.

    Without `force`, a file that is already there must be one that Citewell wrote.
    """
    if path.suffix.lower() not in suffixes or not path.absolute().parent.is_dir() or path.is_dir():
        kinds = " or ".join(filter(None, [", ".join(suffixes[:-1]), suffixes[-1]]))
        raise RequestError(
            f"{what} can't be exported to {path}. Name a {kinds} file in a folder that exists."
        )
    own_files.require_replaceable(path, force)
