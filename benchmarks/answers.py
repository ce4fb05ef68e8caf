"""Recall, exact match and F1 for each decoding, and how often "not found" is said.

    python benchmarks/answers.py DATA/nq --limit 200

The folder holds passages.jsonl and question sets as JSON Lines of {question, answers, gold}.
"""

import argparse
import json
import re
import statistics
import string
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from citewell.core.answers import Request
from citewell.core.engine import Engine
from citewell.core.ingest import batch
from citewell.core.ingest.embedding import embed_pending
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.store.passages import Selection


@dataclass(frozen=True)
class Question:
    text: str
    answers: list[str]
    gold: list[str]


def words(text: str) -> list[str]:
    """SQuAD's normalisation: no case, punctuation or articles."""
    bare = text.lower().translate(str.maketrans("", "", string.punctuation))
    return re.sub(r"\b(a|an|the)\b", " ", bare).split()


def f1(given: list[str], right: list[str]) -> float:
    shared = (Counter(given) & Counter(right)).total()
    return 2 * shared / (len(given) + len(right)) if shared else 0.0


def accuracy(engine: Engine, kb: KnowledgeBase, question: Question) -> Iterator[tuple[str, float]]:
    comparison = engine.compare(kb, Request(question=question.text, always_answer=True))
    yield "recall@5", any(c.passage.source.source_id in question.gold for c in comparison.passages)
    rights = [words(right) for right in question.answers]
    for answer in comparison.answers:
        given, name = words(answer.text or ""), answer.decoding.value
        yield f"{name}: exact match", given in rights
        yield f"{name}: F1", max(f1(given, right) for right in rights)
        yield (
            f"{name}: gold cited first",
            answer.citations[0].passage.source.source_id in question.gold,
        )


def abstention(
    engine: Engine, kb: KnowledgeBase, question: Question
) -> Iterator[tuple[str, float]]:
    """Ask, then mute each passage that is gold or holds a right answer, and ask again."""
    request = Request(question=question.text)
    yield "answered", engine.ask(kb, request).found
    rights = [f" {' '.join(words(right))} " for right in question.answers]
    bearing = [
        passage.id
        for passage in kb.passages.each(Selection())
        for text in [f" {' '.join(words(f'{passage.heading} {passage.text}'))} "]
        if passage.source.source_id in question.gold or any(right in text for right in rights)
    ]
    with kb.db.writing():
        for passage_id in bearing:
            kb.edits.mute(passage_id)
    try:
        yield "answered with the evidence muted", engine.ask(kb, request).found
    finally:
        with kb.db.writing():
            for passage_id in bearing:
                kb.edits.restore(passage_id)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--questions", default="questions.jsonl")
    parser.add_argument("--limit", type=int)
    parser.add_argument("--not-found", action="store_true", help="measure abstention instead")
    parser.add_argument("--kb", type=Path, help="keep the embedded corpus here, for later runs")
    arguments = parser.parse_args()
    lines = (arguments.folder / arguments.questions).read_bytes().splitlines()[: arguments.limit]
    questions = [Question(q["question"], q["answers"], q["gold"]) for q in map(json.loads, lines)]
    engine, measure = Engine(), abstention if arguments.not_found else accuracy
    results: defaultdict[str, list[float]] = defaultdict(list)
    with (
        tempfile.TemporaryDirectory() as scratch,
        KnowledgeBase(arguments.kb or Path(scratch, "kb.citewell"), create=True) as kb,
    ):
        list(batch.add(kb, [arguments.folder / "passages.jsonl"]))
        embed_pending(kb, engine.loader)
        for question in tqdm(questions):
            for name, value in measure(engine, kb, question):
                results[name].append(float(value))
    print(f"{arguments.folder.name}, {len(questions)} questions, with 95% intervals")
    for name, values in results.items():
        margin = 1.96 * statistics.stdev(values) / len(values) ** 0.5
        print(f"{name:45} {statistics.mean(values):.3f} ± {margin:.3f}")


if __name__ == "__main__":
    main()
