"""Every operation that writes, on a small home folder, for kills.py to interrupt."""

import shutil
import tarfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from citewell.core import sharing
from citewell.core.history import correcting, erasure
from citewell.core.history.file import History
from citewell.core.ingest import batch, embedding
from citewell.core.models.loader import Loader
from citewell.core.progress import Progress
from citewell.core.records.answers import Answer, Citation
from citewell.core.records.documents import Backlog
from citewell.core.records.grids import Cell
from citewell.core.records.questions import Decoding, Request
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.store.library import Library
from citewell.core.system import own_files, servers, settings
from citewell.core.text.extraction import extract
from citewell.core.text.parser import Parser
from citewell.core.text.parts import Source, Step

SECRET = "zanzibar"
_RELEASED = Path(__file__).parents[1] / "tests/app/cli"
_FILES, _LINES = 5, 20


@dataclass(frozen=True)
class Operation:
    name: str
    run: Callable[[Path], object]
    prepare: Callable[[Path], object] = lambda root: None
    is_one_step: bool = True  # It must be seen whole or not at all.
    erases: bool = False  # No byte of SECRET may stay in the home folder.
    is_repeated: bool = False  # It must be possible again, even if it had finished.


@dataclass(frozen=True)
class _Encoder:
    fingerprint: str

    def encode_passages(self, texts: Sequence[str]) -> NDArray[np.float32]:
        seeds = (np.random.default_rng(zlib.crc32(text.encode())) for text in texts)
        return np.stack([each.standard_normal(64, np.float32) for each in seeds])


class _Loader(Loader):
    def encoder(self, name: str | None, progress: Progress) -> Any:
        return _Encoder(name or "e5-small-v2")


def _parse_here(parser: Parser, path: Path, **options: object) -> Iterator[object]:
    return (each for each in extract(Source(path)) if not isinstance(each, Step))


def furnish(root: Path) -> None:
    """Each file has an edit, a mute, an answer, a correction and cells. The last is missing."""
    setattr(Parser, "parse", _parse_here)  # noqa: B010 (mypy allows no assignment to a method)
    for folder in ("files", "out"):
        (root / folder).mkdir(parents=True)
    for number in range(_FILES):
        _write(root, number)
    library = Library()
    with library.open(create=True) as kb:
        _imported(kb, batch.add(kb, [root / "files"]))
        for first in range(1, _FILES * _LINES, _LINES):
            kb.edits.edit(first, f"Edited: {kb.passages.one(first).text}")
            kb.edits.mute(first + 1)
            _correct(kb, _save(kb, first + 2))
            _keep_cell(kb, first + 2, "What is in it?")
            _correct_cell(kb, first + 2, "Whose is it?")
        kb.grid.set_columns(["What is in it?", "Whose is it?"])
        (root / "files" / f"{_FILES - 1}.jsonl").unlink()
        _imported(kb, batch.sync(kb))
    sharing.export(library, None, root / "backup.citewell", with_history=True)


def _write(root: Path, number: int, name: str = "", extra: int = 0) -> None:
    word = SECRET if number == 0 else f"cargo{number}"
    lines = (f'{{"text": "Crate {n} holds {word}."}}\n' for n in range(_LINES + extra))
    (root / "files" / f"{name or number}.jsonl").write_text("".join(lines))


def _imported(kb: KnowledgeBase, reports: Iterator[object]) -> None:
    list(reports)
    embedding.embed_pending(kb, _Loader())


def _answer(kb: KnowledgeBase, passage_id: int) -> Answer:
    cited = Citation(kb.passages.one(passage_id), 1.0, 1.0, posterior=1.0)
    # The question's spelling was corrected, with a word of the document that gets erased.
    question, asked = (f"Is {word} in passage {passage_id}?" for word in (SECRET, "zansibar"))
    text = cited.passage.text
    return Answer(question, Decoding.THOROUGH, (cited,), Backlog(), 0.0, asked=asked, text=text)


def _save(kb: KnowledgeBase, passage_id: int) -> Answer:
    answer = _answer(kb, passage_id)
    with History(kb.path) as history:
        history.entries.add(Request(question=answer.question), answer)
    return answer


def _correct(kb: KnowledgeBase, answer: Answer) -> None:
    correcting.correct(kb, answer, f"Not {answer.text}", f"It is wrong that {answer.text}")


def _keep_cell(kb: KnowledgeBase, passage_id: int, question: str) -> None:
    passage = kb.passages.one(passage_id)
    state, cell = kb.grid.state_of(passage.document_id), Cell(passage.text, passage_id)
    kb.grid.keep((passage.document_id, question), "quick", cell, 1.0, state)


def _correct_cell(kb: KnowledgeBase, passage_id: int, question: str) -> None:
    passage = kb.passages.one(passage_id)
    kb.grid.correct((passage.document_id, question), f"Not {passage.text}")


def _pin(kb: KnowledgeBase) -> None:
    with History(kb.path) as history:
        history.entries.pin([1, 2, 3], True)


def _delete_answers(kb: KnowledgeBase) -> None:
    with History(kb.path) as history:
        history.entries.delete([1, 2, 3])


def _erase(kb: KnowledgeBase) -> None:
    erasure.erase(Library(), kb, erasure.plan(Library(), kb, erasure.find(kb, ["0.jsonl"])))


def _delete(root: Path) -> None:
    for name in Library().names():
        Library().delete(name)


def _more_files(root: Path) -> None:
    for number in range(_FILES - 1, _FILES + 2):
        _write(root, number)


