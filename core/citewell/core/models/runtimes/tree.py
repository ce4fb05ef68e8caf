"""Decoding and scoring with one flat cache, in which each token sees only its own ancestors.

Partial answers form a tree, so a shared start is computed once, nothing is padded, and
reordering beams copies nothing. A passage is encoded when it is first needed.

A pass waits on memory, so a few more tokens cost little. An answer that is copying its passage is
fed the passage's next tokens as guesses, and takes no pass while they prove right.
"""

from collections import OrderedDict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from citewell.core.models.protocols import Floats, Tokens, Windows
from citewell.core.models.runtimes.guesses import Guesser
from citewell.core.progress import Progress

_GROUP = 6  # Passages that share a step. Each row pays for attending to all of them.
_COPIED_BYTES = 250_000_000  # To share a step, their keys and values are copied end to end.
_SCORED_TOKENS = 128
_REPLACING_SHARE = 0.7  # A new prompt replaces one if it starts with over this share of it.
_REMEMBERED_BYTES = 256_000_000
_HELD_BYTES = 500_000_000  # By readings. Five long passages take that much of flan-t5-large.
Integers = NDArray[np.int64]
_Key = tuple[Tokens, ...]


@dataclass(frozen=True)
class Memory:
    """An encoded prompt."""

    tensors: Sequence[Any]  # Keys and values by turns, for each layer: [1, heads, tokens, width].
    root: int  # The token that is fed to get an answer's first.
    position: int = 0  # Where the root stands.
    tokens: Tokens = ()  # Those whose keys and values another prompt that starts alike can reuse.

    def shares(self, tokens: Tokens) -> int:
        """How many of these tokens it starts with."""
        pairs = list(zip(self.tokens, tokens, strict=False))
        return next((n for n, (ours, theirs) in enumerate(pairs) if ours != theirs), len(pairs))


@dataclass(frozen=True)
class Feed:
    """New tokens. Nodes are the tokens fed before, and then these."""

    tokens: Integers  # [new]
    depths: Integers  # [nodes]
    sees_node: NDArray[np.bool_]  # [new, nodes]
    sees_prompt: NDArray[np.bool_]  # [new, the memories' tokens]
    positions: Integers  # [new]


class Cache(Protocol):
    def feed(self, feed: Feed) -> Floats:
        """The log probabilities of what follows each new token: [new, vocabulary]."""

    def keep(self, nodes: Integers) -> None:
        """Forget every other node."""


class Network(Protocol):
    def encode(self, windows: Windows, known: Sequence[Memory], progress: Progress) -> Memory:
        """Read a prompt. It may take over the start that it shares with one that is `known`."""

    def cache(self, memories: Sequence[Memory]) -> Cache:
        """Start a cache over these prompts, with no nodes yet."""


class PromptCache:
    """Remembers its latest prompts, so that asking again with fewer passages reads nothing."""

    def __init__(
        self, network: Network, guesser: Guesser | None = None, room: int = _REMEMBERED_BYTES
    ) -> None:
        """`room` is in bytes, and prompts that a reading still holds count against it."""
        self.network, self.guesser, self._room = network, guesser, room
        self._alive: WeakValueDictionary[_Key, Memory] = WeakValueDictionary()
        self._latest: OrderedDict[_Key, Memory] = OrderedDict()
        self._held: WeakKeyDictionary[TreeReading, dict[_Key, Memory]] = WeakKeyDictionary()

    def __call__(self, prompts: Sequence[Windows], progress: Progress) -> "TreeReading":
        return TreeReading(self, prompts)

    def memory(self, reading: "TreeReading", passage: int, progress: Progress) -> Memory:
        """Get a passage's encoded prompt. The reading keeps it, unless another needs the space."""
        windows, own = reading.prompts[passage], self._held.setdefault(reading, {})
        key = tuple(map(tuple, windows))
        if key not in own:
            progress.report("Reading passages", passage, len(reading.prompts))
            own[key] = self._alive.get(key) or self._encode(windows, progress)
            self._alive[key] = self._latest[key] = own[key]
            self._latest.move_to_end(key)
            self._make_room(own)
        return own[key]

    def _encode(self, windows: Windows, progress: Progress) -> Memory:
        """A new prompt takes the place of a remembered one that is mostly the same."""
        new = self.network.encode(windows, list(self._alive.values()), progress)
        for key, old in list(self._latest.items()):
            if old.shares(new.tokens) > _REPLACING_SHARE * len(old.tokens):
                del self._latest[key]
        return new

    def _make_room(self, spared: dict[_Key, Memory]) -> None:
        while self._latest and _bytes(self._alive.values()) > self._room:
            self._latest.popitem(last=False)
        for held in list(self._held.values()):
            while held and held is not spared and _bytes(self._alive.values()) > _HELD_BYTES:
                held.popitem()

    def forget(self) -> None:
        self._alive.clear()
        self._latest.clear()


