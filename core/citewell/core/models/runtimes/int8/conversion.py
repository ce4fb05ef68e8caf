"""Converting a checkpoint once, and finding the result again. It is only ever a cache."""

import hashlib
import json
import shutil
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from huggingface_hub import constants

from citewell.core.errors import ModelError
from citewell.core.models.catalog import ModelSpec
from citewell.core.models.locks import locked
from citewell.core.models.tokenizer import PlainTokenizer
from citewell.core.progress import Progress
from citewell.core.system.native import preload_torch

Use = Literal["encoder", "reranker", "generator"]

_RECIPE = 1  # Raise it whenever the graphs change.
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
    )


def root() -> Path:
    return Path(constants.HF_ASSETS_CACHE, "citewell")


def converted(spec: ModelSpec, source: Path, use: Use, progress: Progress) -> Converted:
    """Converts first if the cache is missing, outdated or damaged."""
    name = bytes(source.resolve()) + b" reranker" * (use == "reranker")  # It could encode too.
    folder = root() / hashlib.sha256(name).hexdigest()[:16]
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
            f"The model's 8-bit copy can't be saved in {root()} ({error.strerror or error}). Free "
            "some space, or set HF_ASSETS_CACHE to another folder, or use --precision float32."
        ) from error


def _read(folder: Path, stamp: list[Any]) -> Converted | None:
    try:
        manifest = json.loads((folder / _MANIFEST).read_bytes())
        if (manifest["source"], manifest["checksums"]) != (stamp, _checksums(folder)):
            return None
        tokenizer = PlainTokenizer.from_json((folder / "tokenizer.json").read_text("utf-8"))
        return Converted(folder, tokenizer, manifest["config"])
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _convert(
    spec: ModelSpec, source: Path, use: Use, folder: Path, stamp: list[Any], progress: Progress
) -> Converted:
    stage = f"Preparing {spec.name}, once only"
    progress.report(stage)
    _drop_orphans()
    preload_torch()
    import transformers

    from citewell.core.models.runtimes.float32 import pretrained
    from citewell.core.models.runtimes.int8 import bert_graph, t5_graphs

    kind, role, graphs = {
        "encoder": (transformers.AutoModel, "an encoder", bert_graph),
        "reranker": (transformers.AutoModelForSequenceClassification, "a reranker", bert_graph),
        "generator": (transformers.AutoModelForSeq2SeqLM, "a generator", t5_graphs),
    }[use]
    model, tokenizer = pretrained.load(kind, source, role)
    plain = pretrained.plain(tokenizer)
    config = {**model.config.to_dict(), "positions": pretrained.positions(model, tokenizer)}
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(exist_ok=True)
    try:
        with (folder / "weights").open("wb") as weights:
            graphs.write(model, folder, weights, stage, progress)
        (folder / "tokenizer.json").write_text(plain.to_json(), "utf-8")
        manifest: dict[str, Any] = {
            "source": stamp,
            "checksums": _checksums(folder),
            "config": config,
        }
        manifest["from"] = str(source.resolve())
        (folder / _MANIFEST).write_text(json.dumps(manifest), "utf-8")  # Last: it marks the end.
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return Converted(folder, plain, config)


def _drop_orphans() -> None:
    """Trained models come and go, and each leaves hundreds of megabytes here."""
    for path in root().glob(f"*/{_MANIFEST}"):
        with suppress(OSError, ValueError, KeyError, TypeError):
            if not Path(json.loads(path.read_bytes())["from"]).exists():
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
