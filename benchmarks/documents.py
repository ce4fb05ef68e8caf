"""Check the readers against a folder of documents and its manifest.json.

    python benchmarks/documents.py FOLDER [NAME...]

The manifest lists each `file` with `phrases` that reading it must give, text that must be
`absent`, what to `expect` ("text", "ocr" or "password") and any `password`. White space is
collapsed before comparing. The exit status is 1 if any file falls short.
"""

import argparse
import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from citewell.core.errors import UnreadableFileError
from citewell.core.records.documents import Chunk
from citewell.core.text.parser import Parser


@dataclass(frozen=True, slots=True)
class Result:
    chunks: int
    whole: int  # Phrases that lie inside a single chunk.
    faults: list[str]


def check(parser: Parser, folder: Path, entry: dict[str, Any]) -> Result:
    try:
        events = list(parser.parse(folder / entry["file"], password=entry.get("password")))
    except UnreadableFileError as error:
        return Result(0, 0, [str(error)])
    chunks = [event for event in events if isinstance(event, Chunk)]
    texts = [" ".join(chunk.text.split()) for chunk in chunks]
    everything = " ".join(texts)
    faults = [f"missing: {phrase}" for phrase in entry["phrases"] if phrase not in everything]
    faults += [f"present: {debris}" for debris in entry["absent"] if debris in everything]
    if entry["expect"] == "ocr" and not all(chunk.ocr for chunk in chunks):
        faults.append("not labelled as read by OCR")
    whole = sum(any(phrase in text for text in texts) for phrase in entry["phrases"])
    return Result(len(chunks), whole, faults)


def main() -> int:
    options = argparse.ArgumentParser(description="Check the readers against a manifest.")
    options.add_argument("folder", type=Path, help="holds the documents and manifest.json")
    options.add_argument("names", nargs="*", help="check only files whose names contain these")
    arguments = options.parse_args()
    manifest = json.loads((arguments.folder / "manifest.json").read_text(encoding="utf-8"))
    names = arguments.names or [""]
    entries = [entry for entry in manifest if any(name in entry["file"] for name in names)]
    passed = whole = 0
    with Parser() as parser:
        for entry in entries:
            result = check(parser, arguments.folder, entry)
            passed += not result.faults
            whole += result.whole
            verdict = "FAIL" if result.faults else "ok"
            counts = f"{result.chunks:5} chunks  {result.whole}/{len(entry['phrases'])} whole"
            print(f"{verdict:4} {entry['file']:42} {counts}", *result.faults, sep="\n     ")
    phrases = sum(len(entry["phrases"]) for entry in entries)
    print(f"{passed} of {len(entries)} files pass; {whole} of {phrases} phrases are in one chunk")
    return int(passed < len(entries))


if __name__ == "__main__":
    sys.exit(main())
