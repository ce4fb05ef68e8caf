"""Whatever a person does, in any order, nothing of theirs is lost, and nothing leaks."""

import json
import shutil
import tempfile
from contextlib import nullcontext
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from citewell.app.output import exports, to_json
from citewell.core import sharing
from citewell.core.engine import Engine
from citewell.core.errors import RequestError
from citewell.core.history import correcting, erasure
from citewell.core.store.library import Library
from tests.fakes.encoders import FakeLoader
from tests.fakes.shelf import Shelf, corpus, holding

picks = st.integers(0, 99)


@dataclass
class File:
    """Every word of its own has its mark in it."""

    mark: str
    lines: list[str]
    path: Path | None = None  # None while it is away.
    stored: tuple[Path, list[str]] | None = None  # As a sync last saw it.
    is_listed: bool = False
    is_erased: bool = False
    work: dict[str, tuple[str, str]] = field(default_factory=dict)  # By line: text and state.


class Diary:
    """A file of prose, whose paragraphs each have a code. It changes under the person's mutes."""

    NAME = "diary.md"

    def __init__(self, shelf):
        self.shelf, self.muted, self.left_out = shelf, set(), set()
        self.path = shelf.folder / self.NAME
        self.paragraphs = {f"pin{n}z": self.paragraph(n, 0) for n in range(4)}
        self.write()

    def paragraph(self, n, version):
        return f"Door{n} opens with pin{n}z on day{n}v{version}. " + f"It is room{n}. " * 25

    def listed(self):
        return [code for code in self.paragraphs if code not in self.left_out]

    def write(self):
        paragraphs = (self.paragraphs[code] for code in self.listed())
        self.shelf.write(self.path, "\n\n".join(["This is a diary.", *paragraphs]))

    def mute(self, which):
        for passage in self.shelf.passages(words=f"pin{which % 4}z"):
            self.shelf.kb.edits.mute(passage.id)
            self.muted |= {code for code in self.paragraphs if code in passage.text}

    def change(self, which, way, number):
        code = f"pin{which % 4}z"
        if way == "reword":
            self.paragraphs[code] = self.paragraph(which % 4, number)
        elif way == "append":
            self.paragraphs[code] += f"See page{number}. "
        elif way == "move":
            self.paragraphs[code] = self.paragraphs.pop(code)
        elif way == "leave out":
            self.left_out ^= {code}
        else:
            self.path.unlink()
            self.path = self.shelf.folder / f"year{number}" / self.NAME
        self.write()


