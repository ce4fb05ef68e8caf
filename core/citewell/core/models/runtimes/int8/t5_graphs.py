"""A transformers T5 as two graphs: one reads a prompt, and one feeds tokens to the decoder."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from citewell.core.models.runtimes.int8.graph import FLOAT, INTEGER, Graph
from citewell.core.progress import Progress

_ACTIVATIONS = {"gelu_new": "FastGelu", "relu": "Relu"}
_MASKED = -1e9
Linear = Callable[..., list[str]]


def write(model: Any, folder: Path, weights: BinaryIO, stage: str, progress: Progress) -> None:
    writer = _Writer(model, weights, stage, progress)
    writer.write_reader(folder / "reader.onnx")
    writer.write_decoder(folder / "decoder.onnx")


class _Writer:
    def __init__(self, model: Any, weights: BinaryIO, stage: str, progress: Progress) -> None:
        self._model, self._config, self._weights = model, model.config, weights
        self._stage, self._progress, self._done = stage, progress, 0

    def write_reader(self, path: Path) -> None:
        """tokens [1, n], distances [n, n] -> each decoder layer's cross keys and values."""
        g, stack, config = Graph(self._weights), self._model.encoder, self._config
        x, bias = self._start(g, stack)
        for block in stack.block:
            attention, feed_forward = block.layer
            q, k, v = self._projections(g, g.linear_by_token, x, attention)
            mixed = self._attend(g, 1, q, k, v, bias)[0]
            x = g.op("Add", x, *g.linear_by_token(mixed, attention.SelfAttention.o.weight))
            x = self._feed_forward(g, g.linear_by_token, x, feed_forward)
        x, outputs = self._norm(g, x, stack.final_layer_norm), []
        for block in self._model.decoder.block:
            cross = block.layer[1].EncDecAttention
            for projection in (cross.k, cross.v):
                shape = [1, -1, config.num_heads, config.d_kv]
                heads = g.op("Reshape", g.linear(x, projection.weight), shape)
                outputs.append(g.op("Transpose", heads, perm=[0, 2, 1, 3]))
        g.save(path, outputs)

    def write_decoder(self, path: Path) -> None:
        """tokens [1, n], distances [n, past + n], mask [1, 1, n, prompts' tokens], and the cross
        and past keys and values -> log probabilities [1, n, vocabulary], and the new past."""
        g, stack, past = Graph(self._weights), self._model.decoder, []
        x, bias = self._start(g, stack)
        mask = g.input("mask", FLOAT, 4)
        for number, block in enumerate(stack.block):
            attention, cross, feed_forward = block.layer
            q, k, v = self._projections(g, g.fine_linear, x, attention)
            before = [g.input(f"past{2 * number + n}", FLOAT, 4) for n in range(2)]
            mixed, *after = self._attend(g, 3, q, k, v, bias, *before)
            past += after
            x = g.op("Add", x, *g.fine_linear(mixed, attention.SelfAttention.o.weight))
            normed = self._norm(g, x, cross.layer_norm)
            (q,) = g.fine_linear(normed, cross.EncDecAttention.q.weight)
            k, v = (g.input(f"cross{2 * number + n}", FLOAT, 4) for n in range(2))
            mixed = self._attend(g, 1, q, k, v, mask)[0]
            x = g.op("Add", x, *g.fine_linear(mixed, cross.EncDecAttention.o.weight))
            x = self._feed_forward(g, g.fine_linear, x, feed_forward)
        x = self._norm(g, x, stack.final_layer_norm)
        if self._config.scale_decoder_outputs:
            x = g.op("Mul", x, self._config.d_model**-0.5)
        (logits,) = g.fine_linear(x, self._model.lm_head.weight)
        g.save(path, [g.op("LogSoftmax", logits, axis=-1), *past])

    def _start(self, g: Graph, stack: Any) -> tuple[str, str]:
        """The embedded tokens, and the attention bias.

        A distance is the key's position less the query's, clipped to ±reach, plus reach. The
        value after the largest hides the key.
        """
        reach = self._config.relative_attention_max_distance
        square = stack.block[0].layer[0].SelfAttention.compute_bias(reach + 1, reach + 1)[0].numpy()
        hidden = np.full((len(square), 1), _MASKED)
        table = np.concatenate([square[:, :0:-1, 0], square[:, 0], hidden], axis=1)
        x = g.op("Gather", stack.embed_tokens.weight, g.input("tokens", INTEGER, 2))
        return x, g.op("Gather", table[None], g.input("distances", INTEGER, 2), axis=2)

    def _projections(self, g: Graph, linear: Linear, x: str, layer: Any) -> list[str]:
        attention = layer.SelfAttention
        weights = (each.weight for each in (attention.q, attention.k, attention.v))
        return linear(self._norm(g, x, layer.layer_norm), *weights)

    def _attend(
        self, g: Graph, outputs: int, q: str, k: str, v: str, bias: str, *past: str
    ) -> list[str]:
        heads = self._config.num_heads
        inputs = q, k, v, "", "", bias, *past
        return g.ops("MultiHeadAttention", outputs, *inputs, num_heads=heads, scale=1.0)

    def _feed_forward(self, g: Graph, linear: Linear, x: str, layer: Any) -> str:
        self._done += 1
        layers = self._config.num_layers + self._config.num_decoder_layers
        self._progress.report(self._stage, self._done, layers)
        dense, normed = layer.DenseReluDense, self._norm(g, x, layer.layer_norm)
        activation = _ACTIVATIONS[self._config.dense_act_fn]
        if self._config.is_gated_act:
            gate, value = linear(normed, dense.wi_0.weight, dense.wi_1.weight)
            inner = g.op("Mul", g.op(activation, gate), value)
        else:
            inner = g.op(activation, *linear(normed, dense.wi.weight))
        return g.op("Add", x, *linear(inner, dense.wo.weight))

    def _norm(self, g: Graph, x: str, norm: Any) -> str:
        epsilon = self._config.layer_norm_epsilon
        return g.op("SimplifiedLayerNormalization", x, norm.weight, axis=-1, epsilon=epsilon)
