"""Lining up the sentences of two versions of a text, to find those that differ."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import takewhile

from citewell.core.language import tokens

Pair = tuple[int | None, int | None]
"""A sentence's place in the old version and in the new. It is None in one that lacks it."""
Gap = tuple[list[int], list[int]]

# The share of their words that two sentences must have in common, to be one that was altered.
_ALIKE_IN_PLACE, _ALIKE_ELSEWHERE = 0.5, 0.6
_FEWEST_ELSEWHERE = 5  # Words. Shorter sentences are alike by chance.
_ALL_PAIRS = 400  # In a larger gap, only sentences that share a rare word are compared.
_RARE = 12  # Sentences that have the word.
_PLAIN = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-", "\u00ad": ""})


def plain(sentence: str) -> str:
    """Leave out what only typesetting changes: spaces, ligatures, and the shapes of quotes."""
    return " ".join(unicodedata.normalize("NFKC", sentence).translate(_PLAIN).split())


def differences(old: Sequence[str], new: Sequence[str]) -> list[Pair]:
    """List the sentences that were removed, added, altered or moved, about in the text's order."""
    gaps = [gap for gap in _gaps(old, new) if not _is_only_cut_apart(old, new, gap)]
    partners = _moved(old, new, gaps)
    taken = set(partners.values())
    left = [
        ([a for a in was if a not in partners], [b for b in now if b not in taken])
        for was, now in gaps
    ]
    for _, a, b in sorted(_alike(old, new, left)):
        if a not in partners and b not in taken:
            partners[a] = b
            taken.add(b)
    found: list[Pair] = []
    for was, now in gaps:
        found += ((a, partners.get(a)) for a in was)
        found += ((None, b) for b in now if b not in taken)
    return found


def _gaps(old: Sequence[str], new: Sequence[str]) -> Iterator[Gap]:
    """Give what stands between the sentences that both have in the same order."""
    done = 0, 0
    for a, b in (*_matches(old, new, range(len(old)), range(len(new))), (len(old), len(new))):
        if (a, b) != done:
            yield list(range(done[0], a)), list(range(done[1], b))
        done = a + 1, b + 1


def _matches(
    old: Sequence[str], new: Sequence[str], was: Sequence[int], now: Sequence[int]
) -> Iterator[tuple[int, int]]:
    """Pair the sentences that both versions have in the same order.

    Sentences that only one side has are set aside first, so that the two sides are nearly equal and
    the time is linear.
    """
    shared = {old[a] for a in was} & {new[b] for b in now}
    was, now = [a for a in was if old[a] in shared], [b for b in now if new[b] in shared]
    same = takewhile(
        lambda pair: old[pair[0]] == new[pair[1]], zip(was[::-1], now[::-1], strict=False)
    )
    ending = list(same)[::-1]
    yield from _in_blocks(old, new, was[: len(was) - len(ending)], now[: len(now) - len(ending)])
    yield from ending


def _in_blocks(
    old: Sequence[str], new: Sequence[str], was: Sequence[int], now: Sequence[int]
) -> Iterator[tuple[int, int]]:
    """Match with difflib, and then again within its gaps, since it skips very common sentences."""
    blocks = SequenceMatcher(
        None, [old[a] for a in was], [new[b] for b in now]
    ).get_matching_blocks()
    if len(blocks) == 1:  # None but the end.
        yield from _in_turn(old, new, was, now)
        return
    done_old = done_new = 0
    for start_old, start_new, size in blocks:
        if done_old < start_old and done_new < start_new:
            yield from _matches(old, new, was[done_old:start_old], now[done_new:start_new])
        done_old, done_new = start_old + size, start_new + size
        yield from zip(was[start_old:done_old], now[start_new:done_new], strict=True)


def _in_turn(
    old: Sequence[str], new: Sequence[str], was: Sequence[int], now: Sequence[int]
) -> Iterator[tuple[int, int]]:
    """Match a long run of nothing but repeated sentences, each to the next of its like."""
    places, last = defaultdict[str, list[int]](list), -1
    for b in reversed(now):
        places[new[b]].append(b)
    for a in was:
        own = places[old[a]]
        while own and own[-1] <= last:
            own.pop()
        if own:
            yield a, (last := own.pop())


def _is_only_cut_apart(old: Sequence[str], new: Sequence[str], gap: Gap) -> bool:
    """Whether its two sides are the same words, which a page or a line broke in another place."""
    return " ".join(old[a] for a in gap[0]) == " ".join(new[b] for b in gap[1])


def _moved(old: Sequence[str], new: Sequence[str], gaps: Sequence[Gap]) -> dict[int, int]:
    places = defaultdict[str, list[int]](list)
    for b in reversed([b for _, now in gaps for b in now]):
        places[new[b]].append(b)
    return {a: places[old[a]].pop() for was, _ in gaps for a in was if places[old[a]]}


def _alike(
    old: Sequence[str], new: Sequence[str], gaps: Sequence[Gap]
) -> Iterator[tuple[tuple[bool, float, int], int, int]]:
    """Give each pair that may be one altered sentence, after a key that ranks it."""
    was = {a: _words(old[a]) for gap in gaps for a in gap[0]}
    now = {b: _words(new[b]) for gap in gaps for b in gap[1]}
    gap_of = {b: (number, n) for number, gap in enumerate(gaps) for n, b in enumerate(gap[1])}
    having = defaultdict[str, list[int]](list)
    for b, words in now.items():
        for word in words:
            having[word].append(b)
    for number, (removed, added) in enumerate(gaps):
        is_small = len(removed) * len(added) <= _ALL_PAIRS
        for n, a in enumerate(removed):
            rare = {b for word in was[a] if len(having[word]) <= _RARE for b in having[word]}
            for b in rare.union(added if is_small else added[max(0, n - 1) : n + 2]):
                sizes, is_elsewhere = (was[a].total(), now[b].total()), gap_of[b][0] != number
                share = 2 * (was[a] & now[b]).total() / (sum(sizes) or 1)
                least = _ALIKE_ELSEWHERE if is_elsewhere else _ALIKE_IN_PLACE
                if share >= least and (not is_elsewhere or min(sizes) >= _FEWEST_ELSEWHERE):
                    yield (is_elsewhere and share < 0.9, -share, abs(gap_of[b][1] - n)), a, b


def _words(sentence: str) -> Counter[str]:
    """Each figure also counts as "a figure", so that "Rent: 900" is like "Rent: 950"."""
    words = tokens.words(sentence)
    return Counter([*words, *("#" for word in words if re.search(r"\d", word))])
