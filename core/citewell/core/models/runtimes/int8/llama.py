"""Running a converted chat model as a generator. llama_graph.py says what the graph takes."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from citewell.core.models.catalog import GeneratorSpec
from citewell.core.models.generator import Roles, TextGenerator
from citewell.core.models.protocols import Floats, Tokens, Windows
from citewell.core.models.runtimes.families import CHAT_GRAPH
from citewell.core.models.runtimes.guesses import from_prompt
from citewell.core.models.runtimes.int8 import conversion, sessions
from citewell.core.models.runtimes.int8.sessions import Arrays
from citewell.core.models.runtimes.tree import Feed, Integers, Memory, PromptCache
from citewell.core.progress import Progress
from citewell.core.system.native import cores

_STRIDE = 120  # Tokens that are read between two chances to cancel.
_SPARE_SLOTS = 128  # For answers. A cache that fills them is moved to one with twice as many.
_REMEMBERED_BYTES = 400_000_000  # About three sources, for the next question to start from.


def load(spec: GeneratorSpec, folder: Path, progress: Progress) -> TextGenerator:
    converted = conversion.converted(spec, folder, "chat", progress)
    return TextGenerator(
        spec=spec,
        tokenizer=converted.tokenizer,
        start_reading=PromptCache(LlamaNetwork(converted), from_prompt, _REMEMBERED_BYTES),
        end_token=converted.config["end_token"],
        positions=converted.config["longest_prompt"],
        style="chat",
        is_lazy=True,
        roles=Roles(*converted.config["roles"]),
    )


class LlamaNetwork:
    def __init__(self, converted: conversion.Converted) -> None:
        self.config = converted.config
        self.session = sessions.open_session(converted.folder / CHAT_GRAPH, cores())

    def encode(self, windows: Windows, known: Sequence[Memory], progress: Progress) -> Memory:
        """A long passage's windows each start at position 0, and the answer attends to them all."""
        parts = [self._read(tuple(window[:-1]), known, progress) for window in windows]
        position = max(map(len, windows)) - 1
        return Memory(sessions.joined(parts), windows[0][-1], position, tuple(windows[0][:-1]))

    def cache(self, memories: Sequence[Memory]) -> "LlamaCache":
        return LlamaCache(self, memories)

    def _read(self, tokens: Tokens, known: Sequence[Memory], progress: Progress) -> Arrays:
        """The keys and values of a prompt. Only what follows its longest known start is read."""
        slots = Slots(self, len(tokens))
        if likest := max(known, key=lambda memory: memory.shares(tokens), default=None):
            slots.append(likest.tensors, likest.shares(tokens))
        while (start := slots.filled) < len(tokens):
            progress.check()
            new = np.array(tokens[start : start + _STRIDE])
            sees = np.ones((len(new), start + len(new)), bool)  # The graph hides later tokens.
            slots.run(new, start + np.arange(len(new)), sees, wanted=0)
        return slots.tensors


class Slots:
    """Room for some tokens' keys and values, which the graph reads and fills in place."""

    def __init__(self, network: LlamaNetwork, size: int) -> None:
        config, self._session = network.config, network.session
        layers, heads = config["num_hidden_layers"], config["num_key_value_heads"]
        block = np.zeros((2 * layers, 1, heads, size, config["head_dim"]), np.float32)
        self.tensors, self.size, self.filled = list(block), size, 0
        self._binding = self._session.io_binding()
        outputs = [output.name for output in self._session.get_outputs()]
        self._result, present = outputs[0], outputs[-len(block) :]
        self._binding.bind_output(self._result)
        for number, (name, tensor) in enumerate(zip(present, self.tensors, strict=True)):
            shared = sessions.onnxruntime.OrtValue.ortvalue_from_numpy(tensor)
            self._binding.bind_ortvalue_input(f"past{number}", shared)
            self._binding.bind_ortvalue_output(name, shared)
        angles = np.arange(size)[:, None] * np.array(config["rotary_rates"])
        self._waves = {
            name: (wave(angles) * config["rotary_scale"]).astype(np.float32)
            for name, wave in (("cos", np.cos), ("sin", np.sin))
        }

    def append(self, tensors: Arrays, count: int) -> None:
        """Copy in the first `count` tokens of these keys and values."""
        for own, given in zip(self.tensors, tensors, strict=True):
            own[:, :, self.filled : self.filled + count] = given[:, :, :count]
        self.filled += count

    def run(
        self, tokens: Integers, positions: Integers, sees: NDArray[np.bool_], wanted: int
    ) -> Floats:
        """Feed tokens into the next slots, and predict from the last `wanted` of them."""
        length = self.filled + len(tokens)
        inputs = {
            "tokens": tokens[None].astype(np.int64),
            "positions": positions[None].astype(np.int64),
            "mask": np.where(sees, np.float32(0), np.float32(-1e9))[None, None],
            "length": np.array(length, np.int32),
            "last": np.array([length - 1], np.int32),
            "wanted": np.arange(len(tokens) - wanted, len(tokens), dtype=np.int64),
            **self._waves,
        }
        for name, array in inputs.items():
            self._binding.bind_cpu_input(name, array)
        self._binding.bind_output(self._result)  # Anew, since its shape changes.
        self._session.run_with_iobinding(self._binding)
        self.filled = length
        return np.array(self._binding.get_outputs()[0].numpy()[0])


class LlamaCache:
    """The prompts' keys and values come first, and the nodes' after them.

    The prompts' are copied once, at the start. Every continuation then reads that one copy.
    """

    def __init__(self, network: LlamaNetwork, memories: Sequence[Memory]) -> None:
        lengths = [memory.tensors[0].shape[2] for memory in memories]
        self._network, self._prompts = network, sum(lengths)
        self._slots = Slots(network, self._prompts + _SPARE_SLOTS)
        for memory, length in zip(memories, lengths, strict=True):
            self._slots.append(memory.tensors, length)

    def feed(self, feed: Feed) -> Floats:
        nodes = feed.sees_node.shape[1]
        if self._prompts + nodes > self._slots.size:
            full, self._slots = self._slots, Slots(self._network, self._prompts + 2 * nodes)
            self._slots.append(full.tensors, full.filled)
        sees = np.concatenate([feed.sees_prompt, feed.sees_node], axis=1)
        return self._slots.run(feed.tokens, feed.positions, sees, len(feed.tokens))

    def keep(self, nodes: Integers) -> None:
        start, self._slots.filled = self._prompts, self._prompts + len(nodes)
        for tensor in self._slots.tensors:
            tensor[:, :, start : start + len(nodes)] = tensor[:, :, start + nodes]
