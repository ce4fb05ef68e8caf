"""A chat model that is built like Llama, as one graph.

It takes
    tokens, positions [1, n]   the new tokens
    cos, sin [slots, width/2]  the rotary angles of every position
    mask [1, 1, n, length]     0 where a new token sees a slot, and very negative elsewhere
    length [], last [1]        how many slots are filled, with the new ones; and one less
    past0, past1, …            each layer's keys, and then its values: [1, heads, slots, width]
    wanted [m]                 which of the new tokens to predict from

and gives the log probabilities [1, m, vocabulary], and the keys and values with the new ones.
Those are written in place, if they are bound to the past's memory.
"""

from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from onnx import TensorProto

from citewell.core.errors import ModelError
from citewell.core.models.runtimes.families import CHAT_GRAPH, ROTATED
from citewell.core.models.runtimes.int8.graph import FLOAT, INTEGER, MIDDLE, Graph
from citewell.core.models.runtimes.int8.llama_weights import ROTATION, Checkpoint
from citewell.core.progress import Progress

_EMBEDDINGS, _HEAD = "model.embed_tokens", "lm_head"


def write(
    checkpoint: Checkpoint,
    config: Any,
    folder: Path,
    weights: BinaryIO,
    stage: str,
    progress: Progress,
) -> None:
    g, layers = Graph(weights), config.num_hidden_layers
    model, present = _Llama(g, checkpoint, config), []
    x, wanted = model.embedded(), g.input("wanted", INTEGER, 1)
    for number in range(layers):
        progress.report(stage, number, layers)
        mixed, *keys_and_values = model.attention(x, number)
        present += keys_and_values
        if number == layers - 1:  # What is left of it matters only to the predictions.
            x, mixed = (g.op("Gather", each, wanted, axis=1) for each in (x, mixed))
            model.count_tokens(x)
        x = model.rest_of_layer(x, mixed, number)
    log_probs = model.predictions(x)
    # Some checkpoints store a tied head, or the rotary rates, though both can be worked out.
    unknown = (n for n in checkpoint.unread if not n.endswith((f"{_HEAD}.weight", "inv_freq")))
    if name := min(unknown, default=None):
        raise ModelError(
            f"This {config.model_type} model has weights that its family doesn't ({name}), so "
            "Citewell would compute it wrongly. Choose one from 'citewell models list'."
        )
    g.save(folder / CHAT_GRAPH, [log_probs, *present])


