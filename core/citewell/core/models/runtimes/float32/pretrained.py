"""Loading a transformers checkpoint from a folder."""

import json
import logging
from pathlib import Path
from typing import Any

import transformers

from citewell.core.errors import ModelError
from citewell.core.models.tokenizer import PlainTokenizer

_WEIGHTS = {"dtype": "float32", "weights_only": True}


def load(auto_class: Any, folder: Path, role: str, device: str = "cpu") -> tuple[Any, Any]:
    """The model, in float32 for inference, and its tokenizer. Runs no code from the folder."""
    transformers.logging.set_verbosity(logging.ERROR)
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    options = {"local_files_only": True, "trust_remote_code": False}
    try:
        if settings(folder).get("model_type") == "rag":
            model, tokenizer = _rag_part(auto_class, folder, options)
        else:
            model = auto_class.from_pretrained(folder, return_dict=True, **_WEIGHTS, **options)
            tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **options)
    except Exception as error:  # Loaders raise whatever their parsers do.
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(
            f"The model in {folder} can't be loaded as {role} ({cause}). Choose one from "
            "'citewell models list', or copy the folder again if it is your own."
        ) from error
    return model.eval().requires_grad_(False).to(device), tokenizer


def settings(folder: Path) -> dict[str, Any]:
    return dict(json.loads((folder / "config.json").read_bytes()))


def _rag_part(auto_class: Any, folder: Path, options: dict[str, bool]) -> tuple[Any, Any]:
    """The paper's checkpoints hold a question encoder and a generator, in one file of weights."""
    part = "question_encoder" if auto_class is transformers.DPRQuestionEncoder else "generator"
    config = transformers.AutoConfig.for_model(**settings(folder)[part] | {"return_dict": True})
    model, loading = auto_class.from_pretrained(
        folder,
        config=config,
        key_mapping={rf"^(rag\.)?{part}\.": ""},
        output_loading_info=True,
        **_WEIGHTS,
        **options,
    )
    if missing := sorted(loading["missing_keys"]):
        raise ValueError(f"it has no weights for {missing[0]}")
    model.generation_config = transformers.GenerationConfig.from_model_config(config)
    vocabulary = folder / f"{part}_tokenizer"
    return model, transformers.AutoTokenizer.from_pretrained(vocabulary, config=config, **options)


def plain(tokenizer: Any) -> PlainTokenizer:
    """Frames a text as the tokenizer itself would."""
    framed, bare = tokenizer.encode("a"), tokenizer.encode("a", add_special_tokens=False)
    opening = framed.index(bare[0])
    return PlainTokenizer.from_transformers(
        tokenizer, framed[:opening], framed[opening + len(bare) :]
    )


def positions(model: Any, tokenizer: Any) -> int:
    """The most tokens that an encoder takes at once."""
    return int(
        min(tokenizer.model_max_length, getattr(model.config, "max_position_embeddings", 512))
    )
