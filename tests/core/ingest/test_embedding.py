import pytest

from citewell.core.errors import CancelledError, ModelError
from citewell.core.ingest import batch, embedding
from citewell.core.progress import SILENT
from tests.fakes.progress import CancelsAt
from tests.fakes.shelf import corpus

TEXTS = [f"harbour item{n}" for n in range(100)]
OTHER = "all-MiniLM-L6-v2"


def test_interrupted_embedding_does_only_what_is_left(shelf):
    list(batch.add(shelf.kb, [shelf.write("c.jsonl", corpus(*TEXTS))]))
    with pytest.raises(CancelledError):
        embedding.embed_pending(shelf.kb, shelf.engine.loader, CancelsAt("Embedding", done=30))
    assert shelf.kb.documents.all()[0].pending
    embedding.embed_pending(shelf.kb, shelf.engine.loader)
    assert not shelf.kb.documents.all()[0].pending
    assert sorted(shelf.engine.loader.encoder(None, SILENT).embedded) == sorted(TEXTS)


def test_a_change_of_encoder_leaves_the_old_vectors_in_use_until_it_is_finished(shelf):
    kb, loader = shelf.kb, shelf.engine.loader
    shelf.put("c.jsonl", corpus(*TEXTS))
    before = shelf.search("item7", retrieval="dense")
    estimate = embedding.estimate_change(kb, loader, OTHER)
    assert (estimate.passages, estimate.megabytes) == (100, pytest.approx(100 * 96 * 4 / 1e6))
    assert kb.vectors.encoder("next") is None
    with pytest.raises(CancelledError):
        embedding.change_encoder(kb, loader, OTHER, CancelsAt("Embedding", done=48))
    assert shelf.search("item7", retrieval="dense") == before
    kb.edits.add_note("", "lighthouse")
    assert embedding.estimate_change(kb, loader, OTHER).passages == 100 - 48 + 1
    embedding.change_encoder(kb, loader, OTHER)
    assert (kb.vectors.encoder().name, kb.vectors.encoder("next")) == (OTHER, None)
    assert kb.db.column("SELECT length(vector) FROM vectors") == [96 * 4] * 101
    assert shelf.search("lighthouse", retrieval="dense")[0] == "lighthouse"


def test_choosing_the_current_encoder_again_abandons_a_change(shelf):
    kb, loader = shelf.kb, shelf.engine.loader
    shelf.put("c.jsonl", corpus(*TEXTS))
    with pytest.raises(CancelledError):
        embedding.change_encoder(kb, loader, OTHER, CancelsAt("Embedding", done=16))
    embedding.change_encoder(kb, loader, "e5-small-v2")
    assert (kb.vectors.encoder("next"), kb.db.value("SELECT count(*) FROM vectors")) == (None, 100)


def test_an_encoder_whose_weights_have_changed_is_not_used_with_the_old_vectors(shelf):
    shelf.put("a.txt", "The gate is red.")
    shelf.engine.loader.encoder(None, SILENT).fingerprint = "retrained"
    with pytest.raises(ModelError, match="kb encoder"):
        shelf.search("gate")
    assert shelf.search("gate", retrieval="keyword") == ["The gate is red."]
    embedding.change_encoder(shelf.kb, shelf.engine.loader, "e5-small-v2")
    assert shelf.search("gate") == ["The gate is red."]
