"""Which FAISS index suits a number of vectors: exact while that is quick, then clustered."""

import math
from collections.abc import Callable
from typing import Any

import faiss
import numpy as np
from numpy.typing import NDArray

CLUSTERED_FROM = 50_000

_SAMPLES_A_CLUSTER = 32
_PROBED_SHARE = 1 / 6
_MIN_PROBES = 48


def exact(dimensions: int) -> Any:
    return faiss.IndexIDMap(faiss.IndexFlatIP(dimensions))


def clustered(size: int, sample: Callable[[int], NDArray[np.float32]]) -> Any:
    """Inverted lists of one byte a dimension, trained on `sample(count)`, and still empty."""
    clusters = round(2 * math.sqrt(size))
    vectors = sample(clusters * _SAMPLES_A_CLUSTER)
    dimensions = vectors.shape[1]
    # An encoder's vectors all lean one way. Centres that lean with them would draw most vectors
    # into a few huge clusters, so they are found at right angles to that direction.
    lean = vectors.mean(0) / np.linalg.norm(vectors.mean(0))
    means = faiss.Kmeans(dimensions, clusters, niter=8, spherical=True, min_points_per_centroid=1)
    means.train(vectors - np.outer(vectors @ lean, lean))
    index: Any = faiss.index_factory(dimensions, f"IVF{clusters},SQ8", faiss.METRIC_INNER_PRODUCT)
    index.by_residual = False
    index.quantizer.add(means.centroids)
    index.train(vectors)  # Only each dimension's range is left to learn.
    return index


def probes(clusters: int, share_allowed: float) -> int:
    """A filter thins every cluster, so more of them are probed to meet as many passages."""
    return min(clusters, math.ceil(max(_MIN_PROBES, _PROBED_SHARE * clusters) / share_allowed))
