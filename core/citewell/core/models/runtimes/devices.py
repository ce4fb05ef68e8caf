"""Where torch runs a model: on the CPU, unless the person asks for a GPU. None has been tested.

Apple's isn't offered. Questions and imports have a thread each, which torch can't do there.
"""

import os

from citewell.core.errors import ModelError
from citewell.core.system.native import preload_torch


def best_device() -> str:
    asked = os.environ.get("CITEWELL_DEVICE", "").strip().lower() or "cpu"
    if asked not in ("cpu", "cuda"):
        raise ModelError(f"CITEWELL_DEVICE is '{asked}'. Set it to cpu or cuda, or unset it.")
    if asked == "cuda":
        preload_torch()
        import torch

        if not torch.cuda.is_available():
            raise ModelError(
                f"CITEWELL_DEVICE is cuda, but PyTorch {torch.__version__} finds no NVIDIA GPU. "
                "Install its CUDA build and NVIDIA's driver, or unset CITEWELL_DEVICE."
            )
    return asked
