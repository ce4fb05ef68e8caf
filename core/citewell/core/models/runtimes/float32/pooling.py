"""Any sentence encoder that transformers can load."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel

from citewell.core.models.catalog import EncoderSpec
from citewell.core.models.encoder import SentenceEncoder
from citewell.core.models.protocols import Windows
from citewell.core.models.runtimes.devices import best_device
from citewell.core.models.runtimes.float32 import pretrained
from citewell.core.progress import Progress

_BATCH = 8


def load(spec: EncoderSpec, folder: Path, progress: Progress) -> SentenceEncoder:
    model, tokenizer = pretrained.load(AutoModel, folder, "an encoder", best_device())
    pool = partial(_pool, model, tokenizer.pad_token_id or 0)
    positions = pretrained.positions(model, tokenizer)
    return SentenceEncoder(spec, folder, pretrained.plain(tokenizer), positions, pool)


@torch.inference_mode()
def _pool(model: Any, padding: int, windows: Windows) -> NDArray[np.float32]:
    order = sorted(range(len(windows)), key=lambda n: len(windows[n]))  # For the least padding.
    sums = torch.zeros(len(windows), model.config.hidden_size)
    for start in range(0, len(order), _BATCH):
        batch = order[start : start + _BATCH]
        rows = [torch.tensor(windows[n], device=model.device) for n in batch]
        tokens = pad_sequence(rows, batch_first=True, padding_value=padding)
        mask = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True)
        states = model(input_ids=tokens, attention_mask=mask).last_hidden_state
        sums[batch] = (states * mask[..., None]).sum(1).cpu()
    return sums.numpy()
