"""BM25 in a large knowledge base, without scoring every passage that has a common word.

The question's rarer words choose a shortlist. That is copied into a small index of its own and
scored on all the words there, each weighted by its rarity in the whole knowledge base.
"""

import math
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import closing

import numpy as np

from citewell.core.store.database import AMONG, Database, as_json
from citewell.core.store.migrations import TOKENIZER

_FEW_MATCHES = 1_500  # Scoring this many outright costs no more than a shortlist.
_CHEAP_MATCHES = 10_000
_AS_RARE = 5  # A word at most this many times as common as the rarest always helps to choose.
_MATCHING = "FROM passage_words WHERE passage_words MATCH ?"


def indexed_passages(db: Database) -> int:
    """FTS5's record of averages starts with its number of rows, as an SQLite varint."""
    count = 0
    for byte in db.value("SELECT block FROM passage_words_data WHERE id = 1") or b"":
        count = count << 7 | byte & 0x7F
        if byte < 0x80:
            break
    return count


def search(
    db: Database, phrases: Sequence[str], limit: int, also: Sequence[int]
) -> dict[int, float] | None:
    """As `Keywords.search`; None if so few passages match that they had better all be scored."""
    matches = {each: db.value(f"SELECT count(*) {_MATCHING}", [each]) for each in set(phrases)}
    if sum(matches.values()) <= _FEW_MATCHES:
        return None
    total = indexed_passages(db)
    weights = {
        phrase: repeats * _rarity(matches[phrase], total)
        for phrase, repeats in Counter(phrases).items()
        if matches[phrase]
    }
    scores = _scores(db, [*also, *_likeliest(db, weights, matches, 2 * limit)], weights)
    best = sorted(scores, key=lambda id_: (-scores[id_], id_))[:limit]
    return {id_: scores[id_] for id_ in (*also, *best) if id_ in scores}


def _likeliest(
    db: Database, weights: Mapping[str, float], matches: Mapping[str, int], count: int
) -> list[int]:
    """The passages whose share of the rarer words weighs most."""
    ordered, lists, spent = sorted(weights, key=matches.__getitem__), [], 0
    for phrase in ordered:
        spent += matches[phrase]
        if spent > _CHEAP_MATCHES and matches[phrase] > _AS_RARE * matches[ordered[0]]:
            break
        listed = db.value(f"SELECT group_concat(rowid) {_MATCHING}", [phrase])
        lists.append(np.fromstring(listed, np.int64, sep=","))
    ids, places = np.unique(np.concatenate(lists), return_inverse=True)
    each = np.repeat([weights[phrase] for phrase in ordered[: len(lists)]], list(map(len, lists)))
    return list(ids[np.argsort(-np.bincount(places, each), kind="stable")[:count]].tolist())


def _scores(db: Database, ids: Sequence[int], weights: Mapping[str, float]) -> dict[int, float]:
    """Lengths are measured against the shortlist's average, and not the knowledge base's."""
    rows = db.rows(f"SELECT rowid, * FROM passage_words WHERE rowid {AMONG}", [as_json(ids)])
    scores: defaultdict[int, float] = defaultdict(float)
    with closing(sqlite3.connect(":memory:")) as small:
        small.execute(f"CREATE VIRTUAL TABLE passage_words USING fts5 (heading, text, {TOKENIZER})")
        small.executemany("INSERT INTO passage_words (rowid, heading, text) VALUES (?, ?, ?)", rows)
        for phrase, weight in weights.items():
            found = small.execute(f"SELECT rowid, -rank {_MATCHING}", [phrase]).fetchall()
            for id_, score in found:
                scores[id_] += score * weight / _rarity(len(found), len(rows))
    return scores


def _rarity(matches: int, total: int) -> float:
    """The inverse document frequency, as FTS5's bm25() has it."""
    rarity = math.log((total - matches + 0.5) / (matches + 0.5))
    return rarity if rarity > 0 else 1e-6
