import shutil

import pytest

from citewell.core.store import index_kinds, snapshot, vector_index
from citewell.core.store.knowledge_base import index_path
from tests.fakes.shelf import Shelf, corpus

TEXTS = [f"harbour tide item{n}" for n in range(20)]


def nearest(shelf, library, question, name=None):
    with library.open(name) as kb:
        return Shelf(kb, shelf.engine, None).search(question, retrieval="dense", k=1)[0]


def flip_a_byte(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 0xFF
    path.write_bytes(data)


@pytest.mark.parametrize(
    "harm",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:-100]),
        flip_a_byte,
    ],
    ids=["deleted", "emptied", "truncated", "altered"],
)
def test_a_harmed_index_file_is_rebuilt_from_the_stored_vectors(shelf, library, harm):
    shelf.put("c.jsonl", corpus(*TEXTS))
    path = index_path(shelf.kb.path)
    whole = path.read_bytes()
    harm(path)
    assert nearest(shelf, library, "item7") == TEXTS[7]
    assert path.read_bytes() == whole


def test_an_index_file_of_the_same_shape_from_another_knowledge_base_is_not_used(shelf, library):
    shelf.put("c.jsonl", corpus(*TEXTS))
    with library.open("other", create=True) as kb:
        Shelf(kb, shelf.engine, shelf.folder).put("d.jsonl", corpus(*reversed(TEXTS)))
    own, foreign = index_path(shelf.kb.path), index_path(kb.path)
    assert snapshot.read(own).revision == snapshot.read(foreign).revision
    whole = own.read_bytes()
    shutil.copy(foreign, own)
    assert nearest(shelf, library, "item7") == TEXTS[7]
    assert own.read_bytes() == whole


def test_an_edit_takes_effect_without_rewriting_the_index_file(shelf, library):
    shelf.put("c.jsonl", corpus(*TEXTS))
    before = index_path(shelf.kb.path).read_bytes()
    shelf.kb.edits.edit(3, "lighthouse")
    assert nearest(shelf, library, "lighthouse") == "lighthouse"
    assert index_path(shelf.kb.path).read_bytes() == before


def test_an_open_connection_follows_anothers_new_snapshot(shelf, library):
    shelf.put("c.jsonl", corpus(*TEXTS))
    assert shelf.search("item7", retrieval="dense")[0] == TEXTS[7]
    with library.open() as kb:
        kb.documents.remove_named(["c.jsonl"])
        Shelf(kb, shelf.engine, shelf.folder).put("d.jsonl", corpus(*map(str, range(300))))
    assert shelf.search("217", retrieval="dense")[0] == "217"
    assert shelf.kb.db.value("SELECT count(*) FROM changes") == 1


@pytest.fixture
def clustered(shelf, monkeypatch):
    """Two documents, of passages enough to be clustered under a lowered threshold."""
    monkeypatch.setattr(index_kinds, "CLUSTERED_FROM", 400)
    monkeypatch.setattr(index_kinds, "_MIN_PROBES", 8)
    monkeypatch.setattr(vector_index, "_FEW_ALLOWED", 10)
    shelf.put("c.jsonl", corpus(*(f"topic{n % 20} item{n}" for n in range(300))))
    assert not hasattr(snapshot.read(index_path(shelf.kb.path)).index, "nlist")
    shelf.put("d.jsonl", corpus(*(f"topic{n % 20} item{n}" for n in range(300, 600))))
    return index_path(shelf.kb.path)


def test_a_grown_index_is_clustered_and_reads_only_the_clusters_probed(shelf, library, clustered):
    with library.open() as kb:
        found = Shelf(kb, shelf.engine, None).search("topic7 item307", retrieval="dense")
        taken = kb.index._snapshot
    assert found[0] == "topic7 item307"
    loaded = len(snapshot.read(clustered).unread) - len(taken.unread)
    assert loaded == index_kinds.probes(taken.index.nlist, 1) < taken.index.nlist / 4


def test_a_clustered_index_obeys_filters_edits_and_mutes(shelf, clustered):
    within = shelf.kb.documents.find_all(["c.jsonl"])
    found = shelf.search("topic7 item307", retrieval="dense", documents=within)
    assert all(text.startswith("topic7") and text != "topic7 item307" for text in found)
    shelf.kb.edits.edit(3, "lighthouse")
    assert shelf.search("lighthouse", retrieval="dense", documents=within)[0] == "lighthouse"
    shelf.kb.edits.mute(3)
    assert "lighthouse" not in shelf.search("lighthouse", retrieval="dense")


def test_a_damaged_cluster_is_noticed_when_it_is_read(shelf, library, clustered):
    whole = clustered.read_bytes()
    start = min(place for place, _, _ in snapshot.read(clustered).unread.values())
    clustered.write_bytes(whole[:start].ljust(len(whole), b"\xff"))
    assert nearest(shelf, library, "topic7 item307") == "topic7 item307"
    assert clustered.read_bytes() == whole
