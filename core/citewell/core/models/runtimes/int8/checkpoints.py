"""Opening a checkpoint in order to convert it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import torch
import transformers

from citewell.core.errors import ModelError
from citewell.core.models.catalog import ModelSpec
from citewell.core.models.runtimes.chat import framing, longest_prompt, roles
from citewell.core.models.runtimes.float32 import pretrained
from citewell.core.models.runtimes.int8 import bert_graph, deberta_graph, llama_graph, t5_graphs
from citewell.core.models.runtimes.int8.llama_weights import Checkpoint
from citewell.core.models.tokenizer import PlainTokenizer
from citewell.core.progress import Progress


@dataclass(frozen=True)
class Opened:
    tokenizer: PlainTokenizer
    config: dict[str, Any]
    write: Callable[[Path, BinaryIO, str, Progress], None]


def in_memory(source: Path, use: str) -> Opened:
    """Open an encoder, reranker, checker or T5, with all of its weights loaded."""
    kind, role, graphs = {
        "encoder": (transformers.AutoModel, "an encoder", bert_graph),
        "reranker": (transformers.AutoModelForSequenceClassification, "a reranker", bert_graph),
        "checker": (transformers.AutoModelForSequenceClassification, "a checker", deberta_graph),
        "generator": (transformers.AutoModelForSeq2SeqLM, "a generator", t5_graphs),
    }[use]
    model, tokenizer = pretrained.load(kind, source, role)
    config = {**model.config.to_dict(), "positions": pretrained.positions(model, tokenizer)}
    return Opened(pretrained.plain(tokenizer), config, partial(graphs.write, model))


def chat(spec: ModelSpec, source: Path) -> Opened:
    """Open a chat model. Its weights stay on disk until each is converted."""
    options = {"local_files_only": True, "trust_remote_code": False}
    try:
        config = transformers.AutoConfig.from_pretrained(source, **options)
        tokenizer = transformers.AutoTokenizer.from_pretrained(source, **options)
        checkpoint = Checkpoint(source)
        with torch.device("meta"):  # With no weights: only its way of turning positions is wanted.
            shell = transformers.AutoModel.from_config(config)  # type: ignore[no-untyped-call]
        rotary = type(shell.rotary_emb)(config)
    except Exception as error:  # Loaders raise whatever their parsers do.
        raise ModelError(
            f"The model in {source} can't be converted ({error}). Copy its folder again, or use "
            "--precision float32."
        ) from error
    framed, end = framing(spec.name, tokenizer, config.model_type, config.eos_token_id)
    write = partial(llama_graph.write, checkpoint, config)
    settings = {
        **config.to_dict(),
        "end_token": end,
        "roles": roles(tokenizer, framed),
        "longest_prompt": longest_prompt(config),
        "head_dim": llama_graph.head_width(config),
        "rotary_rates": rotary.inv_freq.tolist(),
        "rotary_scale": rotary.attention_scaling,
    }
    return Opened(framed, settings, write)
