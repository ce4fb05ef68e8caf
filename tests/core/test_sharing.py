"""A plain export holds what the knowledge base would answer from, and nothing else."""

import hashlib

import pytest

from citewell.core import sharing
from citewell.core.errors import RequestError
from citewell.core.ingest import batch
from citewell.core.retrieval import sources
from citewell.core.store import histories
from citewell.core.store.library import Library
from citewell.core.tables.assembly import tables_in
from tests.fakes.shelf import Shelf, corpus, holding

pytestmark = pytest.mark.usefixtures("no_child_parser")

SECRETS = {
    "muted": "Zanzibar",
    "deleted": "Quokka",
    "original": "Marzipan",
    "undone": "Xylophone",
    "kept": "Wombat",
    "note": "Tapioca",
    "gone": "Gondola",
    "failed": "Fandango",
    "folder": "Divorce",
    "removed": "Kumquat",
}


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


@pytest.fixture
def received(library, engine, out, tmp_path):
    """Exports the knowledge base, and opens it as someone else who trusts it."""
    opened = []

    def receive():
        theirs = Library(tmp_path / "theirs")
        path = theirs.import_file(sharing.export(library, None, out), trust=True)
        opened.append(theirs.open_at(path))
        return Shelf(opened[0], engine, None)

    yield receive
    for kb in opened:
        kb.close()


@pytest.fixture
def secrets(shelf):
    lines = [f"The code is {SECRETS[each]}." for each in ("muted", "deleted", "original")]
    shelf.write("Divorce/a.jsonl", corpus(*lines, "The gate is red."))
    gone = shelf.write("Gondola.txt", "The pet is a Wombat.")
    shelf.write("Fandango.jsonl", "{")
    shelf.write("Kumquat.txt", "Some text.")
    shelf.add(shelf.folder)
    edits, ids = shelf.kb.edits, {p.text.split()[-1][:-1]: p.id for p in shelf.passages()}
    edits.mute(ids["Zanzibar"]), edits.delete(ids["Quokka"]), edits.mute(ids["Wombat"])
    edits.edit(ids["Marzipan"], "The code is Xylophone.")
    edits.edit(ids["Marzipan"], "The code is private.")
    edits.delete(edits.add_note("Tapioca", "A note.").id)
    shelf.kb.documents.remove_named(["Kumquat.txt"])
    gone.unlink()
    shelf.sync()


def test_nothing_that_was_taken_out_is_in_it_and_no_path(shelf, secrets, received, out):
    theirs = received()
    digest = hashlib.sha256((shelf.folder / "Divorce/a.jsonl").read_bytes()).hexdigest()
    words = *SECRETS.values(), "my pap", shelf.folder.parent.name, digest
    assert [word for word in words if holding(out, word[:7])] == []
    assert [(p.text, p.edited) for p in theirs.passages()] == [
        ("The code is private.", True),
        ("The gate is red.", False),
    ]
    assert theirs.search("code", retrieval="dense") == shelf.search("code", retrieval="dense")
    assert theirs.kb.documents.all()[0].modified == shelf.kb.documents.all()[0].modified


def test_a_backup_holds_it_all_and_the_knowledge_base_loses_nothing(library, secrets, out):
    sharing.export(library, None, out.parent / "plain")
    sharing.export(library, None, out, with_history=True)
    assert [word for word in SECRETS.values() if not holding(out, word)] == []


def test_what_is_taken_out_never_touches_the_folder_that_it_is_shared_in(
    library, secrets, out, monkeypatch
):
    seen = []

    def look(copy):
        seen.append((holding(out, "The gate is red") != [], holding(out, *SECRETS.values())))

    monkeypatch.setattr(histories, "drop_packed", look)  # The first step after the file is made.
    sharing.export(library, None, out)
    assert seen == [(True, [])]


def test_its_names_lead_to_no_file_but_still_choose_documents(shelf, received, monkeypatch):
    shelf.put("x/a.txt", "The gate is red."), shelf.put("y/a.txt", "The gate is blue.")
    shelf.put("b.txt", "The roof is slate.")
    theirs = received()
    shelf.write("Files/b.txt", "Private words.")
    monkeypatch.chdir(shelf.folder)
    assert list(batch.sync(theirs.kb)) == []
    assert sources.locate(theirs.kb, theirs.kb.passages.one(3)).path is None
    assert theirs.kb.documents.find_all(["b.txt", "#2"]) == (3, 2)
    with pytest.raises(RequestError, match="Say which: #1, #2"):
        theirs.kb.documents.find_all(["a.txt"])


def test_a_document_takes_up_its_file_when_that_is_added_again(shelf, received):
    path = shelf.write("a.txt", "The gate is red.")
    shelf.add(path)
    theirs = received()
    theirs.add(path)
    theirs.add(shelf.write("a.txt", "The gate is blue."))
    assert theirs.texts() == ["The gate is blue."]


def test_an_encoders_folder_is_named_without_its_path(shelf, received, out):
    shelf.put("a.txt", "The gate is red.")
    model = shelf.write("Divorce/my-encoder/config.json", "{}").parent
    shelf.kb.vectors.adopt(str(model), shelf.kb.vectors.encoder().fingerprint)
    assert (received().kb.vectors.encoder().name, holding(out, "Divorce")) == ("my-encoder", [])


FILLER = "word " * 45  # Enough to give each row a passage of its own.
TABLE = f"""{FILLER * 2}

Spending, in thousands

| Firm | Amount | Note |
|---|---|---|
| Zanzibar | 7013 | {FILLER} |
| Utilities: | | |
| Aqua | 40 | {FILLER} |
| Volt | 6517 | Marzipan {FILLER} |
| Quokka works: | | |
| Gas | 5 | {FILLER} |
| Long | 3 | {FILLER * 6} Xylophone |
| Oil | 11 | {FILLER} |
| | 13589 | |
"""


def records(kb):
    (table,) = tables_in(kb, 1, "")
    rows = (row for row in table.rows if not row.restates)
    return table.scale, [(row.section, *(cell[:20] for cell in row.cells)) for row in rows]


@pytest.mark.parametrize("hidden", ["Zanzibar", "Quokka", "Xylophone"])
def test_its_tables_have_the_same_rows_and_no_hidden_or_original_cell(shelf, received, out, hidden):
    shelf.put("a.md", TABLE)
    for passage in shelf.passages(words="Marzipan"):
        edited = passage.text.replace("6517", "66").replace("Marzipan ", "")
        shelf.kb.edits.edit(passage.id, edited.replace("\n", "\nFirm: Sun; Amount: 2\n", 1))
    for passage in shelf.passages(words=hidden):
        shelf.kb.edits.mute(passage.id)
    ours = records(shelf.kb)
    assert (ours[0], len(ours[1]) >= 3) == ("thousand", True)
    assert records(received().kb) == ours
    assert holding(out, hidden[:7], "Marzipan", "6517") == []