class AnyDay(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root, self.numbers = Path(tempfile.mkdtemp()).resolve(), count(10)
        self.library = Library(self.root / "home")
        self.shelf = Shelf(
            self.library.open(create=True), Engine(FakeLoader()), self.root / "files"
        )
        self.shelf.folder.mkdir()
        self.shelf.add(self.shelf.folder)
        self.files, self.saved, self.corrections = [], [], []
        self.diary = Diary(self.shelf)
        self.shelf.kb.edits.add_note("Keys", "Vorthak has the keys.")

    def pick(self, number, condition):
        fitting = [file for file in self.files if condition(file)]
        return [fitting[number % len(fitting)]] if fitting else []

    def place(self, file, is_new_name):
        """They all have the same name, in different folders."""
        old = file.path
        if is_new_name or not (old or file.stored):
            file.path = self.shelf.folder / str(next(self.numbers)) / "notes.jsonl"
        else:
            file.path = old or file.stored[0]
        self.shelf.write(file.path, corpus(*file.lines))
        if old and old != file.path:
            old.unlink()

    def line(self, mark):
        number = next(self.numbers)
        return f"The key{number} is {mark}{number}."

    def passage(self, file, number):
        own = [p for p in self.shelf.passages() if p.source.text in file.lines]
        return own[number % len(own)]

    @initialize()
    def start(self):
        for _ in range(3):
            self.add()
        self.sync()
        self.mute_a_paragraph(0)
        for which in range(3):
            self.edit_or_mute(which, 0, mutes=which == 0)
            self.save(which, 1, corrects=which == 0)

    @rule()
    def add(self):
        mark = f"zq{next(self.numbers)}x"
        self.files.append(File(mark, [self.line(mark), self.line(mark)]))
        self.place(self.files[-1], is_new_name=True)

    @rule(which=picks, number=picks, mutes=st.booleans())
    def edit_or_mute(self, which, number, mutes):
        for file in self.pick(which, lambda file: file.is_listed):
            passage = self.passage(file, number)
            text, state = file.work.get(passage.source.text, (passage.source.text, "active"))
            if mutes:
                state = "muted"
                self.shelf.kb.edits.mute(passage.id)
            else:
                text = self.line(file.mark)
                self.shelf.kb.edits.edit(passage.id, text)
            file.work[passage.source.text] = text, state

    @rule(which=picks, is_new_name=st.booleans(), is_changed=st.booleans())
    def rename_change_or_bring_back(self, which, is_new_name, is_changed):
        for file in self.pick(which, lambda file: True):
            if is_changed and not file.is_erased:
                file.lines = [self.line(file.mark), *file.lines]
            self.place(file, is_new_name)

    @rule(which=picks, is_everything=st.booleans())
    def move_away(self, which, is_everything):
        there = [file for file in self.files if file.path]
        for file in there if is_everything else self.pick(which, there.__contains__):
            file.path.unlink()
            file.path = None
        self.sync()

    @rule()
    def sync(self):
        self.shelf.sync()
        for file in (file for file in self.files if not file.is_erased):
            file.is_listed = file.path is not None
            file.stored = (file.path, file.lines) if file.path else file.stored

    @rule(which=picks, number=picks, corrects=st.booleans())
    def save(self, which, number, corrects):
        for file in self.pick(which, lambda file: file.is_listed):
            passage = self.passage(file, number)
            if passage.state == "active":
                question = f"{passage.text.split()[1]} on day {next(self.numbers)}?"
                answer = self.shelf.save(question)
                assert file.mark in answer.text
                self.saved.append((question, answer.text))
                if corrects:
                    self.corrections.append(f"{file.mark}right")
                    correcting.correct(self.shelf.kb, answer, self.corrections[-1], None)

    @rule(is_history_lost=st.booleans())
    def back_up_lose_and_import(self, is_history_lost):
        backup = self.root / "backup.citewell"
        sharing.export(self.library, None, backup, overwrite=True, with_history=True)
        self.shelf.kb.close()
        if is_history_lost:
            self.library.delete(self.library.current())
        else:
            self.library.locate().unlink()
        self.open(self.library.import_file(backup, f"kb{next(self.numbers)}", trust=True))

    @rule(which=picks)
    def mute_a_paragraph(self, which):
        self.diary.mute(which)

    @rule(which=picks, way=st.sampled_from(["reword", "append", "move", "leave out", "rename"]))
    def change_the_diary(self, which, way):
        self.diary.change(which, way, next(self.numbers))
        self.sync()

    @rule()
    def share(self):
        out, theirs = self.root / "out", Library(self.root / "theirs")
        out.mkdir(exist_ok=True)
        shared = sharing.export(self.library, None, out / "shared", overwrite=True)
        work = [(line, *now) for file in self.files for line, now in file.work.items()]
        taken_out = [*(line for line, *_ in work), *(t for _, t, state in work if state == "muted")]
        away = [file.mark for file in self.files if file.is_erased]
        assert holding(out, *taken_out, *away, *self.diary.muted, self.root.name) == []
        with theirs.open(str(shared)) as kb:
            assert Shelf(kb, None, None).texts() == self.answerable()

    @rule(which=picks, is_forced=st.booleans())
    def export_answers(self, which, is_forced):
        """To one of a few names, where the person may have put a file of their own."""
        target, is_theirs = self.root / f"{which % 3}.json", which % 2
        if is_theirs:
            target.write_text("Mine.")
        was_theirs = target.exists() and target.read_text() == "Mine."
        with pytest.raises(RequestError) if was_theirs and not is_forced else nullcontext():
            exports.write(target, [], is_forced)
        assert (target.read_text() == "Mine.") == (was_theirs and not is_forced)

    @rule(which=picks)
    def ask_one_document_about_the_note(self, which):
        for file in self.pick(which, lambda file: file.is_listed):
            only = (self.passage(file, 0).document_id,)
            answer = self.shelf.ask("Who is Vorthakk?", task="auto", documents=only)
            others = [each.mark for each in self.files if each is not file]
            said = json.dumps(to_json.answer(answer)).replace("Vorthakk", "")
            assert [word for word in ("Vorthak", *others) if word in said] == []

    def answerable(self):
        return [each.text for each in self.shelf.passages() if each.state == "active"]

    @invariant()
    def a_mute_follows_its_text_and_hides_no_other(self):
        shown = " ".join(self.answerable())
        codes = [code for code in self.diary.paragraphs if code in shown]
        assert codes == [code for code in self.diary.listed() if code not in self.diary.muted]

    @rule()
    def rename_the_knowledge_base(self):
        self.shelf.kb.close()
        self.open(self.library.rename(self.library.current(), f"kb{next(self.numbers)}"))

    def open(self, path):
        self.library.use(str(path))
        self.shelf.kb = self.library.open()

    @rule(which=picks)
    def erase(self, which):
        for file in self.pick(which, lambda f: f.stored and f.stored[1] == f.lines):
            kb, file.is_erased, file.is_listed, file.work = self.shelf.kb, True, False, {}
            plan = erasure.plan(self.library, kb, erasure.find(kb, [str(file.stored[0])]))
            erasure.erase(self.library, kb, plan)
            self.saved = [each for each in self.saved if file.mark not in each[1]]
            self.corrections = [each for each in self.corrections if file.mark not in each]

    @invariant()
    def nothing_is_lost(self):
        changed = (p for p in self.shelf.passages(changed=True) if p.document != Diary.NAME)
        in_place = {p.source.text: (p.text, p.state) for p in changed}
        waiting = {
            change.source.text: (change.edited_text or change.source.text, change.state)
            for change in self.shelf.kb.kept.all()
            if not change.copied_to and change.document != Diary.NAME
        }
        for found, is_listed in ((in_place, True), (waiting, False)):
            files = (file for file in self.files if file.is_listed == is_listed)
            assert found == {line: work for file in files for line, work in file.work.items()}
        assert (self.shelf.saved(), self.shelf.corrected()) == (self.saved, self.corrections)

    @invariant()
    def nothing_is_left(self):
        assert holding(self.library.home, *(f.mark for f in self.files if f.is_erased)) == []

    def teardown(self):
        self.shelf.kb.close()
        problems = self.library.check(None)
        shutil.rmtree(self.root)
        assert problems == []


@pytest.mark.usefixtures("no_child_parser")
def test_any_day_loses_nothing_and_leaves_nothing():
    run_state_machine_as_test(
        AnyDay,
        settings=settings(
            derandomize=True, database=None, deadline=None, max_examples=15, stateful_step_count=40
        ),
    )
