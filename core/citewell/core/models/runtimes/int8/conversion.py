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
from citewell.core.models.tokenizer import PlainTokenizer
from citewell.core.progress import Progress
from citewell.core.system.native import preload_torch
from citewell.core.system.paths import replacing

Use = Literal["encoder", "reranker", "generator", "chat"]

BLOCK = 64  # Weights that share a scale, in a chat model.
_RECIPE = 1  # Raise it whenever the graphs' inputs or results change.
_MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Converted:
    folder: Path
    tokenizer: PlainTokenizer
    config: dict[str, Any]


def is_t5(config: dict[str, Any]) -> bool:
    """Of a kind that can be converted."""
    activation = config.get("feed_forward_proj", "relu")
    return config.get("model_type") == "t5" and activation in ("relu", "gated-gelu")


def is_bert(config: dict[str, Any]) -> bool:
    """Of a kind that can be converted."""
    return (
        config.get("model_type") == "bert"
        and config.get("hidden_act", "gelu") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
        and config.get("pools_by_mean", True)
    )


def is_llama(config: dict[str, Any]) -> bool:
    """Of a kind that can be converted."""
    widths = [config.get(name, 1) for name in ("hidden_size", "intermediate_size")]
    rope = config.get("rope_scaling") or config.get("rope_parameters") or {}
    return (
        config.get("model_type") in ("llama", "smollm3")
        and config.get("hidden_act", "silu") == "silu"
        and rope.get("rope_type", rope.get("type", "default")) == "default"
        and not any(map(config.get, ("attention_bias", "mlp_bias", "use_sliding_window")))
        and not any(width % BLOCK for width in widths)
        and config.get("head_dim") in (None, widths[0] / config.get("num_attention_heads", 1))
    )


def root() -> Path:
    return Path(constants.HF_ASSETS_CACHE, "citewell")


def place(spec: ModelSpec, source: Path, use: Use) -> Path:
    """A chat model's goes by its name, so that it can be found without the checkpoint."""
    name = os.fsencode(spec.source) + b" chat" if use == "chat" else bytes(source.resolve())
    return root() / hashlib.sha256(name + b" reranker" * (use == "reranker")).hexdigest()[:16]


def manifest(folder: Path) -> dict[str, Any]:
    """Empty unless a conversion has finished there."""
    try:
        return dict(json.loads((folder / _MANIFEST).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def alone(spec: ModelSpec) -> Path | None:
    """Where a chat model's copy is, if that has been set apart from its checkpoint."""
    folder = place(spec, Path(), "chat")
    return folder if manifest(folder).get("source") == [_RECIPE] else None


def set_apart(folder: Path) -> None:
    apart = {**manifest(folder), "source": [_RECIPE], "from": str(folder)}
    with replacing(folder / _MANIFEST) as scratch:
        scratch.write_text(json.dumps(apart), "utf-8")


def converted(spec: ModelSpec, source: Path, use: Use, progress: Progress) -> Converted:
    """Converts first if the cache is missing, outdated or damaged."""
    folder = place(spec, source, use)
    if source == folder:
        return _read(folder, [_RECIPE]) or _lost(spec, folder)
    stamp = [_RECIPE, *([p.name, p.stat().st_size, p.stat().st_mtime_ns] for p in _files(source))]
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
    _drop_orphans()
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
        (folder / _MANIFEST).write_text(text, "utf-8")  # Last: it marks the end.
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return Converted(folder, opened.tokenizer, opened.config)


def _drop_orphans() -> None:
    """Trained models come and go, and each leaves hundreds of megabytes here."""
    for path in root().glob(f"*/{_MANIFEST}"):
        with suppress(OSError, KeyError, TypeError):
            if not Path(manifest(path.parent)["from"]).exists():
                shutil.rmtree(path.parent)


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
