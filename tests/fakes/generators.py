"""Generators whose every probability is known."""

import re
import threading

import numpy as np

from citewell.core.progress import SILENT
from citewell.core.rag.arrays import log
from citewell.core.rag.bound import Bound
from citewell.core.rag.score_cache import ScoreCache

END, REFUSAL = 0, 1


def decoded(decoding, reading, log_priors, search, progress=SILENT, reads_all=True):
    log_priors = np.asarray(log_priors)
    return decoding(ScoreCache(reading, log_priors), Bound(log_priors, reads_all), search, progress)


class TableReading:
    """`distribution(passage, prefix)` gives the next token's probabilities."""

    def __init__(self, distribution):
        self._distribution, self.touched = distribution, set()

    def log_probs(self, passage, prefix):
        self.touched.add(passage)
        return log(np.asarray(self._distribution(passage, prefix), np.float32))

    def decoder(self, passages, progress):
        return TableDecoder(self, [(passage, ()) for passage in passages])

    def score(self, answers, passage, progress):
        return [
            np.stack([self.log_probs(passage, answer[:i])[t] for i, t in enumerate(answer)])
            for answer in answers
        ]


class TableDecoder:
    def __init__(self, reading, rows):
        self._reading, self._rows = reading, rows

    def step(self):
        return np.stack([self._reading.log_probs(*row) for row in self._rows])

    def extend(self, parents, tokens):
        rows = [self._rows[parent] for parent in parents]
        self._rows = [(z, (*prefix, t)) for (z, prefix), t in zip(rows, tokens, strict=True)]


class CopyingGenerator:
    """Given "The gate is red.", it answers "red" if asked about the gate, and otherwise refuses.

    It checks, explains and writes questions about such sentences too.
    """

    end_token = END
    style = "flan"

    def __init__(self):
        self.words = ["", "unanswerable", "perhaps", "yes", "no", "unknown"]
        self.is_lazy = False
        self.reads = 0
        self.may_read = threading.Event()
        self.may_read.set()

    def read(self, prompt, passages, progress):
        self.reads += 1
        while not self.may_read.wait(0.01):
            progress.check()
        plans = [self.tokens(self._reply(prompt.after, passage)) for passage in passages]

        def distribution(passage, prefix):
            plan, size = plans[passage], len(self.words)
            if prefix != plan[: len(prefix)]:
                return np.full((size,), 1 / size)
            probabilities = np.full((size,), 0.02 / (size - 1))
            probabilities[(*plan, END)[len(prefix)]] = 0.98
            return probabilities

        return TableReading(distribution)

    def text(self, tokens):
        return " ".join(self.words[token] for token in tokens if token != END)

    def can_spell(self, character):
        return True

    def tokens(self, text):
        words = [word.lower() if word.lower() in self.words[:6] else word for word in text.split()]
        self.words += [word for word in dict.fromkeys(words) if word not in self.words]
        return tuple(map(self.words.index, words))

    def answer(self, text):
        return (*self.tokens(text), END)

    def _reply(self, asked, passage):
        words = re.findall(r"\w+", asked.lower())
        is_closed = asked.startswith("Is it true") or "OPTIONS" in asked
        if "refer to?" in asked or "an alternative to?" in asked:
            return re.search(r"the \w+|\w+(?=, please)|$", passage)[0]
        for subject, answer in re.findall(r"(\w+) is ([^.\n]+)", passage):
            if f'whose answer is "{answer}"' in asked:
                return f"What about the {subject}?"
            if subject.lower() not in words:
                continue
            if is_closed:
                return "yes" if answer in asked else "no"
            return f"The {subject} is {answer}. Cats like fish." if "sentences" in asked else answer
        return "unknown" if is_closed else "unanswerable" if passage else "perhaps"
