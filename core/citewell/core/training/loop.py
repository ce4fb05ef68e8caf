"""The steps of a training: batches, the optimiser, checks on held-out pairs, and checkpoints."""

import math
import random
import time
from collections.abc import Callable
from functools import lru_cache
from statistics import fmean
from typing import Any, TypeVar

import torch
from accelerate import Accelerator
from accelerate.utils import broadcast_object_list
from torch import Tensor

from citewell.core.ingest.question_files import Labelled
from citewell.core.progress import Progress
from citewell.core.records.questions import TASKS
from citewell.core.training.checkpoints import Checkpoints, State
from citewell.core.training.learner import Learner
from citewell.core.training.pairs import Split
from citewell.core.training.recipe import Ending, Point
from citewell.core.training.scorers import FrozenScorer

Result = TypeVar("Result")

_BATCH, _FROZEN_BATCH = 4, 16
_RETRIEVER_RATE = 1.25e-4  # Times the square root of the batch.
_GENERATOR_RATE = 1e-3
_FULL_RATE = 0.05  # Of the adapters' rates.
_WARM_UP_STEPS = 10
_DECLINING_SHARE = 0.4
_CHECKS = 3
_CHECKED_PAIRS = 32
_SAVE_SECONDS = 30.0
_SPREAD_STEPS = 20
_COLLAPSED = 0.25  # Of the first variety of passages, beyond the k that one question finds.


def on_main(accelerator: Accelerator, work: Callable[[], Result]) -> Result:
    """With several devices, one process does it and all get the result."""
    result: Result = broadcast_object_list([work() if accelerator.is_main_process else None])[0]
    return result


