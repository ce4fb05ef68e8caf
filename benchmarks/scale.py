"""Search, opening, editing and memory, from 1,000 to 1,000,000 synthetic passages. Linux only.

    python benchmarks/scale.py

The corpora are imported from Parquet with their vectors, which takes 4 GB of disk. "Exact" is the
same retriever with a flat FAISS index and BM25 for every passage that has any of the words.
"""

import argparse
import multiprocessing
import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import fmean, median
from typing import Any
from unittest.mock import patch

import psutil

import synthetic
from citewell.core.ingest import batch
from citewell.core.ingest.embedding import embed_pending
from citewell.core.ingest.given_vectors import GivenVectors
from citewell.core.models.loader import Loader
from citewell.core.records.questions import Request
from citewell.core.retrieval.candidates import Retriever
from citewell.core.store import index_kinds, keywords
from citewell.core.store.knowledge_base import KnowledgeBase, index_path
from citewell.core.store.vector_index import VectorIndex
from sets import WORK, table

SIZES = (1_000, 10_000, 100_000, 1_000_000)
SHARD, QUERIES, EDITS = 100_000, 100, 50


class Lookup:
    """Stands in for the encoder, whose time is left out."""

    temperature = 0.01

    def __init__(self, queries: Sequence[synthetic.Query]) -> None:
        self.encode_query = {query.text: query.vector for query in queries}.get


def build(path: Path, size: int) -> None:
    given = GivenVectors(Loader(), "trust")
    with KnowledgeBase(path, create=True) as kb:
        for start in range(sum(each.passages for each in kb.documents.all()), size, SHARD):
            shard = path.with_name(f"shard-{start}.parquet")
            synthetic.write(shard, start, min(size, start + SHARD))
            (report,) = batch.add(kb, [shard], vectors=given)
            assert (report.status, kb.documents.backlog().pending) == ("added", 0), report
            shard.unlink()
        embed_pending(kb, given.loader)


def search(kb: KnowledgeBase, queries: Sequence[synthetic.Query]) -> tuple[float, list[set[int]]]:
    """The median seconds, and each query's ten best."""
    encoder: Any = kb.vectors.encoder(), Lookup(queries)
    retriever, times, found = Retriever(kb, Request(question="", k=10), encoder), [], []
    for query in queries:
        started = time.perf_counter()
        found.append({match.passage.id for match in retriever.top(query.text)})
        times.append(time.perf_counter() - started)
    return median(times), found


def first_search(path: Path, query: synthetic.Query) -> tuple[float, float]:
    """The seconds and megabytes read, from opening the file to the first result."""
    process: Any = psutil.Process()
    started, read = time.perf_counter(), process.io_counters().read_chars
    with KnowledgeBase(path) as kb:
        search(kb, [query])
    return time.perf_counter() - started, (process.io_counters().read_chars - read) / 1e6


def edit(kb: KnowledgeBase, size: int) -> float:
    times = []
    for passage in kb.passages.get(range(1, size, size // EDITS)):
        started = time.perf_counter()
        kb.edits.edit(passage.id, f"{passage.text} Edited.")
        times.append(time.perf_counter() - started)
        stored, vector = kb.vectors.encoder(), synthetic.article(passage.id // 20)[1][:1]
        kb.edits.restore(passage.id)
        if stored:  # Restoring queued the original again.
            kb.vectors.save(stored, list(kb.vectors.next_texts(stored, 1)), vector)
    return median(times)


def measure(path: Path, size: int) -> list[str]:
    queries = synthetic.queries(size, QUERIES)
    with KnowledgeBase(path) as kb:
        kb.index.refresh()
    opening, read = first_search(path, queries[0])
    with KnowledgeBase(path) as kb:
        search(kb, synthetic.queries(size, 2 * QUERIES)[QUERIES:])  # Others, to load the index.
        ours, found = search(kb, queries)
        kb.index = VectorIndex(kb.db, path.with_name("no folder") / "exact")  # Kept in memory.
        with (
            patch.object(index_kinds, "CLUSTERED_FROM", 10**9),
            patch.object(keywords, "SHORTLISTED_FROM", 10**9),
        ):
            exact, wanted = search(kb, queries)
        editing = edit(kb, size)
    recall = fmean(len(a & b) / len(b) for a, b in zip(found, wanted, strict=True))
    files = " + ".join(f"{each.stat().st_size / 1e6:,.0f}" for each in (path, index_path(path)))
    return [
        f"{size:,}", f"{1e3 * ours:.1f}", f"{1e3 * exact:.1f}", f"{exact / ours:.1f}",
        f"{recall:.3f}", f"{opening:.2f} s, {read:.0f} MB", f"{1e3 * editing:.1f}", files,
    ]  # fmt: skip


def whole_app(path: Path, size: int) -> float:
    """The window's peak megabytes, with the real models, after 20 answers and the passage list."""
    os.environ.update(QT_QPA_PLATFORM="offscreen", CITEWELL_HOME=str(path.parent / "home"))
    from PySide6.QtWidgets import QApplication

    from window import answer, open_default, wait_for

    application = QApplication([])
    window = open_default(str(path))
    for query in synthetic.queries(size, 20):
        answer(window, query.text)
    window.tabs.setCurrentWidget(window.browser)
    wait_for(lambda: window.browser.model.rowCount() == size)
    window.close()
    application.quit()
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1e3


def apart(work: Callable[[Path, int], Any], path: Path, size: int) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        return fresh.submit(work, path, size).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=WORK, help="where the corpora are kept")
    work = parser.parse_args().work
    work.mkdir(parents=True, exist_ok=True)
    paths = {size: work / f"synthetic-{size}.citewell" for size in SIZES}
    for size, path in paths.items():
        apart(build, path, size)
    header = "Passages", "Search, ms", "Exact, ms", "Ratio", "Recall@10", "Open and search"
    rows = [apart(measure, path, size) for size, path in paths.items()]
    print(table([*header, "Edit, ms", "File + index, MB"], rows))
    print(f"The whole app at {SIZES[-1]:,}: {apart(whole_app, paths[SIZES[-1]], SIZES[-1]):.0f} MB")


if __name__ == "__main__":
    main()
