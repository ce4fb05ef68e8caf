"""Ask a manifest's questions of one knowledge base that holds all its documents.

    python benchmarks/real_files.py FOLDER

In manifest.json, each `file` has `questions`, each with its `answers` and perhaps its `page`.
"""

import json
from statistics import fmean

from citewell.core.ingest import batch
from citewell.core.ingest.embedding import embed_pending
from citewell.core.language import words
from citewell.core.records.questions import Request
from citewell.core.store.knowledge_base import KnowledgeBase
from sets import Sets, engine, table


def main() -> None:
    arguments = Sets.parser(__doc__).parse_args()
    manifest = json.loads((arguments.data / "manifest.json").read_bytes())
    arguments.work.mkdir(parents=True, exist_ok=True)
    results: dict[str, list[bool]] = {}
    with KnowledgeBase(arguments.work / "real-files.citewell", create=True) as kb:
        for entry in manifest:
            list(batch.add(kb, [arguments.data / entry["file"]], password=entry.get("password")))
        embed_pending(kb, engine().loader)
        for file, case in ((e["file"], case) for e in manifest for case in e.get("questions", ())):
            answer = engine().ask(kb, Request(question=case["question"], always_answer=True))
            text, cited = answer.text or "", answer.citations[0].passage
            is_right = cited.document == file and any(words.alike(text, a) for a in case["answers"])
            marks = {
                "Answered": not answer.is_guess,
                "Answered rightly, from the right document": is_right and not answer.is_guess,
                "The same, always answering": is_right,
            }
            if case.get("page"):
                marks["Right page first"] = (cited.document, cited.source.page) == (
                    file,
                    case["page"],
                )
            for name, mark in marks.items():
                results.setdefault(name, []).append(mark)
    rows = [[name, f"{sum(m)} of {len(m)}", f"{fmean(m):.2f}"] for name, m in results.items()]
    print(table(["", "Questions", "Share"], rows))


if __name__ == "__main__":
    main()
