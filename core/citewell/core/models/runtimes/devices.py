"""Where torch runs a model."""

from importlib import metadata

from citewell.core.system.native import preload_torch


def best_device() -> str:
    """A build that is for the CPU alone needn't be imported to say so."""
    if metadata.version("torch").endswith("+cpu"):
        return "cpu"
    preload_torch()
    import torch

    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"
