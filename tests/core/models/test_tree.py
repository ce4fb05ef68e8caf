"""Guesses from the passage save passes, and change no distribution."""

import numpy as np
import pytest

from citewell.core.models.runtimes import tree
from citewell.core.models.runtimes.guesses import from_passage, from_prompt
from citewell.core.models.runtimes.tree import Memory, PromptCache
from citewell.core.progress import SILENT

PROMPTS = [[list(range(1, 20))], [[5, 6, 7, 1, 2, 9, 9, 3]]]


class Network:
    """What it gives a token is the whole of what that token saw, so any mix-up shows."""

    passes = readings = 0

    def encode(self, windows, known, progress):
        self.readings += 1
        return Memory([np.zeros((1, 1, len(windows[0]), 1))], root=0)

    def cache(self, memories):
        self.nodes = np.zeros(0)
        return self

    def feed(self, feed):
        self.passes += 1
        self.nodes = np.append(self.nodes, feed.tokens)
        seen = feed.sees_node @ (self.nodes * (feed.depths + 1) ** 2)
        told = [seen, feed.sees_node.sum(1), feed.sees_prompt.sum(1), feed.positions]
        return np.stack(told, 1)

    def keep(self, nodes):
        self.nodes = self.nodes[nodes]


def decoded(steps, guesser, passages=(0, 1)):
    network, seen = Network(), []
    decoder = PromptCache(network, guesser)(PROMPTS, SILENT).decoder(passages, SILENT)
    for parents, tokens in steps:
        decoder.extend(parents, tokens)
        seen.append(decoder.step().tolist())
    return seen, network.passes


@pytest.mark.parametrize("guesser", [from_passage, from_prompt])
def test_an_answer_that_copies_its_passage_takes_a_third_of_the_passes(guesser):
    steps = [([0], [token]) for token in range(2, 19)]
    (plain, every), (guessed, fewer) = decoded(steps, None, [0]), decoded(steps, guesser, [0])
    assert (guessed, every) == (plain, 18)
    assert fewer <= 6


@pytest.mark.parametrize("guesser", [from_passage, from_prompt])
@pytest.mark.parametrize("seed", range(20))
def test_rows_that_copy_stray_fork_and_end_see_what_they_would_without_guesses(seed, guesser):
    random, last, steps = np.random.default_rng(seed), [0, 4], []
    for _ in range(40):
        parents = list(range(len(last)))
        if random.random() < 0.15:
            parents = random.integers(len(last), size=random.integers(1, 4)).tolist()
        last = [last[p] + 1 if random.random() < 0.7 else int(random.integers(12)) for p in parents]
        steps.append((parents, last))
    assert decoded(steps, guesser)[0] == decoded(steps, None)[0]


def read(cache, prompts):
    reading = cache(prompts, SILENT)
    reading.decoder(range(len(prompts)), SILENT)
    return reading


def test_a_prompt_that_a_reading_still_holds_is_not_read_again_however_large():
    cache = PromptCache(Network(), room=0)
    held = read(cache, PROMPTS)
    read(cache, PROMPTS[:1])
    assert cache.network.readings == 2
    del held
    read(cache, PROMPTS[:1])
    assert cache.network.readings == 3


@pytest.mark.parametrize(("is_held", "readings"), [(False, 2), (True, 3)])
def test_prompts_in_use_leave_less_room_for_remembering_others(is_held, readings):
    cache = PromptCache(Network(), room=8 * 20)
    held = [read(cache, PROMPTS[:1])] * is_held
    read(cache, PROMPTS[1:])
    read(cache, PROMPTS[1:])
    assert (cache.network.readings, len(held)) == (readings, is_held)


@pytest.mark.parametrize(("limit", "readings"), [(8 * 30, 3), (8 * 29, 4), (0, 5)])
def test_past_the_limit_an_earlier_reading_lets_go_of_its_last_prompts(
    monkeypatch, limit, readings
):
    monkeypatch.setattr(tree, "_HELD_BYTES", limit)
    cache = PromptCache(Network(), room=0)
    earlier = read(cache, PROMPTS)
    before = earlier.decoder([0, 1], SILENT).step().tolist()
    assert cache.network.readings == 2  # However large, it keeps its own.
    read(cache, [[[1, 2, 3]]])
    assert earlier.decoder([0, 1], SILENT).step().tolist() == before
    assert cache.network.readings == readings
