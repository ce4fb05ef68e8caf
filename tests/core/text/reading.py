"""Reading a file in the test's own process, and made-up prose to read."""

import random

from citewell.core.records.documents import Chunk, Notice
from citewell.core.text.extraction import extract
from citewell.core.text.parts import Source

_WORDS = "tenant shall pay the rent on time and keep every window of house in good repair"


def chunks_of(path, **options):
    return [event for event in extract(Source(path, **options)) if isinstance(event, Chunk)]


def texts_of(path, **options):
    return [chunk.text for chunk in chunks_of(path, **options)]


def lines_of(path, **options):
    return "\n".join(texts_of(path, **options)).split("\n")


def notices_of(path):
    return [event.message for event in extract(Source(path)) if isinstance(event, Notice)]


def sentences(count, seed=0):
    chance = random.Random(seed)
    return [
        " ".join(chance.choices(_WORDS.split(), k=chance.randint(6, 28))).capitalize() + "."
        for _ in range(count)
    ]
