"""A generator in this process, as a writer."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from citewell.core.errors import CutOffError, WriterError
from citewell.core.models.generator import TextGenerator
from citewell.core.models.protocols import UNFINISHED, Decoder, Prompt
from citewell.core.progress import Progress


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
        every = likeliest(reading.decoder([0], progress))
        tokens, said = list[int](), ""
        for token in takewhile(generator.end_token.__ne__, every):
            if len(tokens) == limit:
                raise CutOffError(f"{self.name} didn't finish its reply. Ask a narrower question.")
            progress.report("Writing the answer")
            tokens.append(token)
            text = generator.text(tuple(tokens)).rstrip(UNFINISHED)
            if piece := text[len(said) :]:
                said = text
                yield piece


def likeliest(decoder: Decoder) -> Iterator[int]:
    """Yield the likeliest next token for ever. The caller decides when to stop."""
    while True:
        yield (token := int(decoder.step()[0].argmax()))
        decoder.extend([0], [token])
