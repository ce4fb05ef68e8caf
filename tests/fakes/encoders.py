"""An encoder that needs no weights: texts that share words are near each other."""

import re
import zlib

import numpy as np

from citewell.core.language import tokens
from citewell.core.models.loader import Loader
from citewell.core.models.protocols import Entailment
from citewell.core.models.runtimes.table import LoadPlan
from tests.fakes.generators import CopyingGenerator
from tests.fakes.writers import ScriptedWriter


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


class WordReranker:
    """From -6 with none of the question's telling words to 6 with them all."""

    def relevance(self, question, texts):
        return [12 * tokens.coverage(question, text) - 6 for text in texts]


class LiteralChecker:
    """A premise supports the claims that it holds word for word, and refutes every other."""

    def entailment(self, premise, claim):
        is_held = claim.rstrip(".").lower() in premise.lower()
        return Entailment(float(is_held), float(not is_held))


class FakeLoader(Loader):
    def __init__(self, budget=None):
        super().__init__(budget=budget)
        self.loaded = []
        self.scripted = ScriptedWriter()

    def writer(self, spec, progress):
        return self.scripted

    def _plan(self, role, spec, progress):
        if role == "reranker":
            return LoadPlan(0, WordReranker)
        if role == "checker":
            return LoadPlan(0, LiteralChecker)
        self.loaded.append(spec.name)
        return LoadPlan(
            100, CopyingGenerator if role == "generator" else lambda: WordEncoder(spec.name)
        )

    def _own_queries(self, model, spec, fingerprint, progress):
        return None
