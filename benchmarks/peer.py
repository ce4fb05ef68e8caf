"""Careful, side by side with the same writer in llama.cpp and the top five passages in one prompt.

    python benchmarks/peer.py DATA LLAMA_SERVER GGUF

They take turns on each question, with all the cores and their models loaded. The peer is handed
Citewell's passages for nothing, and keeps its instructions' cache. Each pair of replies is added to
peer.jsonl in the work folder, and a run that is stopped carries on from there.
"""

import json
import re
import time
from pathlib import Path
from statistics import fmean, median

import httpx2
from tqdm import tqdm

from citewell.app.output import to_json
from citewell.core.evaluation import marking
from citewell.core.evaluation.outcomes import Examiner
from citewell.core.generation import prompts
from citewell.core.progress import SILENT
from citewell.core.records.questions import Request
from llama_cpp import llama_server
from sets import Row, Sets, engine, table

SET, QUESTIONS, MOST_TOKENS = "realwork", 60, 160
INSTRUCTIONS = (
    "Answer the question briefly, from the passages alone. If they don't answer it, reply: "
    "Not stated."
)
# A peer has only its words to decline with.
_REFUSAL = re.compile(
    r"\bnot stated\b|\b(?:sources?|texts?|passages?|information|documents?|context)\b"
    r"(?: provided| given)? (?:do|does)(?: not|n['’]t) (?:\w+ly )?"
    r"(?:say|state|mention|specify|provide|contain|include|explain|give|answer|address|describe)"
    r"|\b(?:is|are) no (?:\w+ )?(?:information|mention)\b"
    r"|\b(?:is|are) not (?:\w+ly )?(?:mentioned|specified)\b",
    re.IGNORECASE,
)


def chat(client: httpx2.Client, message: str) -> str:
    body = {
        "messages": [{"role": "user", "content": f"{INSTRUCTIONS}\n\n{message}"}],
        "max_tokens": MOST_TOKENS,
        "temperature": 0,
        "chat_template_kwargs": {"enable_thinking": False},
    }
    reply = client.post("v1/chat/completions", json=body).raise_for_status().json()
    return str(reply["choices"][0]["message"]["content"].strip())


def both(sets: Sets, client: httpx2.Client, number: int) -> tuple[Row, Row]:
    labelled, kb = sets.questions(SET)[number], sets.kb(SET)
    careful = Request(question="", task="auto", effort="careful")
    request = Examiner(engine(), kb, careful).posed(labelled)[0]
    started = time.perf_counter()
    ours: Row = to_json.answer(engine().ask(kb, request))
    ours["took"] = time.perf_counter() - started
    passages = "\n\n".join(map(prompts.as_read, engine().search(kb, request)))
    turns = "".join(f"User: {t.question}\nAssistant: {t.answer}\n" for t in request.history)
    started = time.perf_counter()
    said = chat(client, f"{passages}\n\n{turns}Question: {request.question}")
    is_found = not _REFUSAL.search(said.partition(". ")[0])
    theirs: Row = {"found": is_found, "answer": said if is_found else None, "written": said}
    theirs["took"] = time.perf_counter() - started
    for reply in (ours, theirs):
        reply["right"] = not (reply["found"] or labelled.answers)
        if reply["found"] and labelled.answers:
            reply["right"] = marking.is_right(labelled, reply["answer"], reply["written"])
    return ours, theirs


def _row(name: str, count: int, ours: float, theirs: float) -> list[object]:
    return [name, count, *(f"{each:.2f}" for each in (ours, theirs, ours / theirs))]


def main() -> None:
    parser = Sets.parser(__doc__)
    parser.add_argument("program", type=Path, metavar="LLAMA_SERVER")
    parser.add_argument("model", type=Path, metavar="GGUF")
    parser.add_argument("--limit", type=int, default=QUESTIONS)
    arguments = parser.parse_args()
    sets = Sets(arguments.data, arguments.work)
    engine().prepare(sets.kb(SET), Request(question="?", task="auto", effort="careful"), SILENT)
    path = sets.work / "peer.jsonl"
    with llama_server(arguments.program, arguments.model) as client, path.open("a", 1) as file:
        for number in tqdm(range(len(path.read_bytes().splitlines()), arguments.limit)):
            print(json.dumps(both(sets, client, number)), file=file)
    pairs = list(map(json.loads, path.read_bytes().splitlines()))[: arguments.limit]
    sides = list(zip(*pairs, strict=True))
    shown = [[r["right"] for r in side if r["found"]] for side in sides]
    figures = [
        ("Right", len(pairs), [fmean(r["right"] for r in side) for side in sides]),
        ("Right, of shown", len(pairs), list(map(fmean, shown))),
        ("Median, s", len(pairs), [median(r["took"] for r in side) for side in sides]),
    ]
    rows = [_row(name, count, *two) for name, count, two in figures]
    print(table(["", "Questions", "Careful", "Peer", "Ratio"], rows))


if __name__ == "__main__":
    main()
