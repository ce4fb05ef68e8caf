"""Two installations' times on the same questions, taking turns.

    python benchmarks/releases.py DATA OLD_COMMAND NEW_COMMAND

Each imports the sets for itself, and answers with its own defaults. A first answer is timed from
the start of the process.
"""

import json
import os
import subprocess
import time
from pathlib import Path
from statistics import median

from sets import Sets, table

SETS = ("everyday", "nq", "squad2", "yesno", "lists", "conversations")
QUESTIONS, FIRST_ANSWERS = 15, 7


def run(command: str, home: Path, *arguments: object) -> str:
    variables = {**os.environ, "CITEWELL_HOME": str(home)}
    called = [command, *map(str, arguments), "--json"]
    return subprocess.run(called, env=variables, capture_output=True, text=True, check=True).stdout


def main() -> None:
    parser = Sets.parser(__doc__)
    parser.add_argument("commands", nargs=2)
    arguments = parser.parse_args()
    data, batch = arguments.data, arguments.work / "asked.jsonl"
    sides = [(each, arguments.work / f"home-{n}") for n, each in enumerate(arguments.commands)]
    seconds: dict[str, list[list[float]]] = {}
    for name in SETS:
        source = next(
            filter(Path.exists, (data / name / "passages.jsonl", data / name / "documents"))
        )
        lines = (data / name / "questions.jsonl").read_bytes().splitlines()
        for side in sides:
            run(*side, "add", source, "--kb", name)
        batch.write_bytes(b"\n".join(lines[:QUESTIONS]))
        replies = (run(*side, "ask", "--batch", batch, "--kb", name).splitlines() for side in sides)
        seconds[name] = [[sum(json.loads(r)["seconds"].values()) for r in own] for own in replies]
    seconds["All"] = [[each for name in SETS for each in seconds[name][n]] for n in range(2)]
    firsts = seconds["A first answer, nq"] = [[], []]
    for labelled in Sets(data, arguments.work).questions("nq")[:FIRST_ANSWERS]:
        for side, times in zip(sides, firsts, strict=True):
            started = time.perf_counter()
            run(*side, "ask", labelled.question, "--kb", "nq")
            times.append(time.perf_counter() - started)
    rows = [
        [
            name,
            len(old),
            *(f"{each:.2f}" for each in (median(old), median(new), median(new) / median(old))),
        ]
        for name, (old, new) in seconds.items()
    ]
    print(table(["Median", "Questions", "Old, s", "New, s", "Ratio"], rows))


if __name__ == "__main__":
    main()
