"""A chat model's weights, read from disk a slice at a time, and rotated and rounded to 8 bits.

A few of a language model's activations are hundreds of times larger than the rest, so one 8-bit
scale for a token would round the rest away. A rotation R spreads each of them over its neighbours,
and (x R)(W R)ᵀ is still x Wᵀ. See QuaRot (Ashkboos et al., 2024, arXiv:2404.00456).
"""

from functools import reduce
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from citewell.core.models.runtimes.families import ROTATED
from citewell.core.models.runtimes.int8.graph import quantised

_ROWS = 2048
_SIGNS = reduce(np.kron, [np.array([[1, 1], [1, -1]])] * (ROTATED.bit_length() - 1))
ROTATION: NDArray[np.float32] = (_SIGNS / np.sqrt(ROTATED)).astype(np.float32)
"""A Hadamard matrix, which gives each value an equal part in all the others."""


class Checkpoint:
    """A model's tensors on disk. It notes which were read, so that none is left out unnoticed."""

    def __init__(self, folder: Path) -> None:
        self._places: dict[str, tuple[Path, list[int]]] = {}
        for path in folder.glob("model*.safetensors"):
            with safe_open(path, "pt") as file:
                for name in file.keys():  # noqa: SIM118 - It isn't a dictionary.
                    self._places[name] = path, file.get_slice(name).get_shape()
        self.unread = set(self._places)

    def __contains__(self, name: str) -> bool:
        return name in self._places

    def tensor(self, name: str, kind: type[np.floating] = np.float32) -> NDArray[np.floating]:
        return np.concatenate([self._rows(name, at).astype(kind) for at in self._starts(name)])

    def matrix(self, *names: str) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
        """These matrices side by side, rotated: [inputs, outputs], and each output's scale."""
        slices = (self._rows(name, start) for name in names for start in self._starts(name))
        rotated = ((rows.reshape(-1, ROTATED) @ ROTATION).reshape(rows.shape) for rows in slices)
        integers, scales = zip(*map(quantised, rotated), strict=True)
        return np.concatenate(integers, axis=1), np.concatenate(scales)

    def _starts(self, name: str) -> range:
        return range(0, self._places[name][1][0], _ROWS)

    def _rows(self, name: str, start: int) -> NDArray[np.float32]:
        """The file is opened anew each time, so that what was read leaves memory."""
        self.unread.discard(name)
        path, shape = self._places[name]
        with safe_open(path, "pt") as file:
            rows = file.get_slice(name)[start : min(start + _ROWS, shape[0])]
            return np.array(rows.float().numpy())
