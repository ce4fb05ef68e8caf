"""An encoder that needs no weights: texts that share words are near each other."""

import re
import zlib

import numpy as np

from citewell.core.models.loader import Loader


class WordEncoder:
    temperature = 0.05

    def __init__(self, name="words"):
        self.fingerprint = name
        self.dimensions = 128 if name in ("words", "e5-small-v2") else 96
        self.embedded = []

    def encode_query(self, text):
        vector = np.zeros(self.dimensions, np.float32)
        for word in ["", *re.findall(r"\w+", text.lower())]:
            seed = zlib.crc32(f"{self.fingerprint} {word}".encode())
            vector += np.random.default_rng(seed).standard_normal(self.dimensions, np.float32)
        return vector / np.linalg.norm(vector)

    def encode_passages(self, texts):
        self.embedded += texts
        return np.stack([self.encode_query(text) for text in texts])


class FakeLoader(Loader):
    def __init__(self):
        super().__init__()
        self.loaded = []

    def _load_encoder(self, spec, progress):
        self.loaded.append(spec.name)
        return WordEncoder(spec.name)

    def _load_queries(self, model, fingerprint, spec, progress):
        return None

    def _load_generator(self, spec, progress):
        from tests.fakes.generators import CopyingGenerator

        self.loaded.append(spec.name)
        return CopyingGenerator()
