"""A transformers DeBERTa-v3 classifier as one graph (He et al., 2021, arXiv:2006.03654).

It differs from BERT in its attention, which has no embedding of a token's place. Instead, a score
gains two terms that depend on the distance between the two tokens.
"""

from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import torch

from citewell.core.models.runtimes.int8.graph import FLOAT, INTEGER, Graph
from citewell.core.progress import Progress


def write(model: Any, folder: Path, weights: BinaryIO, stage: str, progress: Progress) -> None:
    """tokens [1, n] -> [1, labels]."""
    g, config, body = Graph(weights), model.config, model.deberta
    heads, encoder = config.num_attention_heads, body.encoder
    width = config.hidden_size // heads
    scale = (3 * width) ** -0.5  # A score is the sum of three terms.

    def normed(x: str, norm: Any) -> str:
        return g.op("LayerNormalization", x, norm.weight, norm.bias, epsilon=config.layer_norm_eps)

    def dense(x: str, linear: Any) -> str:
        return g.op("Add", *g.linear_by_token(x, linear.weight), linear.bias)

    def by_distance(x: str, projection: Any, rows: str) -> str:
        """[1, heads, n, n]: each token of x against the embedding of its distance to each other."""
        with torch.no_grad():
            table = projection(encoder.get_rel_embedding()).view(-1, heads, width) * scale
        split = g.op("Transpose", g.op("Reshape", x, [1, -1, heads, width]), perm=[0, 2, 1, 3])
        return g.op("GatherElements", g.op("MatMul", split, table.permute(1, 2, 0)), rows, axis=-1)

    tokens = g.input("tokens", INTEGER, 2)
    count = g.op("Shape", tokens, start=1)
    square = g.op("Concat", count, count, axis=0)
    rows = g.op("Slice", _distance_rows(encoder, config), [0, 0], square, [0, 1])
    shape = g.op("Concat", [1, heads], square, axis=0)
    to_keys, to_queries = (g.op("Expand", each, shape) for each in (rows, g.op("Transpose", rows)))
    words = np.asarray(body.embeddings.word_embeddings.weight, np.float16)
    x = normed(g.op("Cast", g.op("Gather", words, tokens), to=FLOAT), body.embeddings.LayerNorm)
    for done, layer in enumerate(encoder.layer):
        progress.report(stage, done, config.num_hidden_layers)
        own, out = layer.attention.self, layer.attention.output
        parts = own.query_proj, own.key_proj, own.value_proj
        products = g.linear_by_token(x, *(each.weight for each in parts))
        q, k, v = (g.op("Add", y, each.bias) for y, each in zip(products, parts, strict=True))
        of_keys = g.op("Transpose", by_distance(k, own.query_proj, to_queries), perm=[0, 1, 3, 2])
        bias = g.op("Add", by_distance(q, own.key_proj, to_keys), of_keys)
        mixed = g.op("MultiHeadAttention", q, k, v, "", "", bias, num_heads=heads, scale=scale)
        x = normed(g.op("Add", dense(mixed, out.dense), x), out.LayerNorm)
        inner = g.op("Gelu", dense(x, layer.intermediate.dense))
        x = normed(g.op("Add", dense(inner, layer.output.dense), x), layer.output.LayerNorm)
    pooler, labels = model.pooler.dense, model.classifier
    pooled = g.op("Gemm", g.op("Gather", x, 0, axis=1), pooler.weight, pooler.bias, transB=1)
    output = g.op("Gemm", g.op("Gelu", pooled), labels.weight, labels.bias, transB=1)
    g.save(folder / "encoder.onnx", [output])


def _distance_rows(encoder: Any, config: Any) -> Any:
    """[positions, positions]: the row of the distance embeddings for each pair of places."""
    buckets = encoder.get_rel_pos(torch.empty(1, config.max_position_embeddings, 1))[0]
    span = config.position_buckets
    return np.asarray((buckets + span).clamp(0, 2 * span - 1), np.int64)
