"""Which models are on offer, and how to feed each one."""

import tomllib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TypeVar

import psutil

from citewell import resources
from citewell.core.models import trained
from citewell.core.records.questions import Effort

_CAREFUL_BYTES = 7.5e9  # A computer sold as having 8 GB reports a little less.


@dataclass(frozen=True)
class ModelSpec:
    name: str
    source: str  # A hub name, or the absolute path of a folder.
    megabytes: int | None = None
    licence: str | None = None
    about: str = ""
    speed: str = ""
    tested: bool = False
    calibrated_as: str = ""  # Its name in confidence.json, or the folder that has its own.


@dataclass(frozen=True)
class EncoderSpec(ModelSpec):
    is_multilingual: bool = False
    query_prefix: str = ""
    passage_prefix: str = ""
    temperature: float = 0.05  # What it was trained at; this is sentence-transformers' default.


@dataclass(frozen=True)
class GeneratorSpec(ModelSpec):
    max_input_tokens: int = 1024
    style: str = ""  # Its prompts in prompts.toml, if its architecture doesn't tell.
    is_writer: bool = False  # It is offered as the writer of careful answers.
    manifest: trained.Manifest | None = None  # If training wrote it; `name` is then its folder.


Spec = TypeVar("Spec", bound=ModelSpec)


@cache
def encoders() -> tuple[EncoderSpec, ...]:
    return _presets("encoder", EncoderSpec)


@cache
def generators() -> tuple[GeneratorSpec, ...]:
    return _presets("generator", GeneratorSpec)


@cache
def reranker() -> ModelSpec:
    return _presets("reranker", ModelSpec)[0]


@cache
def checker() -> ModelSpec:
    """The model that checks written sentences against their passages."""
    return _presets("checker", ModelSpec)[0]


def writers() -> tuple[GeneratorSpec, ...]:
    """List the presets that can write careful answers. The default comes first."""
    return tuple(spec for spec in generators() if spec.is_writer)


def find_writer(name: str | None = None) -> GeneratorSpec:
    return find_generator(name) if name else writers()[0]


def find_encoder(name: str | None = None) -> EncoderSpec:
    """The encoder for a preset's name, a hub name or a folder; the default for None."""
    return _find(name, encoders())


def find_generator(name: str | None = None) -> GeneratorSpec:
    """The generator for a preset's name, a hub name or a folder; the default for None."""
    spec = _find(name, generators())
    folder = Path(spec.source)
    manifest = trained.read(folder) if folder.is_absolute() else None
    if manifest is None:
        return spec
    return GeneratorSpec(
        name=str(folder),
        source=str(folder / trained.GENERATOR) if manifest.has_generator else manifest.base,
        calibrated_as=str(folder),
        max_input_tokens=manifest.max_input_tokens,
        style=manifest.style,
        manifest=manifest,
    )


def find_any(name: str) -> ModelSpec:
    presets: tuple[ModelSpec, ...] = (*encoders(), reranker(), *generators(), checker())
    return _find(name, presets)


def preset(name: str, presets: tuple[Spec, ...]) -> Spec | None:
    """Find a preset by its name or its hub name. This looks at no folder."""
    wanted = name.casefold()
    return next((p for p in presets if wanted in (p.name.casefold(), p.source.casefold())), None)


def defaults(effort: Effort = "quick") -> list[ModelSpec]:
    quick = [find_encoder(), reranker(), find_generator(), checker()]
    return quick if effort == "quick" else [*quick, find_writer()]


def recommended_effort() -> Effort:
    """Recommend careful answers on any computer with the memory for them."""
    return "careful" if psutil.virtual_memory().total >= _CAREFUL_BYTES else "quick"


def _presets(table: str, kind: type[Spec]) -> tuple[Spec, ...]:
    tables = tomllib.loads((resources.FOLDER / "models.toml").read_text(encoding="utf-8"))
    return tuple(kind(**row) for row in tables[table])


def _find(name: str | None, presets: tuple[Spec, ...]) -> Spec:
    if not name:
        return presets[0]
    if found := preset(name, presets):
        return found
    folder = Path(name).expanduser()
    if not folder.is_dir():
        return type(presets[0])(name=name, source=name)
    folder = folder.resolve()
    # A copy of a preset needs that preset's prefixes, and only the folder's name tells.
    for each in presets:
        if each.source.partition("/")[2].casefold() in str(folder).casefold():
            return replace(each, name=str(folder), source=str(folder))
    return type(presets[0])(name=str(folder), source=str(folder))
