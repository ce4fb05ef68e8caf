"""Converting a checkpoint once, and finding the result again. It is a cache, unless the person has
deleted the checkpoint to save space."""

import hashlib
import json
import os
import shutil
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NoReturn

from huggingface_hub import constants

from citewell.core.errors import ModelError
from citewell.core.models.catalog import ModelSpec
from citewell.core.models.locks import locked
from citewell.core.models.runtimes.families import CHAT_GRAPH
from citewell.core.models.tokenizer import PlainTokenizer
from citewell.core.progress import Progress
from citewell.core.system.native import preload_torch
from citewell.core.system.paths import replacing

Use = Literal["encoder", "reranker", "generator", "chat"]

# Raise a use's number whenever its graphs' inputs or results change.
_RECIPES: dict[Use, int] = {"encoder": 1, "reranker": 1, "generator": 1, "chat": 2}
_MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Converted:
    folder: Path
    tokenizer: PlainTokenizer
    config: dict[str, Any]


def root() -> Path:
    return Path(constants.HF_ASSETS_CACHE, "citewell")


def place(spec: ModelSpec, source: Path, use: Use) -> Path:
    """A chat model's goes by its name, so that it can be found without the checkpoint."""
    name = os.fsencode(spec.source) + b" chat" if use == "chat" else bytes(source.resolve())
    return root() / hashlib.sha256(name + b" reranker" * (use == "reranker")).hexdigest()[:16]


def manifest(folder: Path) -> dict[str, Any]:
    """What a finished conversion says of itself. It is empty if none there can still be run."""
    try:
        said = dict(json.loads((folder / _MANIFEST).read_bytes()))
        is_outdated = _is_chat(folder) and said["source"][0] != _RECIPES["chat"]
    except (OSError, ValueError, TypeError, LookupError):
        return {}
    return {} if is_outdated else said


def alone(spec: ModelSpec) -> Path | None:
    """Where a chat model's copy is, if that has been set apart from its checkpoint."""
    folder = place(spec, Path(), "chat")
    return folder if manifest(folder).get("source") == [_RECIPES["chat"]] else None


def set_apart(folder: Path) -> None:
    """Mark a copy as one that stands without its checkpoint. It keeps its recipe's number."""
    said = manifest(folder)
    apart = {**said, "source": said["source"][:1], "from": str(folder)}
    with replacing(folder / _MANIFEST) as scratch:
        scratch.write_text(json.dumps(apart), "utf-8")


def converted(spec: ModelSpec, source: Path, use: Use, progress: Progress) -> Converted:
    """Converts first if the cache is missing, outdated or damaged."""
    folder, recipe = place(spec, source, use), _RECIPES[use]
    if source == folder:
        return _read(folder, [recipe]) or _lost(spec, folder)
    stamp = [recipe, *([p.name, p.stat().st_size, p.stat().st_mtime_ns] for p in _files(source))]
    if found := _read(folder, stamp):
        return found
    waiting = f"Waiting for {spec.name} to be prepared"
    try:
        root().mkdir(parents=True, exist_ok=True)
        with locked(folder.with_suffix(".lock"), waiting, progress):
            return _read(folder, stamp) or _convert(spec, source, use, folder, stamp, progress)
    except OSError as error:
        raise ModelError(
            f"The model's converted copy can't be saved in {root()} ({error.strerror or error}). "
            "Free some space, or set HF_ASSETS_CACHE to another folder, or use --precision float32."
        ) from error


def _read(folder: Path, stamp: list[Any]) -> Converted | None:
    try:
        said = manifest(folder)
        if said["source"] != stamp or said["checksums"] != _checksums(folder):
            return None
        tokenizer = PlainTokenizer.from_json((folder / "tokenizer.json").read_text("utf-8"))
        return Converted(folder, tokenizer, said["config"])
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _lost(spec: ModelSpec, folder: Path) -> NoReturn:
    shutil.rmtree(folder, ignore_errors=True)
    raise ModelError(
        f"The converted copy of {spec.name} is damaged, and its original was deleted. Run "
        f"'citewell models download {spec.name}'."
    )


def _convert(
    spec: ModelSpec, source: Path, use: Use, folder: Path, stamp: list[Any], progress: Progress
) -> Converted:
    stage = f"Preparing {spec.name}, once only"
    progress.report(stage)
    _drop_useless()
    preload_torch()
    from citewell.core.models.runtimes.int8 import checkpoints

    opened = checkpoints.chat(spec, source) if use == "chat" else checkpoints.whole(source, use)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(exist_ok=True)
    try:
        with (folder / "weights").open("wb") as weights:
            opened.write(folder, weights, stage, progress)
        (folder / "tokenizer.json").write_text(opened.tokenizer.to_json(), "utf-8")
        said = {"source": stamp, "checksums": _checksums(folder), "config": opened.config}
        text = json.dumps({**said, "from": str(source.resolve())})
        with replacing(folder / _MANIFEST) as scratch:  # Last: it marks the end.
            scratch.write_text(text, "utf-8")
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return Converted(folder, opened.tokenizer, opened.config)


def _drop_useless() -> None:
    """Delete the copies that are outdated, or whose checkpoint has gone. Each is large."""
    for path in root().glob(f"*/{_MANIFEST}"):
        with suppress(OSError, KeyError, TypeError):
            said = manifest(path.parent)
            if not Path(said["from"]).exists() if said else _is_chat(path.parent):
                shutil.rmtree(path.parent)


def _is_chat(folder: Path) -> bool:
    return (folder / CHAT_GRAPH).exists()


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.is_file())


def _checksums(folder: Path) -> dict[str, int]:
    """Damaged weights would load, and give wrong answers with no sign of it."""
    checksums: dict[str, int] = {}
    for path in _files(folder):
        if path.name != _MANIFEST:
            with path.open("rb") as file:
                while block := file.read(1 << 20):
                    checksums[path.name] = zlib.crc32(block, checksums.get(path.name, 0))
    return checksums
