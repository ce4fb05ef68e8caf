"""Any sentence encoder that transformers can load."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel
from transformers.modeling_utils import load_state_dict

from citewell.core.errors import ModelError
from citewell.core.models import sentence_layout
from citewell.core.models.catalog import EncoderSpec
from citewell.core.models.encoder import SentenceEncoder, weight_files
from citewell.core.models.protocols import Windows
from citewell.core.models.runtimes.devices import best_device
from citewell.core.models.runtimes.float32 import pretrained
from citewell.core.progress import Progress

_BATCH = 8
_ACTIVATIONS = {kind.__name__: kind for kind in (nn.Identity, nn.Tanh, nn.ReLU, nn.GELU)}


class Pooler(nn.Module):
    """From a model's final states to one vector a text. Encoding and training share it."""

    def __init__(self, layout: sentence_layout.Layout) -> None:
        super().__init__()
        self._pooling = layout.pooling
        self.dense = nn.Sequential(*map(_dense, layout.dense)).requires_grad_(False)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        """[texts, tokens, width] -> [texts, dimensions]. The padding is on the right."""
        lengths = mask.sum(1)
        if self._pooling == "mean":
            pooled = (states * mask[..., None]).sum(1) / lengths[:, None]
        elif self._pooling == "max":
            pooled = states.masked_fill(mask[..., None] == 0, -torch.inf).amax(1)
        else:
            places = torch.zeros_like(lengths) if self._pooling == "cls" else lengths - 1
            pooled = states[torch.arange(len(states)), places]
        vectors: Tensor = self.dense(pooled)
        return vectors


def load(spec: EncoderSpec, folder: Path, progress: Progress) -> SentenceEncoder:
    model, tokenizer = pretrained.load(AutoModel, folder, "an encoder", best_device())
    pooler = Pooler(sentence_layout.read(spec, folder)).to(model.device)
    pool = partial(_pool, model, pooler, tokenizer.pad_token_id or 0)
    positions = pretrained.positions(model, tokenizer)
    return SentenceEncoder(spec, folder, pretrained.plain(tokenizer), positions, pool)


@torch.inference_mode()
def _pool(model: Any, pooler: Pooler, padding: int, windows: Windows) -> NDArray[np.float32]:
    order = sorted(range(len(windows)), key=lambda n: len(windows[n]))  # For the least padding.
    batches = []
    for start in range(0, len(order), _BATCH):
        rows = [torch.tensor(windows[n], device=model.device) for n in order[start:][:_BATCH]]
        tokens = pad_sequence(rows, batch_first=True, padding_value=padding)
        mask = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True)
        states = model(input_ids=tokens, attention_mask=mask).last_hidden_state
        batches.append((pooler(states, mask) * mask.sum(1, keepdim=True)).cpu().numpy())
    return np.asarray(np.concatenate(batches)[np.argsort(order)])


def _dense(folder: Path) -> nn.Module:
    try:
        config, stored = pretrained.settings(folder), load_state_dict(weight_files(folder)[0])
        linear = nn.Linear(config["in_features"], config["out_features"], config["bias"])
        linear.load_state_dict({name.removeprefix("linear."): stored[name] for name in stored})
        return nn.Sequential(linear, _ACTIVATIONS[config["activation_function"].split(".")[-1]]())
    except Exception as error:  # Loaders raise whatever their parsers do.
        raise ModelError(
            f"The layer in {folder} is damaged, or of a kind that Citewell can't run. Choose an "
            "encoder from 'citewell models list', or copy the folder again if it is your own."
        ) from error
