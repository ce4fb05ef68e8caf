"""Finding what has become of muted and deleted text, in a file that has changed.

It is followed a sentence at a time. A sentence that the person could already see is never hidden.
A new one is hidden if it may be a rewording of one that was, since a wrong guess that way can be
restored, and a wrong guess the other way can't be taken back.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from citewell.core.records.documents import Chunk, PassageState
from citewell.core.store import terms
from citewell.core.store.rows import Earlier
from citewell.core.text import boundaries

# These were chosen by reasoning about the cases in the tests, to err towards hiding.
_RARE = 3  # A word in more sentences than this, such as a column's name, picks none of them out.
_COMMON = 200  # One in more than this isn't even looked up.
_REWORDED = 0.3  # The share of a sentence's words, weighted by rarity, that its rewording keeps.
_RETURNED = 0.6  # The same, for a sentence that left the file in some earlier version.
_LOCAL_CHANGE = 5  # Where more visible sentences than this changed together, place says nothing.
_SAME_PASSAGE = 0.75  # The share of a passage's pairs of words that another file must have.

Stretch = tuple[int, PassageState | None]
"""Where a run of sentences starts in its passage, and how it is hidden, if it is."""


@dataclass(eq=False)
class _Sentence:
    key: str  # Its words, without case, punctuation or layout.
    words: set[str]
    start: int
    line: int
    place: str | None = None  # The key of the last sentence before it that both versions have.
    hidden_by: Earlier | None = None


def stretches_to_hide(
    chunks: Sequence[Chunk],
    before: Sequence[Earlier],
    kept: Sequence[Earlier],
    placed: Collection[Earlier],
    settled: Collection[int],
) -> dict[int, list[Stretch]]:
    """Return the stretches of each chunk that has something to hide, by the chunk's number.

    `before` holds the passages of the file's previous version, and `kept` the changes left over
    from older ones. Those in `placed` have been found whole, so they aren't looked for. The chunks
    whose numbers are in `settled` are left alone.
    """
    sought = [each for each in (*before, *kept) if each not in placed and _removes_text(each)]
    if not sought:
        return {}
    new = [list(_sentences(chunk.text)) for chunk in chunks]
    old = [sentence for each in before for sentence in _marked(each)]
    search = _Search(old, [sentence for each in new for sentence in each])
    for sentence in (each for each in old if each.hidden_by and each.hidden_by not in placed):
        search.hide_successors(sentence, _REWORDED, has_place=True)
    for change in (each for each in kept if each not in placed):
        for sentence in (each for each in _marked(change) if each.hidden_by):
            search.hide_successors(sentence, _RETURNED if before else _REWORDED, has_place=False)
    by_id = {each.source.source_id: each for each in sought if each.state != "active"}
    found: dict[int, list[Stretch]] = {}
    for number, (chunk, sentences) in enumerate(zip(chunks, new, strict=True)):
        if number in settled:
            continue
        if chunk.source_id and chunk.source_id in by_id:
            found[number] = [(0, by_id[chunk.source_id].state)]
        elif any(each.hidden_by for each in sentences):
            _spread(sentences, chunk, search.visible)
            found[number] = [(next(run).start, state) for state, run in groupby(sentences, _state)]
    return found


def _removes_text(passage: Earlier) -> bool:
    """Whether a passage is muted or deleted, or has an edit that only takes words out."""
    if passage.state != "active" or passage.edited_text is None:
        return passage.state != "active"
    return terms.telling_words(passage.edited_text) < terms.telling_words(passage.source.text)


def found_nearly_verbatim(
    batches: Iterable[list[str]], changes: Sequence[Earlier]
) -> list[Earlier]:
    """Return the changes whose passage appears almost word for word in the batches of texts."""
    holders: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    pairs = [_pairs(change.source.text) for change in changes]
    for number, own in enumerate(pairs):
        for pair in own:
            holders[pair].append(number)
    found: set[int] = set()
    for batch in batches if changes else ():
        # A passage may now be cut in two.
        for first, second in pairwise(map(_pairs, ["", *batch])):
            shared = Counter(n for pair in holders.keys() & (first | second) for n in holders[pair])
            found |= {n for n, count in shared.items() if count >= _SAME_PASSAGE * len(pairs[n])}
    return [changes[number] for number in sorted(found)]


class _Search:
    """The sentences of a file's two versions, indexed for finding one in the other."""

    def __init__(self, old: Sequence[_Sentence], new: Sequence[_Sentence]) -> None:
        self.visible = {each.key for each in old if not each.hidden_by}
        self._visible_words = {word for each in old if not each.hidden_by for word in each.words}
        self._counts = Counter(word for each in new for word in each.words)
        both = {each.key for each in old} & {each.key for each in new}
        self._present = {each.key for each in new}
        unseen = [each for each in new if each.key not in self.visible]
        revised = [each for each in old if not each.hidden_by and each.key not in both]
        for version in (old, new):
            place = None
            for each in version:
                each.place, place = place, each.key if each.key in both else place
        self._by_key = _indexed((each.key, each) for each in unseen)
        self._by_word = _indexed((word, each) for each in unseen for word in each.words)
        self._by_place = _indexed((each.place, each) for each in unseen if each.key not in both)
        self._revised_by_word = _indexed((word, each) for each in revised for word in each.words)
        self._revised_at = Counter(each.place for each in revised)

    def hide_successors(self, hidden: _Sentence, least: float, has_place: bool) -> None:
        """Mark the new sentences that repeat or reword a hidden one.

        `least` is the share of its words that a rewording must keep. `has_place` says that it comes
        from the previous version, so that its position there is a clue too.
        """
        if hidden.key in self._present:
            same = self._by_key[hidden.key]
            found = same if has_place or len(same) <= _RARE else []
        else:
            alike = [*self._likest(hidden, least), *(self._in_place(hidden) if has_place else ())]
            own = (each for each in alike if self._is_heir(each, hidden, wins_ties=has_place))
            found = [*own, *self._with_its_code(hidden)]
        for each in found:
            each.hidden_by = each.hidden_by or hidden.hidden_by

    def _with_its_code(self, hidden: _Sentence) -> Iterator[_Sentence]:
        """Yield the new sentences that share a rare number or code which no visible one had."""
        for word in self._rare(hidden.words - self._visible_words):
            if len(word) >= 3 and any(map(str.isdigit, word)):
                yield from self._by_word[word]

    def _likest(self, hidden: _Sentence, least: float) -> list[_Sentence]:
        shares = {each: self._share(hidden, each) for each in _sharing(hidden, self._by_word)}
        best = max([least, *shares.values()])
        likest = [each for each, share in shares.items() if share >= best]
        return likest if len(likest) <= _RARE else []

    def _in_place(self, hidden: _Sentence) -> list[_Sentence]:
        """Return the new sentences in a hidden one's place that resemble it.

        That is any with a rare word that only it had, and the closest if that has half its words.
        """
        if self._revised_at[hidden.place] > _LOCAL_CHANGE:
            return []
        there, own = self._by_place[hidden.place], self._rare(hidden.words - self._visible_words)
        likest = max(there, key=lambda each: self._share(hidden, each), default=None)
        is_half = likest and 2 * len(likest.words & hidden.words) >= len(hidden.words) > 0
        return [each for each in there if each.words & own or (is_half and each is likest)]

    def _is_heir(self, sentence: _Sentence, hidden: _Sentence, wins_ties: bool) -> bool:
        """Whether a new sentence is closer to the hidden one than to any visible one now gone."""
        rivals = _sharing(sentence, self._revised_by_word)
        best = max((self._share(rival, sentence) for rival in rivals), default=0.0)
        share = self._share(hidden, sentence)
        return share > best or (wins_ties and share == best)

    def _share(self, old: _Sentence, new: _Sentence) -> float:
        weights = {word: 1 / max(1, self._counts[word]) for word in sorted(old.words)}
        kept = sum(weight for word, weight in weights.items() if word in new.words)
        return kept / sum(weights.values()) if weights else 0.0

    def _rare(self, words: Iterable[str]) -> set[str]:
        return {word for word in words if self._counts[word] <= _RARE}