class TreeReading:
    def __init__(self, prompt_cache: PromptCache, prompts: Sequence[Windows]) -> None:
        self._cache, self.prompts = prompt_cache, prompts

    def decoder(self, passages: Sequence[int], progress: Progress) -> "TreeDecoder":
        size = _GROUP if _bytes(self._read(passages, progress)) <= _COPIED_BYTES else 1
        groups = (passages[start : start + size] for start in range(0, len(passages), size))
        return TreeDecoder([self.tree(group, progress) for group in groups], self._cache.guesser)

    def score(self, answers: Sequence[Tokens], passage: int, progress: Progress) -> list[Floats]:
        scores: dict[Tokens, Floats] = {}
        waiting = sorted(set(answers))  # So that answers with the same start share a pass.
        while waiting:
            progress.check()
            nodes: dict[Tokens, int] = {}  # By what has been written when the node is fed.
            batch = []
            while waiting and len(nodes) < _SCORED_TOKENS:
                batch.append(answer := waiting.pop())
                for length in range(len(answer)):
                    nodes.setdefault(answer[:length], len(nodes))
            log_probs = self._fed(nodes, passage, progress)
            for answer in batch:
                path = [nodes[answer[:length]] for length in range(len(answer))]
                scores[answer] = log_probs[path, list(answer)]
        return [scores[answer] for answer in answers]

    def _fed(self, nodes: dict[Tokens, int], passage: int, progress: Progress) -> Floats:
        """Feed a whole tree in one pass. Each node is named by what has been written so far."""
        tree = self.tree([passage], progress)
        parents = [nodes[start[:-1]] if start else -1 for start in nodes]
        tokens = [start[-1] if start else tree.roots[0] for start in nodes]
        return tree.grow(parents, tokens, [0] * len(nodes))

    def tree(self, passages: Sequence[int], progress: Progress) -> "Tree":
        prompts = [self.prompts[each] for each in passages]
        return Tree(self._cache.network, self._read(passages, progress), prompts)

    def _read(self, passages: Sequence[int], progress: Progress) -> list[Memory]:
        return [self._cache.memory(self, passage, progress) for passage in passages]


def _bytes(memories: Iterable[Memory]) -> int:
    return sum(tensor.nbytes for memory in memories for tensor in memory.tensors)


