"""Turns one language of XQuAD (Artetxe et al., 2020) into a set like the others.

    python benchmarks/xquad.py xquad.de.json DATA/xquad-de

Every paragraph is a passage. The questions are shuffled, so that the first ones span the articles.
"""

import argparse
import json
import random
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    articles = json.loads(arguments.file.read_bytes())["data"]
    paragraphs = [each for article in articles for each in article["paragraphs"]]
    passages = [{"id": str(n), "text": each["context"]} for n, each in enumerate(paragraphs)]
    questions = [
        {"question": q["question"], "answers": [a["text"] for a in q["answers"]], "gold": [str(n)]}
        for n, each in enumerate(paragraphs)
        for q in each["qas"]
    ]
    random.Random(0).shuffle(questions)
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for name, rows in (("passages", passages), ("questions", questions)):
        lines = (f"{json.dumps(row)}\n" for row in rows)
        (arguments.folder / f"{name}.jsonl").write_text("".join(lines))


if __name__ == "__main__":
    main()
