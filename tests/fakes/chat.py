"""A chat model with known probabilities, which does with each source what a test tells it to."""

import math
import re
from dataclasses import dataclass

import numpy as np

from tests.fakes.generators import END, TableReading

SIZE = 400


@dataclass(frozen=True)
class Script:
    says: str
    answers: float = 5.0  # The log odds that its source answers.
    verdict: float = 5.0
    quotes: str = ""  # What it gives when it is asked to copy, if that isn't what it says.


class ScriptedChat:
    """`scripts` are by a word of the source. It would rather open with `blurts`, if that is set."""

    end_token, style, is_lazy = END, "chat", True

    def __init__(self):
        self.words, self.scripts, self.asked, self.blurts = [""], {}, [], ""

    def tokens(self, text):
        pieces = re.findall(r"\s*(?:\w+|\S)", text)
        self.words += [each for each in dict.fromkeys(pieces) if each not in self.words]
        return tuple(map(self.words.index, pieces))

    def text(self, tokens):
        return "".join(self.words[token] for token in tokens)

    def read(self, prompt, passages, progress):
        self.asked += [(passage, prompt.after) for passage in passages]
        scripts = [
            next((s for word, s in self.scripts.items() if word in passage), Script("", -20.0))
            for passage in passages
        ]
        if "Copy the" in prompt.after:
            copies = [f'"{each.quotes or each.says}" is what it says.' for each in scripts]
            return TableReading(lambda z, prefix: self._next(copies[z], prefix))
        if not re.search("Yes(,| or) No", prompt.after):
            return TableReading(lambda z, prefix: self._next(scripts[z].says, prefix))
        script, is_verdict = scripts[0], re.search("Going by|What decides|Unknown", prompt.after)
        yes = math.exp(script.verdict if is_verdict else script.answers)
        unknown = (yes + 1) / math.exp(script.answers) if "Unknown" in prompt.after else 1e-30
        labels = np.full(SIZE, 1e-30)
        labels[[self.tokens(word)[0] for word in ("Yes", "No", "Unknown")]] = yes, 1, unknown
        return TableReading(lambda *_: labels / labels.sum())

    def _next(self, says, prefix):
        probabilities = np.full(SIZE, 1e-6)
        for text, chance in (
            (says, 0.4 if self.blurts and not prefix else 0.99),
            (self.blurts, 0.5),
        ):
            plan = (*self.tokens(text), END)
            if text and prefix == plan[: len(prefix)]:
                probabilities[plan[len(prefix)]] = chance
        if probabilities.max() < 0.1:
            probabilities[END] = 0.01
        return probabilities
