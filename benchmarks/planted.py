"""How often the check of written sentences catches a planted error.

    python benchmarks/planted.py REPLIES...

REPLIES are what `ask --batch --effort careful --json` printed. Each written sentence gets one wrong
figure, name or negation. A figure or name is taken from its own sources where they have another,
since that is the harder error to catch. It is caught if the sentence fails the check.
"""

import argparse
import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice, zip_longest
from pathlib import Path

from citewell.core.progress import SILENT
from citewell.core.trust.checker import MIN_ENTAILMENT, Checker
from sets import engine, table

SENTENCES = 100
_FIGURE = re.compile(r"(?<![\w.,])\d+(?:[.,]\d+)*\b")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}\b")
_VERB = re.compile(r"\b(is|are|was|were|can|will|must|should|may|does|do|did)( not)?\b(?!['’])")


def _swap(pattern: re.Pattern[str], spare: str) -> Callable[[str, str], str]:
    def swapped(sentence: str, source: str) -> str:
        others = (each for each in pattern.findall(source) if each not in sentence)
        return pattern.sub(next(others, spare), sentence, count=1)

    return swapped


def _negated(sentence: str, source: str) -> str:
    return _VERB.sub(lambda verb: verb[1] + " not" * (not verb[2]), sentence, count=1)


ERRORS = {"Figure": _swap(_FIGURE, "37"), "Name": _swap(_NAME, "Whitby"), "Negation": _negated}


def written(paths: Sequence[Path]) -> Iterator[tuple[str, str]]:
    """Each sentence that was written, with the passages that it leaned on."""
    for reply in (json.loads(line) for path in paths for line in path.read_bytes().splitlines()):
        for sentence in reply["sentences"] if reply["form"] == "written" else ():
            weighed = zip(reply["citations"], sentence["posterior"], strict=True)
            sources = (f"{c['title']}: {c['text']}" for c, weight in weighed if weight >= 0.01)
            yield sentence["text"], "\n".join(sources)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("replies", type=Path, nargs="+")
    pairs = list(written(parser.parse_args().replies))
    planted = (
        [
            (name, wrong, source)
            for right, source in pairs
            if (wrong := plant(right, source)) != right
        ]
        for name, plant in ERRORS.items()
    )
    checker = Checker(partial(engine().loader.checker, SILENT), SILENT)
    caught: dict[str, list[bool]] = {name: [] for name in ERRORS}
    in_turn = (case for cases in zip_longest(*planted) for case in cases if case)
    for name, wrong, source in islice(in_turn, SENTENCES):
        caught[name].append(checker.chance(wrong, source, source) < MIN_ENTAILMENT)
        if not caught[name][-1]:
            print(f"Missed, {name.lower()}: {wrong}")
    print(table(["Error", "Planted", "Caught"], [[n, len(c), sum(c)] for n, c in caught.items()]))


if __name__ == "__main__":
    main()
