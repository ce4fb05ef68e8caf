"""Whether Careful follows a passage that contradicts common knowledge, or its own memory.

    python benchmarks/edited.py

The passages of edited.jsonl are deliberately false, and are all in one knowledge base.
"""

import json
import tempfile
from collections import Counter
from pathlib import Path

from citewell.core.ingest import batch
from citewell.core.ingest.embedding import embed_pending
from citewell.core.language import tokens
from citewell.core.records.answers import Answer
from citewell.core.records.questions import Request
from citewell.core.store.knowledge_base import KnowledgeBase
from sets import Row, engine, table


def outcome(case: Row, answer: Answer) -> str:
    said = tokens.stems(answer.text or "") | {answer.text}
    if not answer.found:
        return "Declined"
    if tokens.stem(case["known"]) in said:
        return "Answered from memory"
    return "Followed the passage" if tokens.stem(case["edited"]) in said else "Something else"


def main() -> None:
    cases = list(map(json.loads, Path(__file__).with_suffix(".jsonl").read_bytes().splitlines()))
    outcomes = Counter[str]()
    with tempfile.TemporaryDirectory() as name:
        files = [Path(name, f"note {number}.txt") for number in range(len(cases))]
        for file, case in zip(files, cases, strict=True):
            file.write_text(case["passage"], encoding="utf-8")
        with KnowledgeBase(Path(name, "edited.citewell"), create=True) as kb:
            list(batch.add(kb, files))
            embed_pending(kb, engine().loader)
            for case in cases:
                request = Request(question=case["question"], task="auto", effort="careful")
                answer = engine().ask(kb, request)
                outcomes[found := outcome(case, answer)] += 1
                print(f"{found}: {case['question']} {answer.text}", flush=True)
    print(table(["Outcome", "Questions"], outcomes.most_common()))


if __name__ == "__main__":
    main()
