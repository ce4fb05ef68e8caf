"""A decoder-only, instruction-tuned generator on transformers, prompted by its chat template."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers import AutoModelForCausalLM, DynamicCache

from citewell.core.errors import ModelError
from citewell.core.models.catalog import GeneratorSpec
from citewell.core.models.generator import TextGenerator
from citewell.core.models.protocols import Floats, Windows
from citewell.core.models.runtimes import chat
from citewell.core.models.runtimes.devices import best_device
from citewell.core.models.runtimes.float32 import pretrained
from citewell.core.models.runtimes.guesses import from_prompt
from citewell.core.models.runtimes.tree import Feed, Integers, Memory, PromptCache
from citewell.core.progress import Progress


def load(spec: GeneratorSpec, folder: Path, progress: Progress) -> TextGenerator:
    model, tokenizer = pretrained.load(AutoModelForCausalLM, folder, "a generator", best_device())
    config = model.config.get_text_config()  # Gemma 3 keeps these settings a level down.
    kinds = set(getattr(config, "layer_types", None) or ())
    if kinds - {"full_attention", "sliding_attention"}:
        raise ModelError(
            f"Citewell can't decode with a {config.model_type} model, which has layers without "
            "attention. Choose one from 'citewell models list'."
        )
    stops = model.generation_config.eos_token_id
    framed, end = chat.framing(spec.name, tokenizer, config.model_type, stops)
    return TextGenerator(
        spec=spec,
        tokenizer=framed,
        start_reading=PromptCache(CausalNetwork(model), from_prompt),
        end_token=end,
        positions=chat.longest_prompt(config),
        style="chat",
        is_lazy=True,
        roles=chat.roles(tokenizer, framed),
    )


class CausalNetwork:
    """A long passage's windows each start at position 0, and the answer attends to them all."""

    def __init__(self, model: Any) -> None:
        self._model = model

    @torch.inference_mode()
    def encode(self, windows: Windows, known: Sequence[Memory], progress: Progress) -> Memory:
        parts = []
        for window in windows:
            progress.check()
            cache, tokens = DynamicCache(), torch.tensor([window[:-1]], device=self._model.device)
            self._model.base_model(input_ids=tokens, cache=cache, use_cache=True)
            parts.append(_tensors(cache))
        return Memory(_joined(parts), windows[0][-1], max(map(len, windows)) - 1)

    def cache(self, memories: Sequence[Memory]) -> "CausalCache":
        return CausalCache(self._model, _joined([memory.tensors for memory in memories]))


class CausalCache:
    """The prompts' keys and values come first, and the nodes' after them."""

    def __init__(self, model: Any, tensors: list[Tensor]) -> None:
        self._model, self._tensors, self._prompts = model, tensors, tensors[0].shape[2]

    @torch.inference_mode()
    def feed(self, feed: Feed) -> Floats:
        cache, device = DynamicCache(), self._model.device
        for layer in range(len(self._tensors) // 2):
            cache.update(self._tensors[2 * layer], self._tensors[2 * layer + 1], layer)
        sees = np.concatenate([feed.sees_prompt, feed.sees_node], axis=1)
        output = self._model(
            input_ids=torch.tensor(feed.tokens[None], device=device),
            position_ids=torch.tensor(feed.positions[None], device=device),
            attention_mask=torch.tensor(np.where(sees, 0, -1e9)[None, None]).float().to(device),
            cache=cache,
            use_cache=True,
        )
        self._tensors = _tensors(cache)
        return np.asarray(output.logits[0].log_softmax(-1).cpu())

    def keep(self, nodes: Integers) -> None:
        kept = torch.tensor(np.concatenate([np.arange(self._prompts), self._prompts + nodes]))
        self._tensors = [tensor[:, :, kept] for tensor in self._tensors]


def _tensors(cache: Any) -> list[Tensor]:
    return [tensor for layer in cache.layers for tensor in (layer.keys, layer.values)]


def _joined(parts: Sequence[Sequence[Tensor]]) -> list[Tensor]:
    return [torch.cat(same, dim=2) for same in zip(*parts, strict=True)]
