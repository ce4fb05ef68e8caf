"""A made-up corpus of any size, with text and vectors that agree about what is near what.

Passages come 20 to an article, and articles belong to 5,000 topics. Words follow Zipf's law,
less its 30 commonest, which stand for the stop words. Cosines lie where e5's do, from 0.7 up.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow
import pyarrow.parquet
from numpy.typing import NDArray

DIMENSIONS = 384
_ARTICLE, _TOPICS, _VOCABULARY = 20, 5_000, 200_000
_GENERAL_WORDS, _TOPIC_WORDS, _ARTICLE_WORDS = 30, 6, 4

_fixed = np.random.default_rng(0)
_WORDS = np.array(["".join(w) for w in _fixed.choice(list("bcdfghkmnprtvz"), (_VOCABULARY, 7))])
_ZIPF = np.cumsum(1 / np.arange(30, 30 + _VOCABULARY))
_COMMON = _fixed.standard_normal(DIMENSIONS)
_CENTRES = _fixed.standard_normal((_TOPICS, DIMENSIONS))
_JARGON = _fixed.integers(1_000, _VOCABULARY, (_TOPICS, 12))


@dataclass(frozen=True)
class Query:
    text: str
    vector: NDArray[np.float32]


def article(number: int) -> tuple[list[str], NDArray[np.float32]]:
    chance = np.random.default_rng(number + 1)
    topic, names = chance.integers(_TOPICS), chance.integers(10_000, _VOCABULARY, 8)
    words = np.hstack(
        [
            _ZIPF.searchsorted(chance.uniform(0, _ZIPF[-1], (_ARTICLE, _GENERAL_WORDS))),
            chance.choice(_JARGON[topic], (_ARTICLE, _TOPIC_WORDS)),
            chance.choice(names, (_ARTICLE, _ARTICLE_WORDS)),
        ]
    )
    noise = chance.standard_normal((_ARTICLE + 1, DIMENSIONS))
    vectors = 0.85 * _COMMON + 0.3 * _CENTRES[topic] + 0.25 * noise[0] + 0.35 * noise[1:]
    return [" ".join(row) for row in _WORDS[words].tolist()], _unit(vectors)


def write(path: Path, start: int, stop: int) -> None:
    """Passages `start` to `stop`, in the layout of DPR's Wikipedia."""
    texts, vectors = zip(*map(article, range(start // _ARTICLE, stop // _ARTICLE)), strict=True)
    flat = pyarrow.array(np.concatenate(vectors).ravel())
    columns = {
        "id": list(map(str, range(start, stop))),
        "text": [text for each in texts for text in each],
        "embeddings": pyarrow.FixedSizeListArray.from_arrays(flat, DIMENSIONS),
    }
    pyarrow.parquet.write_table(pyarrow.table(columns), path, use_dictionary=False)


def queries(size: int, count: int) -> list[Query]:
    """Five words of a passage, and a vector near its own."""
    chance, made = np.random.default_rng(size), []
    for number in chance.integers(size // _ARTICLE, size=count).tolist():
        texts, vectors = article(number)
        near = vectors[:1] + 0.3 * chance.standard_normal(DIMENSIONS) / DIMENSIONS**0.5
        made.append(Query(" ".join(chance.choice(texts[0].split(), 5, False)), _unit(near)[0]))
    return made


def _unit(vectors: NDArray[np.float64]) -> NDArray[np.float32]:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)
