"""Getting a model's 8-bit copy, which is made the first time and checked every time."""

import shutil
import sys
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from citewell.core.errors import ModelError
from citewell.core.models.catalog import ModelSpec
from citewell.core.models.locks import locked
from citewell.core.models.runtimes import copies
from citewell.core.models.runtimes.copies import Use
from citewell.core.models.runtimes.int8 import converter
from citewell.core.models.tokenizer import PlainTokenizer
from citewell.core.progress import Progress


@dataclass(frozen=True)
class Converted:
    folder: Path
    tokenizer: PlainTokenizer
    config: dict[str, Any]


def converted(spec: ModelSpec, source: Path, use: Use, progress: Progress) -> Converted:
    """Open a checkpoint's copy. Make it if it is missing, outdated or damaged."""
    folder, recipe = copies.folder_for(spec, source, use), copies.RECIPES[use]
    if source == folder:
        return _if_sound(folder, [recipe]) or _report_lost(spec, folder)
    stamp = [recipe, *([p.name, p.stat().st_size, p.stat().st_mtime_ns] for p in _files(source))]
    if found := _if_sound(folder, stamp):
        return found
    order = converter.Order(spec, source, use, folder, f"Preparing {spec.name}, once only")
    waiting = f"Waiting for {spec.name} to be prepared"
    try:
        copies.root().mkdir(parents=True, exist_ok=True)
        with locked(folder.with_suffix(".lock"), waiting, progress):
            return _if_sound(folder, stamp) or _convert(order, stamp, progress)
    except OSError as error:
        raise ModelError(
            f"The model's converted copy can't be saved in {copies.root()} "
            f"({error.strerror or error}). Free some space, or set HF_ASSETS_CACHE to another "
            "folder, or use --precision float32."
        ) from error


def _if_sound(folder: Path, stamp: list[Any]) -> Converted | None:
    """The copy in a folder, if it is whole and was made from the files that `stamp` describes."""
    try:
        manifest = copies.read_manifest(folder)
        if manifest["source"] != stamp or manifest["checksums"] != _checksums(folder):
            return None
        return _opened(folder, manifest["config"])
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _opened(folder: Path, config: dict[str, Any]) -> Converted:
    tokenizer = PlainTokenizer.from_json((folder / "tokenizer.json").read_text("utf-8"))
    return Converted(folder, tokenizer, config)


def _report_lost(spec: ModelSpec, folder: Path) -> NoReturn:
    shutil.rmtree(folder, ignore_errors=True)
    raise ModelError(
        f"The converted copy of {spec.name} is damaged, and its original was deleted. Run "
        f"'citewell models download {spec.name}'."
    )


def _convert(order: converter.Order, stamp: list[Any], progress: Progress) -> Converted:
    """Make the copy in a child process, unless torch is already imported, as it is in training."""
    folder, write = order.folder, converter.write if "torch" in sys.modules else converter.in_child
    progress.report(order.stage)
    copies.delete_useless()
    try:
        config = write(order, progress)
        made = {"source": stamp, "from": str(order.source.resolve()), "config": config}
        copies.write_manifest(folder, {**made, "checksums": _checksums(folder)})
    except BaseException:
        if not copies.read_manifest(folder):  # An earlier copy that is still whole stays.
            shutil.rmtree(folder, ignore_errors=True)
        raise
    return _opened(folder, config)


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.is_file())


def _checksums(folder: Path) -> dict[str, int]:
    """Damaged weights would load, and give wrong answers with no sign of it."""
    checksums: dict[str, int] = {}
    for path in _files(folder):
        if path.name != copies.MANIFEST:
            with path.open("rb") as file:
                while block := file.read(1 << 20):
                    checksums[path.name] = zlib.crc32(block, checksums.get(path.name, 0))
    return checksums
