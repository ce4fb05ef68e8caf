"""Tiny real models, a corpus in their few words, and pairs whose answer is always the same."""

import json
from itertools import permutations

from citewell.core.ingest import embedding
from citewell.core.ingest.question_files import Labelled
from tests.fakes.tiny_models import WORDS, saved, tiny_bert, tiny_t5

VOCABULARY = [*WORDS, "yes", "no", "unknown", "unanswerable", *(word.upper() for word in WORDS)]
TEXTS = [f"{x} {y} {y}" for x, y in permutations(WORDS, 2)]
PAIRS = [Labelled(f"{x} {y} {z}", ("g",)) for x, y, z in permutations("bcdef", 3)][:40]


def save(model, folder):
    return saved(model, folder, VOCABULARY)


def enrol(shelf, folder, encoder_seed=0):
    """Fills the knowledge base, and returns the generator's folder."""
    size = len(VOCABULARY) + 3
    encoder = save(tiny_bert(size, encoder_seed), folder / f"encoder {encoder_seed}")
    embedding.change_encoder(shelf.kb, shelf.engine.loader, encoder)
    shelf.put("corpus.jsonl", "\n".join(json.dumps({"text": text}) for text in TEXTS))
    return save(tiny_t5(0, size), folder / "generator")


def write_pairs(path, pairs=PAIRS):
    lines = (json.dumps({"question": each.question, "answers": each.answers}) for each in pairs)
    path.write_text("\n".join(lines))
    return path
