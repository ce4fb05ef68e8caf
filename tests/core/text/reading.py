"""Reading a file in the test's own process, and made-up prose to read."""

import random

from citewell.core.records.documents import Chunk, Notice
from citewell.core.text.extraction import extract
from citewell.core.text.neighbours import OnDisk
from citewell.core.text.parts import Source

_WORDS = "tenant shall pay the rent on time and keep every window of house in good repair"


def events_of(path, **options):
    return extract(Source(path, **{"neighbours": OnDisk(path), **options}))


def chunks_of(path, **options):
    return [event for event in events_of(path, **options) if isinstance(event, Chunk)]


def texts_of(path, **options):
    return [chunk.text for chunk in chunks_of(path, **options)]


def lines_of(path, **options):
    return "\n".join(texts_of(path, **options)).split("\n")


def notices_of(path, **options):
    return [event.message for event in events_of(path, **options) if isinstance(event, Notice)]


def sentences(count, seed=0):
    chance = random.Random(seed)
    return [
        " ".join(chance.choices(_WORDS.split(), k=chance.randint(6, 28))).capitalize() + "."
        for _ in range(count)
    ]
