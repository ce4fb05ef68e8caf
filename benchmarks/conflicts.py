"""How often "The sources disagree" appears when they do.

    python benchmarks/conflicts.py DATA [--train]

Each question's gold passage gets a copy, in another file, that gives another answer: its first
figure changed, or else another question's answer in its place.
"""

import json
import re
import tempfile
from pathlib import Path

from citewell.core.ingest import batch
from citewell.core.ingest.embedding import embed_pending
from citewell.core.language import words
from citewell.core.records.questions import Request
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.store.passages import Selection
from sets import Sets, engine

QUESTIONS = 50


def another(answer: str, names: list[str]) -> str:
    changed = re.sub(r"\d+", lambda figure: str(int(figure[0]) + 3), answer, count=1)
    return changed if changed != answer else names.pop()


def main() -> None:
    parser = Sets.parser(__doc__)
    parser.add_argument("--train", action="store_true")
    arguments = parser.parse_args()
    sets = Sets(arguments.data, arguments.work, "train" if arguments.train else "questions")
    passages = {each.source.source_id: each for each in sets.kb("nq").passages.each(Selection())}
    names = [each.answers[0] for each in sets.questions("nq") if each.answers[0].istitle()]
    planted: dict[str, str] = {}
    sides: dict[str, tuple[str, str]] = {}
    for labelled in sets.questions("nq"):
        gold, answer = passages[labelled.gold[0]], labelled.answers[0]
        if answer in gold.text and len(planted) < QUESTIONS:
            sides[labelled.question] = answer, another(answer, names)
            text = gold.text.replace(*sides[labelled.question])
            planted[labelled.question] = json.dumps({"title": gold.source.title, "text": text})
    with tempfile.TemporaryDirectory() as folder:
        copy, corpus = Path(folder, "copy.citewell"), Path(folder, "planted.jsonl")
        sets.kb("nq").db.copy_to(copy, copy)
        corpus.write_text("\n".join(planted.values()), "utf-8")
        with KnowledgeBase(copy) as kb:
            list(batch.add(kb, [corpus]))
            embed_pending(kb, engine().loader)
            answers = [engine().ask(kb, Request(question=each, task="auto")) for each in planted]
    for missed in (each for each in answers if not each.rivals):
        print(f"Missed: {missed.question} -> {missed.text}")
    found, noticed = sum(each.found for each in answers), sum(bool(each.rivals) for each in answers)
    print(f"Of {len(answers)} questions, {found} were answered, and {noticed} said so.")
    disputed = [a for a in answers if any(words.alike(a.text or "", s) for s in sides[a.asked])]
    noticed = sum(bool(each.rivals) for each in disputed)
    print(f"Of the {len(disputed)} answered with one of the two sides, {noticed} said so.")


if __name__ == "__main__":
    main()
