"""A whole training: score the start, learn, write the best model, and score that."""

import gc
import hashlib
import json
import math
import time
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path

from accelerate import Accelerator, DistributedDataParallelKwargs
from accelerate.utils import set_seed

from citewell.core.engine import Engine
from citewell.core.errors import RequestError
from citewell.core.evaluation.outcomes import Examiner
from citewell.core.ingest import embedding
from citewell.core.models import catalog, download, pairing, trained
from citewell.core.models.runtimes.devices import best_device
from citewell.core.progress import SILENT, Progress
from citewell.core.records.questions import TASKS
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.training import assessment, destination, refit
from citewell.core.training.checkpoints import Checkpoints, State
from citewell.core.training.learner import Learner, Setting
from citewell.core.training.loop import Loop, on_main
from citewell.core.training.pairs import Split
from citewell.core.training.queries import Queries
from citewell.core.training.recipe import Ending, Marks, Point, Recipe, Report
from citewell.core.training.scorers import FrozenScorer, LearningScorer
from citewell.core.trust import confidence

# Shares of the time allowed.
_FOR_ASKING = 0.05
_FOR_LEARNING = 0.3  # At the least, even if that overruns.
_ASKING_AFTER = 2.0  # Times as long as before: confidence needs further questions.
_WRITING_SECONDS = 45.0


def train(
    engine: Engine,
    kb: KnowledgeBase,
    split: Split,
    recipe: Recipe,
    out: Path,
    progress: Progress = SILENT,
    on_point: Callable[[Point], None] = lambda point: None,
) -> Report | None:
    """Carries on from a checkpoint in `out`. Of several processes, only one gets a report."""
    if not kb.passages.any_active():
        raise RequestError("The knowledge base is empty. Add the documents that hold the answers.")
    unused = DistributedDataParallelKwargs(find_unused_parameters=True)
    accelerator = Accelerator(cpu=best_device() == "cpu", kwargs_handlers=[unused])
    with destination.claimed(out, accelerator.is_main_process) as folder:
        return _Run(accelerator, engine, kb, split, recipe, folder, progress).run(on_point)


def _of_facts(generator: str, encoder: str) -> list[confidence.Fit]:
    return [fit for fit in confidence.fits(generator, encoder) if fit.answers == "fact"]


