"""Generators whose every probability is known."""

import re
import threading

import torch

END, REFUSAL = 0, 1


class TableReading:
    """`distribution(passage, prefix)` gives the next token's probabilities."""

    def __init__(self, passages, distribution):
        self._passages, self._distribution = passages, distribution

    def log_probs(self, passage, prefix):
        return torch.as_tensor(self._distribution(passage, prefix)).log()

    def decoder(self):
        return TableDecoder(self, [(passage, ()) for passage in range(self._passages)])

    def score(self, answers, progress):
        scores = torch.zeros(len(answers), self._passages, max(map(len, answers)))
        for row, answer in enumerate(answers):
            for passage in range(self._passages):
                for i, token in enumerate(answer):
                    scores[row, passage, i] = self.log_probs(passage, answer[:i])[token]
        return scores


class TableDecoder:
    def __init__(self, reading, rows):
        self._reading, self._rows = reading, rows

    def step(self):
        return torch.stack([self._reading.log_probs(*row) for row in self._rows])

    def extend(self, parents, tokens):
        rows = [self._rows[parent] for parent in parents]
        self._rows = [(z, (*prefix, t)) for (z, prefix), t in zip(rows, tokens, strict=True)]


class CopyingGenerator:
    """Given "The gate is red.", it answers "red" if asked about the gate, and otherwise refuses."""

    end_token = END
    refusals = ((REFUSAL,),)

    def __init__(self):
        self.words = ["", "unanswerable", "perhaps"]
        self.reads = 0
        self.may_read = threading.Event()
        self.may_read.set()

    def read(self, question, passages, progress):
        self.reads += 1
        while not self.may_read.wait(0.01):
            progress.check()
        plans = [self._plan(question, passage) for passage in passages]
        size = len(self.words)

        def distribution(passage, prefix):
            plan = plans[passage]
            if prefix != plan[: len(prefix)]:
                return torch.full((size,), 1 / size)
            probabilities = torch.full((size,), 0.02 / (size - 1))
            probabilities[(*plan, END)[len(prefix)]] = 0.98
            return probabilities

        return TableReading(len(passages), distribution)

    def text(self, tokens):
        return " ".join(self.words[token] for token in tokens if token != END)

    def can_spell(self, character):
        return True

    def _plan(self, question, passage):
        for subject, answer in re.findall(r"(\w+) is ([^.\n]+)", passage):
            if subject.lower() in re.findall(r"\w+", question.lower()):
                self.words += [w for w in dict.fromkeys(answer.split()) if w not in self.words]
                return tuple(map(self.words.index, answer.split()))
        return (REFUSAL,)