class Tree:
    """The nodes in one cache. Each belongs to one of the memories, its owner."""

    def __init__(
        self, network: Network, memories: Sequence[Memory], prompts: Sequence[Windows]
    ) -> None:
        self.roots = [memory.root for memory in memories]
        self.prompts = [[token for window in windows for token in window] for windows in prompts]
        self._cache = network.cache(memories)
        lengths = [memory.tensors[0].shape[2] for memory in memories]
        self._prompt_owners = np.repeat(np.arange(len(memories)), lengths)
        self._starts = np.array([memory.position for memory in memories])
        self.paths: list[list[int]] = []  # Each node's ancestors, and then itself.

    def grow(self, parents: Sequence[int], tokens: Sequence[int], owners: Sequence[int]) -> Floats:
        """Feed tokens, each below an earlier node or, with the parent -1, as a root."""
        first = len(self.paths)
        for node, parent in enumerate(parents, first):
            self.paths.append([*(self.paths[parent] if parent >= 0 else ()), node])
        sees = np.zeros((len(parents), len(self.paths)), bool)
        for row, path in enumerate(self.paths[first:]):
            sees[row, path] = True
        depths, owned = np.array([len(path) - 1 for path in self.paths]), np.array(owners)
        own_prompt = owned[:, None] == self._prompt_owners
        positions = self._starts[owned] + depths[first:]
        return self._cache.feed(Feed(np.array(tokens), depths, sees, own_prompt, positions))

    def prune(self, leaves: Sequence[int]) -> list[int]:
        """Drop dead branches once they are most of the cache. Returns the leaves' new numbers."""
        live = sorted({node for leaf in leaves for node in self.paths[leaf]})
        if 2 * len(live) > len(self.paths):
            return list(leaves)
        numbers = {node: number for number, node in enumerate(live)}
        self._cache.keep(np.array(live))
        self.paths = [[numbers[each] for each in self.paths[node]] for node in live]
        return [numbers[leaf] for leaf in leaves]


@dataclass(frozen=True)
class _Row:
    tree: Tree
    owner: int
    leaf: int = -1  # The last node fed for it, which may be a guess's.
    written: Tokens = ()
    guessed: Tokens = ()
    log_probs: tuple[Floats, ...] = ()  # After what is written, once fed, and after each guess.

    def taking(self, token: int) -> "_Row":
        written = (*self.written, token)
        if self.guessed[:1] == (token,):
            ahead = self.guessed[1:], self.log_probs[1:]
            return _Row(self.tree, self.owner, self.leaf, written, *ahead)
        leaf = self.tree.paths[self.leaf][-1 - len(self.guessed)] if self.guessed else self.leaf
        return _Row(self.tree, self.owner, leaf, written)

    def guess(self, guesser: Guesser | None) -> Tokens:
        prompt = self.tree.prompts[self.owner]
        return guesser(prompt, self.written, self.guessed) if guesser else ()


class TreeDecoder:
    def __init__(self, trees: Sequence[Tree], guesser: Guesser | None) -> None:
        self._guesser = guesser
        self._rows = [_Row(tree, owner) for tree in trees for owner in range(len(tree.roots))]
        self.extend(range(len(self._rows)), [root for tree in trees for root in tree.roots])

    def step(self) -> Floats:
        return np.stack([row.log_probs[0] for row in self._rows])

    def extend(self, parents: Sequence[int], tokens: Sequence[int]) -> None:
        pairs = zip(parents, tokens, strict=True)
        self._rows = rows = [self._rows[parent].taking(token) for parent, token in pairs]
        for tree in dict.fromkeys(row.tree for row in rows if not row.log_probs):
            mine = [number for number, row in enumerate(rows) if row.tree is tree]
            for number, row in zip(mine, self._fed(tree, [rows[n] for n in mine]), strict=True):
                rows[number] = row

    def _fed(self, tree: Tree, rows: Sequence[_Row]) -> list[_Row]:
        """Feed the rows in one pass. Rival beams get no guesses, since they part too often."""
        guesser = self._guesser if len({row.owner for row in rows}) == len(rows) else None
        leaves = [row.leaf for row in rows]
        leaves = tree.prune(leaves) if tree.paths else leaves
        parents, tokens, owners, grown = list[int](), list[int](), list[int](), []
        for row, leaf in zip(rows, leaves, strict=True):
            guess, start = row.guess(guesser), len(tokens)
            for token in guess if row.log_probs else (row.written[-1], *guess):
                parents.append(leaf)
                leaf = len(tree.paths) + len(tokens)
                tokens.append(token)
                owners.append(row.owner)
            grown.append((replace(row, leaf=leaf, guessed=row.guessed + guess), start, len(tokens)))
        found = tree.grow(parents, tokens, owners)
        return [replace(row, log_probs=(*row.log_probs, *found[a:b])) for row, a, b in grown]
