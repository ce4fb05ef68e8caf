"""Which runtime runs a model: the first in the table that can, at the precision asked if any can.

Each is imported only once it is chosen, since torch and transformers take seconds.
"""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

import psutil

from citewell.core.errors import ModelError
from citewell.core.models import download
from citewell.core.models.catalog import ModelSpec
from citewell.core.models.runtimes.copies import read_manifest, standalone_copy
from citewell.core.models.runtimes.devices import best_device
from citewell.core.models.runtimes.families import (
    Config,
    is_bert,
    is_llama,
    is_t5,
    refuse_quantised,
)
from citewell.core.progress import Notice, Progress
from citewell.core.records.questions import Precision
from citewell.core.system.native import preload_torch

Role = Literal["encoder", "queries", "reranker", "generator", "writer", "checker"]

_LARGE_MEGABYTES = 2000  # Twice what the default reader takes in float32.


@dataclass(frozen=True)
class Runtime:
    loader: str  # Under this package. It takes a spec, its folder and a Progress.
    roles: tuple[Role, ...]
    runs: Callable[[Config], bool]
    bytes: float = 4  # Of memory for each weight, roughly.

    @property
    def is_int8(self) -> bool:
        return self.loader.startswith("int8.")


@dataclass(frozen=True)
class LoadPlan:
    megabytes: float  # Of memory, roughly.
    load: Callable[[], Any]


def _is(*kinds: str) -> Callable[[Config], bool]:
    return lambda config: config.get("model_type") in kinds


def _is_seq2seq(config: Config) -> bool:
    return bool(config.get("is_encoder_decoder")) or _is("rag")(config)


RUNTIMES = (
    Runtime("int8.bert:load", ("encoder", "queries"), is_bert, 1.5),
    Runtime("float32.dpr:DprEncoder", ("encoder",), _is("dpr")),
    Runtime("float32.dpr:DprQuestions", ("queries",), _is("dpr", "rag")),
    Runtime("float32.pooling:load", ("encoder", "queries"), lambda c: not _is_seq2seq(c)),
    Runtime("int8.bert:CrossEncoder", ("reranker",), is_bert, 1.5),
    Runtime("int8.deberta:Deberta", ("checker",), _is("deberta-v2"), 0.8),
    Runtime("int8.t5:load", ("generator",), lambda c: is_t5(c) and _is_seq2seq(c), 1.2),
    Runtime("int8.llama:load", ("generator",), is_llama, 1.0),
    Runtime("float32.seq2seq:load", ("generator",), _is_seq2seq),
    Runtime("float32.causal:load", ("generator",), lambda config: True),
)


def plan(role: Role, spec: ModelSpec, precision: Precision, progress: Progress) -> LoadPlan:
    """Choose a model's runtime and estimate its memory. This may download, but loads nothing."""
    wants_int8 = precision == "int8" or (precision == "auto" and best_device() == "cpu")
    copy = standalone_copy(spec) if wants_int8 else None
    folder, config = (
        (copy, read_manifest(copy)["config"]) if copy else download.configured(spec, progress)
    )
    if not copy:
        refuse_quantised(spec.name, folder, config)
        config["has_safetensors"] = any(folder.glob("model*.safetensors"))
    able = (each for each in RUNTIMES if role in each.roles and each.runs(config))
    runtime = min(able, key=lambda each: each.is_int8 != wants_int8, default=None)
    if runtime is None:
        raise ModelError(f"{spec.name} is a generator, not an encoder. See 'citewell models list'.")
    # The knowledge base chose the encoder, so one without 8-bit graphs is no mistake.
    if precision == "int8" and role == "generator" and not runtime.is_int8:
        raise ModelError(
            f"{spec.name} can't run in int8, which is for T5, Llama, Granite, SmolLM, Qwen and "
            "Mistral. Use --precision auto."
        )
    size = (copy / "weights").stat().st_size if copy else _weights(folder, config) * runtime.bytes
    megabytes = size / 1e6
    if not runtime.is_int8 and megabytes > _LARGE_MEGABYTES:
        _announce_memory(spec, megabytes, progress)
    return LoadPlan(megabytes, partial(_load, runtime, spec, folder, progress))


def _announce_memory(spec: ModelSpec, megabytes: float, progress: Progress) -> None:
    """Say what float32 will take, and refuse a model that the computer could never hold."""
    need = f"{spec.name} runs in float32, which takes about {megabytes / 1e3:.1f} GB of memory"
    if megabytes * 1e6 > (total := psutil.virtual_memory().total):
        raise ModelError(
            f"{need}, and this computer has {total / 1e9:.1f} GB. Choose a model from 'citewell "
            "models list', with --precision auto."
        )
    progress.report(Notice(f"{need}."))


def _weights(folder: Path, config: Config) -> float:
    files = [*folder.glob("model*.safetensors")] or folder.glob("*.bin")
    is_half = "16" in str(config.get("dtype") or config.get("torch_dtype"))
    return sum(file.stat().st_size for file in files) / (2 if is_half else 4)


def _load(runtime: Runtime, spec: ModelSpec, folder: Path, progress: Progress) -> Any:
    progress.report(f"Loading {spec.name}")
    if not runtime.is_int8:
        preload_torch()
    return pkgutil.resolve_name(f"{__package__}.{runtime.loader}")(spec, folder, progress)
