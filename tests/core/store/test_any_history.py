"""However a knowledge base came by its passages, it searches as a fresh one with them does."""

import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from citewell.core.engine import Engine
from citewell.core.records.documents import Chunk
from citewell.core.records.questions import Request
from citewell.core.store import integrity
from citewell.core.store.files import Stamp
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.store.passages import Selection
from tests.fakes.encoders import FakeLoader

texts = st.lists(
    st.sampled_from(["gate", "red", "rent", "due", "roof", "屋根"]), min_size=1, max_size=4
).map(" ".join)
picks = st.integers(0, 99)
has_passages = precondition(lambda machine: machine.live())


def store(kb, name, contents):
    kb.staging.fill(Chunk(text, source_id=str(line)) for line, text in enumerate(contents))
    kb.documents.publish(Path(name), Stamp(), repr(contents), "corpus", None)


class AnyHistory(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.kb = KnowledgeBase(self.folder / "kb.citewell", create=True)
        self.engine = Engine(FakeLoader())

    def live(self):
        return list(self.kb.passages.each(Selection()))

    def pick(self, number):
        return self.live()[number % len(self.live())].id

    @rule(name=st.sampled_from("abc"), contents=st.lists(texts, max_size=4, unique=True))
    def add_or_change_a_file(self, name, contents):
        store(self.kb, name, contents)

    @rule(name=st.sampled_from("abc"))
    def lose_a_file(self, name):
        self.kb.documents.forget(Path(name))

    @rule(text=texts)
    def add_a_note(self, text):
        self.kb.edits.add_note("", text)

    @has_passages
    @rule(number=picks, text=texts)
    def edit(self, number, text):
        assert self.kb.edits.edit(self.pick(number), text).text == text

    @has_passages
    @rule(number=picks, action=st.sampled_from(["mute", "delete", "restore"]))
    def hide_or_restore(self, number, action):
        getattr(self.kb.edits, action)(self.pick(number))

    @precondition(lambda machine: machine.kb.edits.undoable())
    @rule()
    def undo(self):
        self.kb.edits.undo()

    @rule(lose_index=st.booleans())
    def reopen(self, lose_index):
        self.kb.close()
        if lose_index:
            (self.folder / "kb.citewell.faiss").unlink(missing_ok=True)
        self.kb = KnowledgeBase(self.kb.path)

    @invariant()
    def search_equals_search_in_a_fresh_knowledge_base(self):
        with (
            tempfile.TemporaryDirectory() as folder,
            KnowledgeBase(Path(folder, "fresh"), create=True) as fresh,
        ):
            fresh.db.run("PRAGMA synchronous = OFF")
            store(fresh, "all", [p.text for p in self.live() if p.state == "active"])
            for mode in ("hybrid", "dense", "keyword"):
                request = Request(question="red gate 屋根", retrieval=mode, k=99)
                found, expected = (
                    {c.passage.text: c.score for c in self.engine.search(kb, request)}
                    for kb in (self.kb, fresh)
                )
                assert found == pytest.approx(expected, abs=1e-4)

    def teardown(self):
        problems = integrity.problems(self.kb.db)
        self.kb.close()
        shutil.rmtree(self.folder)
        assert problems == []


TestAnyHistory = AnyHistory.TestCase
TestAnyHistory.settings = settings(
    derandomize=True, database=None, deadline=None, max_examples=10, stateful_step_count=20
)
