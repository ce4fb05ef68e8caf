"""Running a converted chat model as a generator. llama_graph.py says what the graph takes."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from citewell.core.models.catalog import GeneratorSpec
from citewell.core.models.generator import ANSWER_ROOM, TextGenerator
from citewell.core.models.protocols import Floats, Windows
from citewell.core.models.runtimes.int8 import conversion, sessions
from citewell.core.models.runtimes.int8.sessions import Arrays, joined, named
from citewell.core.models.runtimes.tree import Feed, Integers, Memory, PromptCache
from citewell.core.progress import Progress
from citewell.core.system.native import cores

_STRIDE = 96  # Tokens that are read between two chances to cancel.
_STARTS, _START_TOKENS = 6, 320
_SAME_START = 24  # Tokens past the template's own that mark the same instructions.


def load(spec: GeneratorSpec, folder: Path, progress: Progress) -> TextGenerator:
    converted = conversion.converted(spec, folder, "chat", progress)
    return TextGenerator(
        spec=spec,
        tokenizer=converted.tokenizer,
        start_reading=PromptCache(LlamaNetwork(converted), room=0),
        end_token=converted.config["end_token"],
        positions=converted.config["max_position_embeddings"] - ANSWER_ROOM,
        style="chat",
        is_lazy=True,
    )


class LlamaNetwork:
    """It keeps the starts of its latest prompts, so that instructions are read only once."""

    def __init__(self, converted: conversion.Converted) -> None:
        config = converted.config
        self._session = sessions.open_session(converted.folder / "chat.onnx", cores())
        width = config["hidden_size"] // config["num_attention_heads"]
        rates = config["rope_parameters"]["rope_theta"] ** -(np.arange(0, width, 2) / width)
        self._rates = np.tile(rates, 2)
        nothing = np.zeros((1, config["num_key_value_heads"], 0, width), np.float32)
        self._nothing = [nothing] * 2 * config["num_hidden_layers"]
        self._starts: list[tuple[list[int], Arrays]] = []
        self._template = len(converted.tokenizer.opening)

    def encode(self, windows: Windows, progress: Progress) -> Memory:
        parts = [self._read(window[:-1], progress) for window in windows]
        return Memory(joined(parts), windows[0][-1], max(map(len, windows)) - 1)

    def cache(self, memories: Sequence[Memory]) -> "LlamaCache":
        return LlamaCache(self, joined([memory.tensors for memory in memories]))

    def run(
        self,
        tokens: Integers,
        positions: Integers,
        sees: NDArray[np.bool_],
        past: Arrays,
        wanted: Integers,
    ) -> tuple[Floats, Arrays]:
        angles = positions[:, None] * self._rates
        floats = {"cos": np.cos(angles), "sin": np.sin(angles), "mask": np.where(sees, 0, -1e9)}
        inputs = {name: array.astype(np.float32) for name, array in floats.items()}
        inputs |= {"tokens": tokens, "wanted": wanted, **named("past", past)}
        log_probs, *present = self._session.run(None, inputs)
        return log_probs, present

    def _read(self, tokens: list[int], progress: Progress) -> Arrays:
        shared = [len(os.path.commonprefix([tokens, start])) for start, _ in self._starts]  # noqa: RUF071
        known = max(shared, default=0)
        tensors = self._starts[shared.index(known)][1] if known else self._nothing
        past: Arrays = [np.ascontiguousarray(each[:, :, :known]) for each in tensors]
        for start in range(known, len(tokens), _STRIDE):
            progress.check()
            new = np.array(tokens[start : start + _STRIDE])
            positions = start + np.arange(len(new))
            sees = np.arange(start + len(new)) <= positions[:, None]
            past = self.run(new, positions, sees, past, positions[:0])[1]
        limit = self._template + _SAME_START
        others = [each for each, same in zip(self._starts, shared, strict=True) if same < limit]
        kept = known if known >= limit else _START_TOKENS  # A second use shows where they end.
        own = tokens[:kept], [each[:, :, :kept].copy() for each in past]
        self._starts = [*others[1 - _STARTS :], own]
        return past


class LlamaCache:
    """The prompts' keys and values come first, and the nodes' after them."""

    def __init__(self, network: LlamaNetwork, tensors: Arrays) -> None:
        self._network, self._tensors, self._prompts = network, tensors, tensors[0].shape[2]

    def feed(self, feed: Feed) -> Floats:
        sees = np.concatenate([feed.sees_prompt, feed.sees_node], axis=1)
        given = feed.tokens, feed.positions, sees, self._tensors, np.arange(len(feed.tokens))
        log_probs, self._tensors = self._network.run(*given)
        return log_probs

    def keep(self, nodes: Integers) -> None:
        kept = np.concatenate([np.arange(self._prompts), self._prompts + nodes])
        self._tensors = [each.take(kept, axis=2) for each in self._tensors]