class Loop:
    def __init__(
        self,
        accelerator: Accelerator,
        learner: Learner,
        split: Split,
        checkpoints: Checkpoints,
        state: State,
        elapsed: Callable[[], float],
    ) -> None:
        self._accelerator, self._learner, self._split = accelerator, learner, split
        self._checkpoints, self._state, self._elapsed = checkpoints, state, elapsed
        self._recipe = recipe = learner.setting.recipe
        batch = _BATCH if recipe.trains_generator else _FROZEN_BATCH
        self._batch = batch * accelerator.num_processes
        self._steps = math.ceil(recipe.epochs * len(split.training) / self._batch)
        self._weights = {name: p for name, p in learner.named_parameters() if p.requires_grad}
        scale = recipe.pace * (_FULL_RATE if recipe.full else 1)
        rates = {"queries.": _RETRIEVER_RATE * math.sqrt(self._batch), "reader.": _GENERATOR_RATE}
        groups = [
            {"params": own, "peak": scale * rate}
            for part, rate in rates.items()
            if (own := [p for name, p in self._weights.items() if name.startswith(part)])
        ]
        optimiser = torch.optim.AdamW(groups, weight_decay=0.0, fused=True)
        self._model, self._optimiser = accelerator.prepare(learner, optimiser)
        self._next_save, self._check_seconds = 0.0, 0.0
        self._restore()

    def run(self, deadline: float, progress: Progress, on_point: Callable[[Point], None]) -> Ending:
        """Until `elapsed` reaches the deadline at most. The learner is left at its best."""
        state = self._state
        ending: Ending | None = None
        for step, loss in enumerate(state.losses, 1):
            on_point(Point(step, loss))
        for step, loss in state.checks:
            on_point(Point(step, loss, held_out=True))
        if not state.checks:
            state.first_spread = self._spread()
            self._check(progress, on_point)
        while state.share < 1 and ending is None:
            progress.report("Training", int(100 * state.share), 100)
            started, checks = self._elapsed(), int(_CHECKS * state.share)
            on_point(self._step())
            self._advance(started, deadline)
            is_due = int(_CHECKS * state.share) > checks
            if (is_due or state.step % _SPREAD_STEPS == 0) and self._has_collapsed():
                ending = "collapse"
            elif is_due:
                self._check(progress, on_point)
            elif time.monotonic() > self._next_save:
                self._save()
        if self._accelerator.is_main_process:
            self._load(self._checkpoints.best(state.best[0]))
        return ending or ("finished" if state.step >= self._steps else "time")

    def _step(self) -> Point:
        state, accelerator = self._state, self._accelerator
        first = state.step * self._batch + accelerator.process_index
        places = range(first, (state.step + 1) * self._batch, accelerator.num_processes)
        loss: Tensor = self._model([self._pair(each) for each in places], self._declining(places))
        # Every process must send gradients, even for a batch that had nothing to learn from.
        accelerator.backward(loss + 0 * next(iter(self._weights.values())).sum().cpu())
        for group in self._optimiser.param_groups:
            group["lr"] = group["peak"] * min((state.step + 1) / _WARM_UP_STEPS, 1 - state.share)
            torch.nn.utils.clip_grad_norm_(group["params"], 1.0)
        self._optimiser.step()
        self._optimiser.zero_grad()
        state.step += 1
        state.losses.append(round(loss.item(), 4))
        return Point(state.step, state.losses[-1])

    def _pair(self, place: int) -> Labelled:
        epoch, index = divmod(place, len(self._split.training))
        order = _shuffled(len(self._split.training), f"{self._recipe.seed} {epoch}")
        return self._split.training[order[index]]

    def _declining(self, places: range) -> list[bool]:
        practises = self._recipe.trains_generator and not self._recipe.exact
        chances = (random.Random(f"{self._recipe.seed} {place}").random() for place in places)
        return [practises and chance < _DECLINING_SHARE for chance in chances]

    def _advance(self, started: float, deadline: float) -> None:
        """The rates fall to 0 with the steps or with the time, whichever runs out first."""
        state = self._state

        def share() -> float:
            checks_left = _CHECKS - int(_CHECKS * state.share)
            left = deadline - started - checks_left * self._check_seconds
            spent = self._elapsed() - started
            by_time = state.share + (1 - state.share) * spent / max(left, spent, 1e-9)
            by_steps = state.step / self._steps
            return 1.0 if left <= spent else min(1.0, max(by_time, by_steps))

        state.share = on_main(self._accelerator, share)

    @torch.no_grad()
    def _check(self, progress: Progress, on_point: Callable[[Point], None]) -> None:
        state, started = self._state, self._elapsed()
        pairs = self._split.held_out[: state.asked]
        pairs = pairs[:_CHECKED_PAIRS] if self._recipe.trains_generator else pairs
        if TASKS[self._recipe.task].is_long:
            pairs = [pair for pair in pairs if pair.answers]

        def held_out_loss() -> float:
            losses: list[float] = []
            for start in range(0, len(pairs), _BATCH):
                progress.report("Checking on held-out pairs", start, len(pairs))
                batch = pairs[start : start + _BATCH]
                declining = self._declining(range(start, start + len(batch)))
                losses += [self._learner(batch, declining).item()] * len(batch)
            return round(fmean(losses), 4)

        state.checks.append((state.step, on_main(self._accelerator, held_out_loss)))
        # A frozen generator remembers its likelihoods, so the later checks take no time.
        self._check_seconds = (self._elapsed() - started) * self._recipe.trains_generator
        on_point(Point(*state.checks[-1], held_out=True))
        if state.best[0] == state.step and self._accelerator.is_main_process:
            self._checkpoints.save_best(state.step, self._weights)
        self._save()

    def _spread(self) -> int:
        questions = [pair.question for pair in self._split.training[:32]]
        if not self._recipe.trains_retriever:
            return 0
        return on_main(self._accelerator, lambda: self._learner.spread(questions))

    def _has_collapsed(self) -> bool:
        k, first = self._recipe.k, self._state.first_spread
        return first >= 2 * k and self._spread() - k <= _COLLAPSED * (first - k)

    def _save(self) -> None:
        if not self._accelerator.is_main_process:
            return
        started, reader = time.monotonic(), self._learner.reader
        self._state.seconds = self._elapsed()
        self._state.asked_about = sorted(self._learner.asked_about)
        moments = {
            f"{index}/{name}": value
            for index, each in self._optimiser.state_dict()["state"].items()
            for name, value in each.items()
        }
        known = reader.known if isinstance(reader, FrozenScorer) else {}
        self._checkpoints.save(self._state, weights=self._weights, moments=moments, known=known)
        # Saving a fully fine-tuned model takes a while, and mustn't take over.
        self._next_save = time.monotonic() + max(_SAVE_SECONDS, 20 * (time.monotonic() - started))

    def _restore(self) -> None:
        self._load(self._checkpoints.tensors("weights"))
        moments: dict[int, dict[str, Any]] = {}
        for key, value in self._checkpoints.tensors("moments").items():
            index, _, name = key.partition("/")
            moments.setdefault(int(index), {})[name] = value
        self._optimiser.load_state_dict({**self._optimiser.state_dict(), "state": moments})
        self._learner.asked_about = set(self._state.asked_about)
        if isinstance(reader := self._learner.reader, FrozenScorer):
            reader.known = self._checkpoints.tensors("known")

    @torch.no_grad()
    def _load(self, weights: dict[str, Tensor]) -> None:
        for name, value in weights.items():
            self._weights[name].copy_(value)


@lru_cache(maxsize=2)
def _shuffled(count: int, seed: str) -> list[int]:
    return random.Random(seed).sample(range(count), count)