class _Llama:
    """Writes the parts of the graph. Every activation is [1, tokens, width].

    The families differ only in a few constants (Granite), biases (Qwen 2), norms of the queries and
    keys (Qwen 3), and layers without rotary positions (SmolLM3).
    """

    def __init__(self, g: Graph, checkpoint: Checkpoint, config: Any) -> None:
        self._g, self._checkpoint, self._config = g, checkpoint, config
        self._rotation = g.constant(ROTATION)
        self._tokens, positions = g.input("tokens", INTEGER, 2), g.input("positions", INTEGER, 2)
        self._rotary = g.input("cos", FLOAT, 2), g.input("sin", FLOAT, 2), positions
        self._mask = g.input("mask", FLOAT, 4)
        self._filled = (
            g.input("last", TensorProto.INT32, 1),
            g.input("length", TensorProto.INT32, 0),
        )
        self.count_tokens(self._tokens)

    def count_tokens(self, x: str) -> None:
        """Size the zero points of the operators that follow for as many tokens as x has."""
        self._middles = self._g.op("Expand", MIDDLE, self._g.op("Shape", x, start=1, end=2))

    def embedded(self) -> str:
        g, table = self._g, self._checkpoint.tensor(f"{_EMBEDDINGS}.weight", np.float16)
        rows = g.op("Cast", g.op("Gather", table, self._tokens), to=FLOAT)
        return g.op("Mul", rows, self._setting("embedding_multiplier"))

    def attention(self, x: str, number: int) -> list[str]:
        """The heads' results, and then the keys and the values."""
        g, config, layer = self._g, self._config, f"model.layers.{number}"
        heads, shared = config.num_attention_heads, config.num_key_value_heads
        width = head_width(config)
        bytes_, steps = self._rounded(self._norm(x, f"{layer}.input_layernorm"), config.hidden_size)
        qkv = [self._linear(bytes_, steps, *(f"{layer}.self_attn.{n}_proj" for n in "qkv")), "", ""]
        if f"{layer}.self_attn.q_norm.weight" in self._checkpoint:
            qkv = g.ops("Split", 3, qkv[0], [n * width for n in (heads, shared, shared)], axis=-1)
            for place, name in enumerate("qk"):
                by_head = g.op("Reshape", qkv[place], [0, 0, -1, width])
                normed = self._norm(by_head, f"{layer}.self_attn.{name}_norm")
                qkv[place] = g.op("Reshape", normed, [0, 0, -1])
        rotary_layers = getattr(config, "no_rope_layers", None)  # Despite its name, 1 is rotary.
        return g.ops(
            "GroupQueryAttention",
            3,
            *qkv,
            *(g.input(f"past{2 * number + n}", FLOAT, 4) for n in range(2)),
            *self._filled,
            *self._rotary,
            self._mask,
            num_heads=heads,
            kv_num_heads=shared,
            scale=self._setting("attention_multiplier", width**-0.5),
            do_rotary=int(rotary_layers is None or rotary_layers[number]),
        )

    def rest_of_layer(self, x: str, mixed: str, number: int) -> str:
        g, config, layer = self._g, self._config, f"model.layers.{number}"
        share = self._setting("residual_multiplier")
        rounded = self._rounded(mixed, config.num_attention_heads * head_width(config))
        x = g.op("Add", x, self._linear(*rounded, f"{layer}.self_attn.o_proj", times=share))
        normed = self._norm(x, f"{layer}.post_attention_layernorm")
        bytes_, steps = self._rounded(normed, config.hidden_size)
        gate = g.op("QuickGelu", self._linear(bytes_, steps, f"{layer}.mlp.gate_proj"), alpha=1.0)
        # These are the widest values, so their scale waits for the narrower ones that come of them.
        can_wait = f"{layer}.mlp.up_proj.bias" not in self._checkpoint
        value = self._linear(bytes_, None if can_wait else steps, f"{layer}.mlp.up_proj")
        bytes_, own = self._rounded(g.op("Mul", gate, value), config.intermediate_size)
        steps = g.op("Mul", own, steps) if can_wait else own
        return g.op("Add", x, self._linear(bytes_, steps, f"{layer}.mlp.down_proj", times=share))

    def predictions(self, x: str) -> str:
        head = _HEAD if not self._config.tie_word_embeddings else _EMBEDDINGS
        rounded = self._rounded(self._norm(x, "model.norm"), self._config.hidden_size)
        logits = self._linear(*rounded, head, times=1 / self._setting("logits_scaling"))
        return self._g.op("LogSoftmax", logits)

    def _setting(self, name: str, default: float = 1.0) -> float:
        """One of Granite's constants. Other families ignore them, even if they are given."""
        is_granite = self._config.model_type == "granite"
        return float(getattr(self._config, name)) if is_granite else default

    def _norm(self, x: str, name: str) -> str:
        scale, epsilon = self._checkpoint.tensor(f"{name}.weight"), self._config.rms_norm_eps
        return self._g.op("SimplifiedLayerNormalization", x, scale, axis=-1, epsilon=epsilon)

    def _rounded(self, x: str, width: int) -> tuple[str, str]:
        """x rotated and rounded to bytes, and the size of each token's step: [1, tokens, 1]."""
        g = self._g
        rotated = g.op("MatMul", g.op("Reshape", x, [-1, ROTATED]), self._rotation)
        rotated = g.op("Reshape", rotated, [1, -1, width])
        steps = g.op("Mul", g.op("ReduceMax", g.op("Abs", rotated), [-1]), 1 / 127)
        flat = g.op("Reshape", steps, [-1])
        return g.op("QuantizeLinear", rotated, flat, self._middles, axis=1), steps

    def _linear(self, bytes_: str, steps: str | None, *names: str, times: float = 1.0) -> str:
        """Write times × (x Wᵀ + b), with the Ws side by side.

        Without `steps`, the result is not yet multiplied by each token's scale.
        """
        g, checkpoint = self._g, self._checkpoint
        integers, scales = checkpoint.matrix(*(f"{name}.weight" for name in names))
        product = g.op("MatMulIntegerToFloat", bytes_, integers, 1.0, scales * times, MIDDLE)
        product = g.op("Mul", product, steps) if steps else product
        if f"{names[0]}.bias" not in checkpoint:
            return product
        biases = np.concatenate([checkpoint.tensor(f"{name}.bias") for name in names])
        return g.op("Add", product, biases * times)


def head_width(config: Any) -> int:
    return int(getattr(config, "head_dim", 0) or config.hidden_size // config.num_attention_heads)
