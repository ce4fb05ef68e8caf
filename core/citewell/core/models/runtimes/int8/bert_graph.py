"""A transformers BERT as one graph, from a text's tokens to the sum of their final states,
or to a cross-encoder's logit."""

from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from citewell.core.models.runtimes.int8.graph import INTEGER, Graph
from citewell.core.progress import Progress


def write(model: Any, folder: Path, weights: BinaryIO, stage: str, progress: Progress) -> None:
    """tokens [1, n] -> [1, width]. One text a run, so nothing is padded or shares a scale.

    A cross-encoder also takes `second` [1, n], which is 1 in the second text, and gives [1, 1].
    """
    g, config, classifier = Graph(weights), model.config, getattr(model, "classifier", None)
    model = model.base_model
    embeddings = model.embeddings

    def add_and_norm(x: str, skip: str, norm: Any) -> str:
        inputs = g.op("Add", x, skip), norm.weight, norm.bias
        return g.op("LayerNormalization", *inputs, epsilon=config.layer_norm_eps)

    def dense(x: str, linear: Any) -> str:
        return g.linear(x, linear.weight, linear.bias)

    tokens = g.input("tokens", INTEGER, 2)
    places = embeddings.position_embeddings.weight + embeddings.token_type_embeddings.weight[0]
    used = g.op("Slice", places[None], [0], g.op("Shape", tokens, start=1), [1])
    words = g.op("Gather", embeddings.word_embeddings.weight, tokens)
    if classifier:
        types = embeddings.token_type_embeddings.weight
        words = g.op("Add", words, g.op("Gather", types - types[0], g.input("second", INTEGER, 2)))
    x = add_and_norm(words, used, embeddings.LayerNorm)
    for done, layer in enumerate(model.encoder.layer):
        progress.report(stage, done, config.num_hidden_layers)
        own, out = layer.attention.self, layer.attention.output
        parts = own.query, own.key, own.value
        weight, bias = (np.concatenate([getattr(p, n) for p in parts]) for n in ("weight", "bias"))
        q, k, v = g.ops("Split", 3, g.linear(x, weight, bias), axis=-1, num_outputs=3)
        mixed = g.op("MultiHeadAttention", q, k, v, num_heads=config.num_attention_heads)
        x = add_and_norm(dense(mixed, out.dense), x, out.LayerNorm)
        inner = g.op("Gelu", dense(x, layer.intermediate.dense))
        last = layer.output.dense
        outer = g.op("Add", *g.linear_by_token(inner, last.weight), last.bias)
        x = add_and_norm(outer, x, layer.output.LayerNorm)
    if classifier:
        pooler = model.pooler.dense
        pooled = g.op("Gemm", g.op("Gather", x, 0, axis=1), pooler.weight, pooler.bias, transB=1)
        output = g.op("Gemm", g.op("Tanh", pooled), classifier.weight, classifier.bias, transB=1)
    else:
        output = g.op("ReduceSum", x, [1], keepdims=0)
    g.save(folder / "encoder.onnx", [output])