_Index = defaultdict[str | None, list[_Sentence]]


def _indexed(pairs: Iterable[tuple[str | None, _Sentence]]) -> _Index:
    index = _Index(list)
    for key, sentence in pairs:
        index[key].append(sentence)
    return index


def _sharing(sentence: _Sentence, by_word: _Index) -> set[_Sentence]:
    lists = (by_word[word] for word in sentence.words)
    return {each for found in lists if len(found) <= _COMMON for each in found}


def _sentences(text: str) -> Iterator[_Sentence]:
    for number, line in enumerate(re.finditer(".+", text)):
        at = line.start()
        for sentence in boundaries.sentences(line[0]):
            at = text.index(sentence, at)
            key = " ".join(re.findall(r"\w+", sentence.casefold()))
            yield _Sentence(key, terms.telling_words(sentence), at, number)
            at += len(sentence)


def _marked(passage: Earlier) -> Iterator[_Sentence]:
    """Yield a passage's sentences, with `hidden_by` set on any that the person cut or cut down."""
    is_left = passage.state == "active" and passage.edited_text
    left, is_sought = terms.telling_words(is_left or ""), _removes_text(passage)
    for sentence in _sentences(passage.source.text):
        if is_sought and not (is_left and sentence.words <= left):
            sentence.hidden_by = passage
        yield sentence


def _spread(sentences: Sequence[_Sentence], chunk: Chunk, visible: Collection[str]) -> None:
    """Extend hiding to new sentences beside or between hidden ones, and to whole table rows."""
    for ordered in (sentences, sentences[::-1]):
        for one, other in pairwise(ordered):
            is_joined = one.line == other.line and other.key not in visible
            if is_joined and one.hidden_by and one.hidden_by.state != "active":
                other.hidden_by = other.hidden_by or one.hidden_by
    for first, last in pairwise([n for n, each in enumerate(sentences) if each.hidden_by]):
        owner, between = sentences[first].hidden_by, sentences[first + 1 : last]
        if owner and owner.state != "active" and owner is sentences[last].hidden_by:
            for each in (each for each in between if each.key not in visible):
                each.hidden_by = owner
    for row in chunk.rows:
        own = [each for each in sentences if row.start <= each.start < row.end]
        owner = next((each.hidden_by for each in own if each.hidden_by), None)
        for each in own:
            each.hidden_by = owner


def _state(sentence: _Sentence) -> PassageState | None:
    """Return the state to give a sentence. One that an edit took out is muted."""
    if sentence.hidden_by is None:
        return None
    return "deleted" if sentence.hidden_by.state == "deleted" else "muted"


def _pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(text.casefold().split()))
