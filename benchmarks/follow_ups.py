"""Second questions as Citewell understands them, against asking them bare or joined to the first.

    python benchmarks/follow_ups.py DATA

The cases in follow_ups.jsonl are model-labelled, and are about passages of the nq corpus.
"""

import json
from functools import cache
from pathlib import Path

from citewell.core.language import words
from citewell.core.language.follow_ups import understand
from citewell.core.records.answers import Answer
from citewell.core.records.questions import Request
from sets import Row, Sets, engine, table

CASES = list(map(json.loads, Path(__file__).with_suffix(".jsonl").read_bytes().splitlines()))
METHODS = ("Understood", "Bare", "Joined")


def second_turn(sets: Sets, name: str, number: int) -> Row:
    @cache
    def ask(question: str) -> Answer:
        return engine().ask(sets.kb(name), Request(question=question))

    first, then, answers = (CASES[number][key] for key in ("first", "then", "answers"))
    questions = understand(then, ask(first).turn), then, f"{first} {then}"
    return {
        method: {
            "question": question,
            "said": (said := ask(question).text),
            "right": any(words.alike(said or "", each) for each in answers),
        }
        for method, question in zip(METHODS, questions, strict=True)
    }


def main() -> None:
    arguments = Sets.parser(__doc__).parse_args()
    results = Sets(arguments.data, arguments.work).run(second_turn, "nq", len(CASES))
    kinds = list(dict.fromkeys(case["kind"] for case in CASES))
    rows = []
    for method in METHODS:
        marks = [(case["kind"], row[method]) for case, row in zip(CASES, results, strict=True)]
        rights = [[mark["right"] for own, mark in marks if own == kind] for kind in kinds]
        wrong = sum(mark["said"] is not None and not mark["right"] for _, mark in marks)
        rows.append([method, *(f"{sum(each)} of {len(each)}" for each in rights), wrong])
    print(table(["Question", *(f"Right, {kind}" for kind in kinds), "Wrong answers"], rows))


if __name__ == "__main__":
    main()
