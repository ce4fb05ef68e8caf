"""A generator in this process, as a writer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile

from citewell.core.errors import WriterError
from citewell.core.models.generator import TextGenerator
from citewell.core.models.protocols import UNFINISHED, Prompt
from citewell.core.models.runtimes.tree import Tree, TreeReading
from citewell.core.progress import Progress

_GUESSES = ((3, 5), (2, 3), (1, 1))  # After so many tokens that match, so many are guessed.


@dataclass(frozen=True)
class LocalWriter:
    name: str
    generator: TextGenerator

    def write(
        self, instructions: str, message: str, limit: int, progress: Progress
    ) -> Iterator[str]:
        generator = self.generator
        windows = generator.windows(Prompt(f"{instructions}\n\n", ""), message)
        if len(windows) > 1:
            raise WriterError(f"The text is too long for {self.name}. Choose another writer.")
        reading = generator.start_reading([windows], progress)
        assert isinstance(reading, TreeReading)
        every = likeliest(reading.tree([0], progress), windows[0])
        tokens, said = list[int](), ""
        for token in islice(takewhile(generator.end_token.__ne__, every), limit):
            progress.report("Writing the answer")
            tokens.append(token)
            text = generator.text(tuple(tokens)).rstrip(UNFINISHED)
            if piece := text[len(said) :]:
                said = text
                yield piece


def likeliest(tree: Tree, prompt: Sequence[int]) -> Iterator[int]:
    """Greedy decoding, without end.

    An answer often repeats its sources, and a few tokens cost little more to feed than one. So each
    pass also feeds a guess from the prompt, and keeps as much of it as the model agrees with.
    """
    known, leaf, token = list(prompt), -1, tree.roots[0]
    while True:
        guess, first = _guess(known), len(tree.paths)
        parents = [leaf, *range(first, first + len(guess))]
        best = tree.grow(parents, [token, *guess], [0] * len(parents)).argmax(-1).tolist()
        for place, guessed in enumerate([*guess, None]):
            leaf, token = first + place, best[place]
            known.append(token)
            yield token
            if token != guessed:
                break


def _guess(known: list[int]) -> list[int]:
    """What followed the latest tokens when they last came."""
    for matched, count in _GUESSES:
        for end in range(len(known) - 1, matched - 1, -1):
            if known[end - matched : end] == known[-matched:]:
                return known[end : end + count]
    return []
