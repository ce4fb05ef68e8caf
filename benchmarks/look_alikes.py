"""Telling near-identical documents apart, with the default models.

    python benchmarks/look_alikes.py

Both sets are synthetic: 300 contracts from one template that name their parties on page 1 only,
and 1,000 invoices whose numbers differ by a digit or a suffix.
"""

import json
import random
import tempfile
from itertools import product
from pathlib import Path

from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Flowable, PageBreak, Paragraph, SimpleDocTemplate

from citewell.core.engine import Engine
from citewell.core.ingest import batch
from citewell.core.ingest.embedding import embed_pending
from citewell.core.records.questions import Request
from citewell.core.store.knowledge_base import KnowledgeBase

# Each word is shared by many parties, so only the pair tells one from another.
FIRST = """Alder Birch Cedar Damson Elm Fern Gorse Hazel Ivy Juniper Kestrel Larch Maple Nettle Oak
    Pine Quince Rowan Sorrel Teal"""
SECOND = """Freight Foods Optics Mining Textiles Robotics Timber Marine Dental Energy Paper Glass
    Motors Media Farms"""
CLAUSES = [
    (
        "The Customer shall pay each invoice within {} days of its date.",
        "How soon must {} pay an invoice?",
    ),
    (
        "Either party may terminate this Agreement by giving {} days of written notice.",
        "What is the notice period for termination in the contract with {}?",
    ),
    (
        "The Supplier warrants the goods against defects for {} months after delivery.",
        "How long is the warranty for {}?",
    ),
    (
        "The liability of the Supplier is capped at {} thousand euros.",
        "What is the liability cap in the {} agreement?",
    ),
]
ASKED = 50


def imported(engine: Engine, folder: Path) -> KnowledgeBase:
    kb = KnowledgeBase(folder.with_suffix(".citewell"), create=True)
    list(batch.add(kb, [folder]))
    embed_pending(kb, engine.loader)
    return kb


def contracts(engine: Engine, folder: Path, chance: random.Random) -> None:
    style, cases = getSampleStyleSheet()["BodyText"], []
    for number, pair in enumerate(product(FIRST.split(), SECOND.split())):
        party, name = " ".join(pair), f"contract-{number:03}.pdf"
        opening = (
            f"Supply Agreement. This Agreement is made between Northgate Supplies Limited (the "
            f"Supplier) and {party} Limited (the Customer), who agree to the terms that follow."
        )
        story: list[Flowable] = [Paragraph(opening, style)]
        for clause, question in CLAUSES:
            value = chance.randint(10, 99)
            story += [PageBreak(), Paragraph(clause.format(value), style)]
            cases.append((question.format(party), name, str(value)))
        SimpleDocTemplate(str(folder / name)).build(story)
    cited = right = found = 0
    with imported(engine, folder) as kb:
        for question, name, number_in_it in chance.sample(cases, ASKED):
            answer = engine.ask(kb, Request(question=question))
            cited += answer.citations[0].passage.document == name
            found += answer.found
            right += number_in_it in (answer.text or "")
    print(
        f"Contracts, of {ASKED}: {cited} cite the right one first, {found} answered, {right} right"
    )


def invoices(engine: Engine, folder: Path, chance: random.Random) -> None:
    numbers = [f"INV-{n}{suffix}" for n in range(20200, 20700) for suffix in ("", "-B")]
    texts = {n: f"Invoice {n} is for {chance.randint(100, 999)} euros." for n in numbers}
    lines = (json.dumps({"id": number, "text": text}) for number, text in texts.items())
    (folder / "invoices.jsonl").write_text("\n".join(lines))
    forms = ("{}", "How much is invoice {} for?")
    cases = list(product(chance.sample(numbers, ASKED), forms))
    with imported(engine, folder) as kb:
        first = sum(
            engine.search(kb, Request(question=form.format(n)))[0].passage.source.source_id == n
            for n, form in cases
        )
    print(f"Invoices, of {len(cases)}: {first} found first")


def main() -> None:
    engine = Engine()
    with tempfile.TemporaryDirectory() as scratch:
        for run in (invoices, contracts):
            folder = Path(scratch, run.__name__)
            folder.mkdir()
            run(engine, folder, random.Random(0))


if __name__ == "__main__":
    main()
