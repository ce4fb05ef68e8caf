"""How an encoder turns a text into a vector, as sentence-transformers' files beside it say."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from citewell.core.errors import ModelError
from citewell.core.models.catalog import EncoderSpec

MODULES = "modules.json"
PROMPTS = "config_sentence_transformers.json"
MODULE_FOLDER = re.compile(r"[0-9]+_\w+")
_LENGTH = "sentence_bert_config.json"
_MAX_TOKENS = 512
# By their flags in older files.
_POOLINGS = {
    "mean_tokens": "mean",
    "cls_token": "cls",
    "max_tokens": "max",
    "lasttoken": "lasttoken",
}


@dataclass(frozen=True)
class Layout:
    query_prefix: str
    passage_prefix: str
    pooling: str = "mean"
    dense: tuple[Path, ...] = ()  # The folders of the layers that follow the pooling.
    max_tokens: int = _MAX_TOKENS

    @property
    def is_plain_mean(self) -> bool:
        return self.pooling == "mean" and not self.dense


def read(spec: EncoderSpec, folder: Path) -> Layout:
    """A preset, or a copy of one, is fed as it always has been: its vectors are stored."""
    if spec.about or not (folder / MODULES).is_file():
        return Layout(spec.query_prefix, spec.passage_prefix)
    try:
        return _described(folder)
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise ModelError(
            f"{spec.name} can't be used as an encoder ({error}). Choose one from "
            "'citewell models list', or copy the folder again if it is your own."
        ) from error


def files(folder: Path) -> list[Path]:
    """The files and folders that `read` uses."""
    return [
        path
        for path in folder.iterdir()
        if path.name in (MODULES, PROMPTS, _LENGTH) or MODULE_FOLDER.fullmatch(path.name)
    ]


def _described(folder: Path) -> Layout:
    pooling, dense = "mean", []
    for module in json.loads((folder / MODULES).read_bytes()):
        kind, place = module["type"].rpartition(".")[2], module["path"]
        if kind == "Pooling" and MODULE_FOLDER.fullmatch(place):
            pooling = _pooling(json.loads((folder / place / "config.json").read_bytes()))
        elif kind == "Dense" and MODULE_FOLDER.fullmatch(place):
            dense.append(folder / place)
        elif kind not in ("Transformer", "Normalize"):
            raise ValueError(f"Citewell can't run its {kind} module")
    settings = _optional(folder / PROMPTS)
    prompts = settings.get("prompts") or {}

    def prompt(*names: str) -> str:
        chosen = (*names, settings.get("default_prompt_name"))
        return str(next(filter(None, map(prompts.get, chosen)), ""))

    length = int(_optional(folder / _LENGTH).get("max_seq_length") or _MAX_TOKENS)
    prefixes = prompt("query"), prompt("document", "passage", "corpus")
    return Layout(*prefixes, pooling, tuple(dense), min(length, _MAX_TOKENS))


def _pooling(config: dict[str, Any]) -> str:
    flags = (key.removeprefix("pooling_mode_") for key, value in config.items() if value is True)
    named = config.get("pooling_mode") or [flag for flag in flags if flag != "include_prompt"]
    modes = [_POOLINGS.get(mode, mode) for mode in ([named] if isinstance(named, str) else named)]
    if len(modes) != 1 or modes[0] not in _POOLINGS.values():
        raise ValueError(f"Citewell can't pool by {' and '.join(modes) or 'nothing'}")
    if config.get("include_prompt") is False and modes[0] in ("mean", "max"):
        raise ValueError("Citewell can't leave its prompt out of the pooling")
    return str(modes[0])


def _optional(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes())) if path.is_file() else {}
