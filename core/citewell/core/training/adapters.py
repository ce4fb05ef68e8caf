"""Making a model trainable, and writing what it has learnt as an ordinary checkpoint."""

import re
import warnings
from pathlib import Path
from typing import Any

import peft
from torch import nn

_RANK, _ALPHA = 8, 16


class Trainable(nn.Module):
    """Dropout stays off: it costs time, and would blur the retriever's narrow margins."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        super().__init__()
        self.model, self.tokenizer = model, tokenizer

    def unfreeze(self, full: bool) -> None:
        if full:
            self.model.requires_grad_(True)
        else:
            config = peft.LoraConfig(
                r=_RANK, lora_alpha=_ALPHA, target_modules=_adapted(self.model)
            )
            self.model = peft.LoraModel(self.model, config, "default").eval()

    def save(self, folder: Path) -> None:
        """Adapters are merged in, so the result runs as fast as what it came from."""
        if isinstance(self.model, peft.LoraModel):
            with warnings.catch_warnings():  # peft remarks that flan-t5's embeddings aren't tied.
                warnings.filterwarnings("ignore", "Input and output embeddings")
                self.model = self.model.merge_and_unload()
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)


def _adapted(model: Any) -> list[str]:
    """The matrices of the upper half of the layers, so that gradients need go no lower.

    They cross all of an encoder's decoder anyway, so all of that is adapted.
    """
    layers = {
        name: int(number[1])
        for name, module in model.named_modules()
        if isinstance(module, nn.Linear) and (number := re.search(r"\.(\d+)\.", name))
    }
    middle = (max(layers.values()) + 1) // 2
    return [name for name, layer in layers.items() if layer >= middle or "decoder." in name]
