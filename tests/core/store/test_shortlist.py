import random

import pytest

from citewell.core.store import keywords, shortlist
from tests.fakes.shelf import corpus


@pytest.fixture
def kb(shelf, monkeypatch):
    chance = random.Random(0)
    words, weights = [str(n) for n in range(300)], [1 / (n + 10) for n in range(300)]
    shelf.put(
        "c.jsonl", corpus(*(" ".join(chance.choices(words, weights, k=12)) for _ in range(600)))
    )
    monkeypatch.setattr(shortlist, "_FEW_MATCHES", 50)
    monkeypatch.setattr(shortlist, "_CHEAP_MATCHES", 100)
    return shelf.kb


def test_the_count_of_indexed_passages_follows_changes(kb):
    kb.edits.mute(1)
    assert shortlist.indexed_passages(kb.db) == 599


@pytest.mark.parametrize("question", ["0 1 200 250", "2 3", "1 90 nowhere"])
def test_a_shortlist_gives_bm25s_own_scores_and_its_best_passage(kb, monkeypatch, question):
    everything = kb.keywords.search(question, 600, None)
    also = list(everything)[-3:]
    monkeypatch.setattr(keywords, "SHORTLISTED_FROM", 1)
    found = kb.keywords.search(question, 20, None, also)
    assert found == pytest.approx({id_: everything[id_] for id_ in found})
    assert (max(found.values()), len(found)) == (pytest.approx(max(everything.values())), 23)
