"""Running a converted T5 as a generator. t5_graphs.py says what the graphs take and give."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from citewell.core.models.catalog import GeneratorSpec
from citewell.core.models.generator import TextGenerator
from citewell.core.models.protocols import Floats, Windows
from citewell.core.models.runtimes.guesses import from_passage
from citewell.core.models.runtimes.int8 import conversion, sessions
from citewell.core.models.runtimes.int8.sessions import Arrays, joined, named
from citewell.core.models.runtimes.tree import Feed, Integers, Memory, PromptCache
from citewell.core.progress import Progress
from citewell.core.system.native import cores


def load(spec: GeneratorSpec, folder: Path, progress: Progress) -> TextGenerator:
    converted = conversion.converted(spec, folder, "generator", progress)
    return TextGenerator(
        spec=spec,
        tokenizer=converted.tokenizer,
        start_reading=PromptCache(T5Network(converted), from_passage),
        end_token=converted.config["eos_token_id"],
        positions=None,
        style=spec.style or "flan",
        is_lazy=True,
    )


class T5Network:
    def __init__(self, converted: conversion.Converted) -> None:
        self._reader, self.decoder = (
            sessions.open_session(converted.folder / name, cores())
            for name in ("reader.onnx", "decoder.onnx")
        )
        self._reach: int = converted.config["relative_attention_max_distance"]
        self._start: int = converted.config.get("decoder_start_token_id") or 0

    def encode(self, windows: Windows, known: Sequence[Memory], progress: Progress) -> Memory:
        parts = []
        for window in windows:
            progress.check()
            places = np.arange(len(window))
            inputs = {"tokens": np.array([window]), "distances": self.distances(places, places)}
            parts.append(self._reader.run(None, inputs))
        return Memory(joined(parts), self._start)

    def cache(self, memories: Sequence[Memory]) -> "T5Cache":
        return T5Cache(self, joined([memory.tensors for memory in memories]))

    def distances(
        self, queries: Integers, keys: Integers, sees: NDArray[np.bool_] | bool = True
    ) -> Integers:
        reach = self._reach
        return np.where(sees, (keys - queries[:, None]).clip(-reach, reach) + reach, 2 * reach + 1)


class T5Cache:
    def __init__(self, network: T5Network, cross: Arrays) -> None:
        self._network, self._cross = network, named("cross", cross)
        self._past = [array[:, :, :0] for array in cross]

    def feed(self, feed: Feed) -> Floats:
        inputs = {
            "tokens": feed.tokens[None],
            "distances": self._network.distances(feed.positions, feed.depths, feed.sees_node),
            "mask": np.where(feed.sees_prompt, 0, -1e9).astype(np.float32)[None, None],
            **self._cross,
            **named("past", self._past),
        }
        log_probs, *self._past = self._network.decoder.run(None, inputs)
        return np.asarray(log_probs[0])

    def keep(self, nodes: Integers) -> None:
        self._past = [array.take(nodes, axis=2) for array in self._past]
