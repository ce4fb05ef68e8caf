"""What the benchmarks share: the data sets as knowledge bases, and work that resumes.

A set is a folder with passages.jsonl or documents/, and questions.jsonl and perhaps train.jsonl.
The set "workplace" is the project's own: its questions are here, and git fetches its documents.
"""

import argparse
import json
import multiprocessing
import os
import subprocess
import tempfile
import tomllib
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from tqdm import tqdm

from citewell.core.engine import Engine
from citewell.core.ingest import batch
from citewell.core.ingest.embedding import embed_pending
from citewell.core.ingest.question_files import Labelled, read_labelled
from citewell.core.models.loader import Loader
from citewell.core.records.questions import Precision
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.system.native import cores

ROOT = Path(__file__).parent.parent
WORK = ROOT / "build" / "benchmarks"
_HELD_OUT = 100
Row = dict[str, Any]


@cache
def engine(precision: Precision = "auto") -> Engine:
    return Engine(Loader(precision))


@dataclass(frozen=True)
class Sets:
    data: Path
    work: Path  # Embedded corpora and results so far. Delete it to measure afresh.
    split: str = "questions"  # Or "train", for choosing settings.

    @staticmethod
    def parser(description: str | None) -> argparse.ArgumentParser:
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("data", type=Path, help="the folder that holds the sets")
        parser.add_argument("--work", type=Path, default=WORK)
        return parser

    @cache  # noqa: B019 - There is one for the life of the process.
    def kb(self, name: str, precision: Precision = "auto") -> KnowledgeBase:
        self.work.mkdir(parents=True, exist_ok=True)
        suffix = "" if precision == "auto" else f"-{precision}"
        kb = KnowledgeBase(self.work / f"{name}{suffix}.citewell", create=True)
        sources = Path(__file__).with_name(f"{name}.toml")
        folder = _fetched(sources, self.work / name) if sources.exists() else self.data / name
        paths = [
            path for path in (folder / "passages.jsonl", folder / "documents") if path.exists()
        ]
        list(batch.add(kb, paths[:1]))
        embed_pending(kb, engine(precision).loader)
        return kb

    @cache  # noqa: B019
    def questions(self, name: str) -> list[Labelled]:
        """A set with no training questions lends those after its first hundred, or has ours."""
        path, ours = (
            self.data / name / f"{self.split}.jsonl",
            Path(__file__).with_name(f"{name}.jsonl"),
        )
        if path.exists() or ours.exists():
            return read_labelled(path if path.exists() else ours)
        return read_labelled(path.with_stem("questions"))[_HELD_OUT:]

    def run(self, task: Callable[["Sets", str, int], Row], name: str, count: int) -> list[Row]:
        """`task` on a set's first questions, in a process for each core. Done ones are kept."""
        path = self.work / f"{task.__name__}-{name}.{self.split}"
        rows = list(map(json.loads, path.read_bytes().splitlines())) if path.exists() else []
        if len(rows) < count:
            self.kb(name)
            with path.open("a", buffering=1) as file:
                left = range(len(rows), count)
                results = _pool().map(task, [self] * len(left), [name] * len(left), left)
                for row in tqdm(results, path.stem, len(left)):
                    file.write(json.dumps(row) + "\n")
                    rows.append(row)
        return rows[:count]


def _fetched(sources: Path, folder: Path) -> Path:
    """The folder, with the documents that the file of sources lists, each as of its commit."""
    for source in tomllib.loads(sources.read_text("utf-8"))["source"]:
        paths = {folder / "documents" / name: path for name, path in source["files"].items()}
        if all(map(Path.exists, paths)):
            continue
        with tempfile.TemporaryDirectory() as clone:
            git = ["git", "-C", clone]
            subprocess.check_call([*git, "init", "--quiet", "--bare"])
            subprocess.check_call(
                [*git, "fetch", "--depth=1", source["repository"], source["commit"]]
            )
            for target, path in paths.items():
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(subprocess.check_output([*git, "show", f"FETCH_HEAD:{path}"]))
    return folder


@cache
def _pool() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(cores(), multiprocessing.get_context("spawn"), _use_one_thread)


def _use_one_thread() -> None:
    os.environ["OMP_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = "1"


def table(header: Sequence[object], rows: Sequence[Sequence[object]]) -> str:
    """As Markdown."""
    lines = [f"| {' | '.join(map(str, row))} |" for row in (header, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(header), *lines[1:]])