def _stir(root: Path) -> None:
    """One file is renamed, one renamed and changed, one changed, one goes, and one comes back."""
    for number in (0, 1, 3):
        (root / "files" / f"{number}.jsonl").unlink()
    for number, name, extra in ((0, "a", 0), (1, "b", 1), (2, "", 1), (4, "c", 0)):
        _write(root, number, name, extra)


def _released(root: Path, name: str = "released_home") -> None:
    shutil.rmtree(root / "home")
    with tarfile.open(_RELEASED / f"{name}.tar.gz") as archive:
        wanted = [each for each in archive if "citewell" in each.name or "settings" in each.name]
        archive.extractall(root, wanted, filter="data")


def _lose_released(root: Path) -> None:
    _released(root)
    Library().locate().unlink()


def _export(root: Path, with_history: bool) -> Path:
    target = root / "out" / "x"
    return sharing.export(Library(), None, target, overwrite=True, with_history=with_history)


def _export_answers(root: Path, version: str = "new") -> None:
    own_files.write(root / "out" / "answers.md", version.encode() * 10_000, force=False)


def _reword(root: Path) -> None:
    """Every line changes, the muted ones too."""
    for path in (root / "files").iterdir():
        path.write_text(path.read_text().replace("holds", "now holds"))


def _older_export(root: Path) -> None:
    with Library().open(str(_export(root, with_history=False))) as kb:
        _save(kb, 5)
    with Library().open() as kb:
        kb.edits.mute(9)


def _second_with_history(root: Path) -> None:
    Library().import_file(root / "backup.citewell", "second")


def _move_out(root: Path) -> None:
    """A kill may leave it in both places. If so, the person deletes the first."""
    target = root / "out" / "moved.citewell"
    if target.exists():
        Library().delete("second")
    else:
        Library().rename("second", str(target))


def _open(action: Callable[[KnowledgeBase], object]) -> Callable[[Path], object]:
    def run(root: Path) -> None:
        with Library().open() as kb:
            action(kb)

    return run


OPERATIONS = (
    Operation("Create", lambda root: Library().create("new")),
    Operation("Use", lambda root: Library().use("new"), lambda root: Library().create("new")),
    Operation(
        "Add",
        _open(lambda kb: _imported(kb, batch.add(kb, [kb.files.folders()[0].path]))),
        _more_files,
        is_one_step=False,
    ),
    Operation("Sync", _open(lambda kb: _imported(kb, batch.sync(kb))), _stir, is_one_step=False),
    Operation(
        "Sync, with muted text changed",
        _open(lambda kb: _imported(kb, batch.sync(kb))),
        _reword,
        is_one_step=False,
    ),
    Operation("Edit", _open(lambda kb: kb.edits.edit(7, "Another text."))),
    Operation("Mute", _open(lambda kb: kb.edits.mute(7))),
    Operation("Correct a role", _open(lambda kb: kb.roles.set(7, ["Sum"], "Sum", "level"))),
    Operation("Keep a grid's cell", _open(lambda kb: _keep_cell(kb, 7, "How big is it?"))),
    Operation("Correct a grid's cell", _open(lambda kb: _correct_cell(kb, 7, "What is in it?"))),
    Operation("Change a grid's columns", _open(lambda kb: kb.grid.set_columns(["Why?", "How?"]))),
    Operation("Forget a grid's cells", _open(lambda kb: kb.grid.forget(["What is in it?"]))),
    Operation("Add a note", _open(lambda kb: kb.edits.add_note("Note", "Some text."))),
    Operation("Undo", _open(lambda kb: kb.edits.undo())),
    Operation("Remove", _open(lambda kb: kb.documents.remove_named(["1.jsonl", "2.jsonl"]))),
    Operation("Discard kept changes", _open(lambda kb: kb.kept.discard([1, 2]))),
    Operation("Save an answer", _open(lambda kb: _save(kb, 7))),
    Operation("Pin", _open(_pin)),
    Operation("Delete answers", _open(_delete_answers)),
    Operation("Correct", _open(lambda kb: _correct(kb, _answer(kb, 7))), is_one_step=False),
    Operation(
        "Delete corrections", _open(lambda kb: correcting.delete(kb, [1])), is_one_step=False
    ),
    Operation("Erase", _open(_erase), is_one_step=False, erases=True),
    Operation("Change the encoder", _open(lambda kb: embedding.change_encoder(kb, _Loader(), "x"))),
    Operation("Rename", lambda root: Library().rename("default", "new")),
    Operation("Move to another folder", _move_out, _second_with_history, is_one_step=False),
    Operation("Duplicate", lambda root: Library().duplicate(None, "new")),
    Operation("Back up, replacing a file", partial(_export, with_history=True), _older_export),
    Operation("Export, replacing a file", partial(_export, with_history=False), _older_export),
    Operation(
        "Export answers again",
        _export_answers,
        partial(_export_answers, version="old"),
        is_repeated=True,
    ),
    Operation("Choose the effort", lambda root: settings.save(Library().home, effort="careful")),
    Operation(
        "Agree to a forwarded model",
        lambda root: servers.allow_forwarding(Library().home, "http://127.0.0.1:1", "a:cloud"),
    ),
    Operation("Import a backup", lambda root: Library().import_file(root / "backup.citewell")),
    Operation(
        "Trust",
        _open(lambda kb: kb.trust()),
        lambda root: Library().use(str(Library().import_file(root / "backup.citewell"))),
    ),
    Operation("Delete", _delete, erases=True),
    Operation("Migrate from format 1", _open(_pin), _released),
    Operation("Open a format 3 home", _open(_pin), partial(_released, name="format_3_home")),
    Operation(
        "Restore a format 1 backup",
        lambda root: Library().import_file(root / "flat.citewell"),
        _lose_released,
    ),
)
