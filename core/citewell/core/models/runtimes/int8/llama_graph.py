"""A Llama-like chat model as one graph. It is written a matrix at a time, straight from the
checkpoint's files, so a model can be converted in less memory than it takes."""

from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from citewell.core.models.runtimes.int8.graph import FLOAT, INTEGER, Graph, in_blocks
from citewell.core.progress import Progress

_LARGE = 1e9  # Weights. A smaller model loses too much at 4 bits, and has little to gain.
_ROWS = 4096


class Checkpoint:
    def __init__(self, folder: Path) -> None:
        self._places: dict[str, tuple[Path, list[int]]] = {}
        for path in folder.glob("model*.safetensors"):
            with safe_open(path, "pt") as file:
                for name in file.keys():  # noqa: SIM118 - It isn't a dictionary.
                    self._places[name] = path, file.get_slice(name).get_shape()
        if not self._places:
            raise ValueError("its weights aren't in safetensors")
        self.size = sum(np.prod(shape) for _, shape in self._places.values())

    def rows(self, name: str, start: int = 0, end: int | None = None) -> NDArray[np.float32]:
        """The file is opened anew each time, so that what was read leaves memory."""
        with safe_open(self._places[f"{name}.weight"][0], "pt") as file:
            return np.array(file.get_slice(f"{name}.weight")[start:end].float().numpy())

    def quantised(self, names: list[str], bits: int) -> list[NDArray[Any]]:
        """These matrices, one below another."""
        parts = [
            in_blocks(self.rows(name, start, start + _ROWS), bits)
            for name in names
            for start in range(0, self._places[f"{name}.weight"][1][0], _ROWS)
        ]
        return [np.concatenate(same) for same in zip(*parts, strict=True)]


def write(
    checkpoint: Checkpoint,
    config: Any,
    folder: Path,
    weights: BinaryIO,
    stage: str,
    progress: Progress,
) -> None:
    """tokens [n], the cos and sin of their positions [n, width], mask [n, past + n], the past
    keys and values [1, heads, past, width], and `wanted` [m] -> the log probabilities of what
    follows the wanted tokens [m, vocabulary], and the keys and values with the new ones."""
    g, present = Graph(weights), []
    bits = 4 if checkpoint.size > _LARGE else 8
    heads, shared = config.num_attention_heads, config.num_key_value_heads
    width, hidden = config.hidden_size // heads, config.hidden_size
    cos, sin, mask = (g.input(name, FLOAT, 2) for name in ("cos", "sin", "mask"))
    mask = g.op("Tile", mask, [heads // shared, 1])

    def linear(x: str, *names: str) -> str:
        return g.block_linear(x, *checkpoint.quantised(list(names), bits))

    def norm(x: str, name: str) -> str:
        scale, epsilon = checkpoint.rows(name), config.rms_norm_eps
        return g.op("SimplifiedLayerNormalization", x, scale, axis=-1, epsilon=epsilon)

    def rotated(x: str) -> str:
        first, second = g.ops("Split", 2, x, axis=-1, num_outputs=2)
        turned = g.op("Concat", g.op("Neg", second), first, axis=-1)
        return g.op("Add", g.op("Mul", x, cos), g.op("Mul", turned, sin))

    table = checkpoint.quantised(["model.embed_tokens"], 8)
    x = g.block_rows(g.input("tokens", INTEGER, 1), *table)
    for number in range(config.num_hidden_layers):
        progress.report(stage, number, config.num_hidden_layers)
        layer = f"model.layers.{number}"
        normed = norm(x, f"{layer}.input_layernorm")
        qkv = linear(normed, *(f"{layer}.self_attn.{each}_proj" for each in "qkv"))
        qkv = g.op("Reshape", qkv, [1, -1, heads + 2 * shared, width])
        qkv = g.op("Transpose", qkv, perm=[0, 2, 1, 3])
        q, k, v = g.ops("Split", 3, qkv, [heads, shared, shared], axis=1)
        if getattr(config, "no_rope_layers", None) is None or config.no_rope_layers[number]:
            q, k = rotated(q), rotated(k)
        k, v = (
            g.op("Concat", g.input(f"past{2 * number + n}", FLOAT, 4), new, axis=2)
            for n, new in enumerate((k, v))
        )
        present += [k, v]
        # The heads that share keys stand one below another, as more queries.
        q = g.op("Reshape", q, [1, shared, -1, width])
        scores = g.op("Add", g.op("FusedMatMul", q, k, transB=1, alpha=width**-0.5), mask)
        mixed = g.op("Reshape", g.op("MatMul", g.op("Softmax", scores), v), [heads, -1, width])
        mixed = g.op("Reshape", g.op("Transpose", mixed, perm=[1, 0, 2]), [-1, hidden])
        x = g.op("Add", x, linear(mixed, f"{layer}.self_attn.o_proj"))
        normed = norm(x, f"{layer}.post_attention_layernorm")
        both = linear(normed, f"{layer}.mlp.gate_proj", f"{layer}.mlp.up_proj")
        gate, value = g.ops("Split", 2, both, axis=-1, num_outputs=2)
        inner = g.op("Mul", g.op("QuickGelu", gate, alpha=1.0), value)
        x = g.op("Add", x, linear(inner, f"{layer}.mlp.down_proj"))
    x = norm(g.op("Gather", x, g.input("wanted", INTEGER, 1)), "model.norm")
    head = table if config.tie_word_embeddings else checkpoint.quantised(["lm_head"], 8)
    g.save(folder / "chat.onnx", [g.op("LogSoftmax", g.block_linear(x, *head)), *present])