class _Run:
    def __init__(
        self,
        accelerator: Accelerator,
        engine: Engine,
        kb: KnowledgeBase,
        split: Split,
        recipe: Recipe,
        out: Path,
        progress: Progress,
    ) -> None:
        self._started, self._accelerator, self._engine = time.monotonic(), accelerator, engine
        self._kb, self._split, self._recipe, self._out = kb, split, recipe, out
        self._progress, self._allowed = progress, 60 * (recipe.max_minutes or math.inf)
        self._model = catalog.find_generator(recipe.model)
        self._stored = embedding.current_encoder(kb, engine.loader, progress)[0]
        self._encoder = catalog.find_encoder(self._stored.name)
        self._own_queries = pairing.own_queries(
            self._model, self._encoder, self._stored.fingerprint, progress
        )
        self._checkpoints = Checkpoints(out / trained.CHECKPOINT)
        same = replace(recipe, max_minutes=None), split, self._stored.fingerprint
        self._state = self._checkpoints.state(hashlib.sha256(repr(same).encode()).hexdigest())
        self._started -= self._state.seconds

    def run(self, on_point: Callable[[Point], None]) -> Report | None:
        embedding.embed_pending(self._kb, self._engine.loader, self._progress)
        if not self._state.asked:
            self._state = on_main(self._accelerator, self._assessed)
        ending = self._learn(on_point)
        if not self._accelerator.is_main_process:
            return None
        gc.collect()
        report = self._report(ending)
        (self._out / "report.json").write_text(json.dumps(asdict(report), indent=2))
        self._checkpoints.delete()
        return report

    def _elapsed(self) -> float:
        return time.monotonic() - self._started

    def _examiner(self, model: str | None) -> Examiner:
        request = replace(self._recipe.request, model=model)
        self._engine.prepare(self._kb, request, self._progress)
        return Examiner(self._engine, self._kb, request)

    def _assessed(self) -> State:
        examiner, started = self._examiner(self._recipe.model), self._elapsed()
        stage, seconds = "Scoring the model before training", _FOR_ASKING * self._allowed
        outcomes = assessment.ask(examiner, self._split.held_out, seconds, stage, self._progress)
        return replace(
            self._state,
            asked=len(outcomes),
            asking_seconds=self._elapsed() - started,
            first_score=assessment.score(outcomes, self._recipe.task),
        )

    def _learn(self, on_point: Callable[[Point], None]) -> Ending:
        state, learner = self._state, self._learner()
        after = _ASKING_AFTER * state.asking_seconds
        after += _WRITING_SECONDS * self._recipe.trains_generator
        least = self._elapsed() + _FOR_LEARNING * self._allowed * (1 - state.share)
        loop = Loop(
            self._accelerator, learner, self._split, self._checkpoints, state, self._elapsed
        )
        ending = loop.run(max(self._allowed - after, least), self._progress, on_point)
        del loop
        self._accelerator.free_memory()
        if self._accelerator.is_main_process:
            self._write(learner)
        return ending

    def _learner(self) -> Learner:
        recipe, loader, progress = self._recipe, self._engine.loader, self._progress
        encoder = loader.query_encoder(recipe.model, self._stored.name, progress)
        generator = loader.generator(recipe.model, progress)
        progress.report("Getting ready to train")
        set_seed(recipe.seed)
        queries = self._queries() if recipe.trains_retriever else None
        reader: FrozenScorer | LearningScorer = FrozenScorer(generator)
        if recipe.trains_generator:
            reader = LearningScorer(generator, download.fetch(self._model, progress))
            reader.unfreeze(recipe.full)
        if queries:
            queries.unfreeze(recipe.full)
        return Learner(Setting(self._kb, self._stored, encoder, generator, recipe), queries, reader)

    def _queries(self) -> Queries:
        folder = self._own_queries or pairing.published_queries(self._encoder, self._progress)
        return Queries(self._encoder, folder)

    def _write(self, learner: Learner) -> None:
        self._progress.report("Writing the model")
        queries = learner.queries or (self._queries() if self._own_queries else None)
        if queries:
            queries.save(self._out / trained.QUERY_ENCODER)
        if isinstance(learner.reader, LearningScorer):
            learner.reader.save(self._out / trained.GENERATOR)
        refit.write(self._out, [])
        manifest = trained.Manifest(
            base=self._model.source,
            has_generator=self._recipe.trains_generator,
            has_query_encoder=queries is not None,
            style=learner.setting.generator.style,
            max_input_tokens=self._model.max_input_tokens,
            encoder=self._stored.name,
            fingerprint=self._stored.fingerprint,
        )
        trained.write(self._out, manifest)

    def _report(self, ending: Ending) -> Report:
        state, task, progress = self._state, self._recipe.task, self._progress
        examiner, pairs = self._examiner(str(self._out)), self._split.held_out[: state.asked]
        outcomes = assessment.ask(examiner, pairs, math.inf, "Scoring the trained model", progress)
        fits = []
        if TASKS[task].is_question:
            trials = assessment.trials(examiner, pairs, outcomes, progress)
            encoder = self._encoder.calibrated_as
            starts = _of_facts(self._model.calibrated_as, encoder) or _of_facts(
                catalog.find_generator().calibrated_as, encoder
            )
            fits = [fit for start in starts if (fit := refit.refitted(start, trials))]
            refit.write(self._out, fits)
        return Report(
            model=str(self._out),
            pairs=len(self._split.training),
            held_out=sum(map(bool, outcomes)),
            steps=state.step,
            best_step=state.best[0],
            measure=assessment.MEASURES[task],
            before=Marks(state.first_score, state.checks[0][1]),
            after=Marks(assessment.score(outcomes, task), state.best[1]),
            ending=ending,
            calibrated=bool(fits),
            minutes=round(self._elapsed() / 60, 1),
        )
