"""Cross-attention in which all the partial answers that read a passage share its keys and values.

transformers gives each row of a batch its own copy, padded to the longest passage: for
flan-t5-base, 74 kB for each token and row. Here the passages lie end to end, once, and each
row attends to its own passage's stretch.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask

from citewell.core.errors import ModelError

NAME = "citewell_shared"


@dataclass(frozen=True)
class Sharing:
    """Passed to the model as `sharing`: each passage's stretch, with the rows that read it."""

    cache: Any  # The cross-attention cache.
    groups: Sequence[tuple[slice, Tensor]]


def _attend(
    module: Any,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    mask: Tensor | None,
    sharing: Sharing | None = None,
    **options: Any,
) -> Any:
    if sharing is None or not any(key is layer.keys for layer in sharing.cache.layers):
        return sdpa_attention_forward(module, query, key, value, mask, **options)
    _, heads, length, width = query.shape
    output = torch.empty_like(query)
    for stretch, rows in sharing.groups:
        together = query[rows].transpose(0, 1).reshape(1, heads, -1, width)
        attended = torch.nn.functional.scaled_dot_product_attention(
            together, key[:, :, stretch], value[:, :, stretch], scale=options.get("scaling")
        )
        output[rows] = attended.reshape(heads, -1, length, width).transpose(0, 1)
    return output.transpose(1, 2), None  # [rows, length, heads, width]


AttentionInterface.register(NAME, _attend)
AttentionMaskInterface.register(NAME, sdpa_mask)


def install(model: Any) -> None:
    decoder = model.get_decoder()
    decoder.set_attn_implementation(NAME)
    if decoder.config._attn_implementation != NAME:
        raise ModelError(
            f"Citewell can't decode with a {model.config.model_type} model. Choose one of the "
            "T5 or BART families, such as those in 'citewell models list'."
        )
