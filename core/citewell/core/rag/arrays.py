"""The few operations that numpy and torch spell differently.

Answering uses numpy, and never imports torch. Training needs gradients, so it passes tensors
through the same equations.
"""

from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from citewell.core.models.protocols import Floats

if TYPE_CHECKING:
    from torch import Tensor

Array = TypeVar("Array", Floats, "Tensor")


def logsumexp(values: Array, axis: int) -> Array:
    """log Σ exp along an axis, which stays, with a length of 1."""
    if not isinstance(values, np.ndarray):
        return values.logsumexp(axis, keepdim=True)
    peak = np.nan_to_num(values.max(axis, keepdims=True), neginf=0.0)
    return np.asarray(peak + log(np.exp(values - peak).sum(axis, keepdims=True)))


def exp(values: Array) -> Array:
    return np.exp(values) if isinstance(values, np.ndarray) else values.exp()


def log(values: Array) -> Array:
    """0 gives -inf."""
    with np.errstate(divide="ignore"):
        return np.log(values) if isinstance(values, np.ndarray) else values.log()


def constant(values: ArrayLike, like: Array) -> Array:
    array: Any = np.asarray(values, np.float64)
    made: Array = array if isinstance(like, np.ndarray) else like.new_tensor(array)
    return made
