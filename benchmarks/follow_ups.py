"""Second questions as Citewell understands them, against asking them bare.

    python benchmarks/follow_ups.py DATA

The cases in follow_ups.jsonl are model-labelled, and are about passages of the nq corpus.
"""

import json
from pathlib import Path

from citewell.core.language import words
from citewell.core.records.answers import Answer
from citewell.core.records.questions import Request, Turn
from sets import Row, Sets, engine, table

CASES = list(map(json.loads, Path(__file__).with_suffix(".jsonl").read_bytes().splitlines()))
METHODS = ("Understood", "Bare")


def second_turn(sets: Sets, name: str, number: int) -> Row:
    def ask(question: str, *history: Turn) -> Answer:
        return engine().ask(sets.kb(name), Request(question=question, history=history))

    first, then, answers = (CASES[number][key] for key in ("first", "then", "answers"))
    return {
        method: {
            "question": answer.question,
            "said": answer.text,
            "right": any(words.alike(answer.text or "", each) for each in answers),
        }
        for method, answer in zip(METHODS, (ask(then, ask(first).turn), ask(then)), strict=True)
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
