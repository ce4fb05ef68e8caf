"""One question and its passages, from candidates to the answer that each task wants."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from citewell.core.answerers import quiz
from citewell.core.generation import prompts
from citewell.core.generation.attribution import Evidence
from citewell.core.generation.prompted import Consultation, log_priors, own_answer
from citewell.core.language import words
from citewell.core.models.protocols import Generator
from citewell.core.progress import Progress
from citewell.core.rag.candidates import Candidate
from citewell.core.records.answers import Answer, CandidateRow, Citation, Comparison
from citewell.core.records.questions import Decoding, Request, Task
from citewell.core.retrieval.candidates import Match
from citewell.core.trust import confidence, disagreement, support

# With no calibration, an answer needs these odds against a refusal. They are below 1 because an
# answer's probability is split among its wordings, and the refusal's is not.
_MIN_ODDS = {"lenient": 0.1, "balanced": 0.5, "strict": 2.0}


@dataclass(frozen=True)
class Subject:
    """Everything that decides what the generator is shown."""

    generator: Generator
    task: Task
    question: str
    passages: tuple[Citation, ...]
    calibrated_as: tuple[str, str]  # The generator's and the encoder's names in confidence.json.


def with_priors(matches: Sequence[Match], task: Task) -> tuple[Citation, ...]:
    priors = log_priors([match.score for match in matches], task).exp().tolist()
    return tuple(
        Citation(m.passage, m.score, prior, m.inherited, m.signs)
        for m, prior in zip(matches, priors, strict=True)
    )


def from_memory(generator: Generator, task: Task, question: str, progress: Progress) -> str:
    """The closed-book answer: what the model says with no passage."""
    purpose = "memory" if task in ("answer", "explain") else task
    return own_answer(generator, purpose, question, "", progress)[0]


class Inquiry:
    """Its passages are read once, however many decodings are tried."""

    def __init__(self, subject: Subject, progress: Progress) -> None:
        self.subject, passages = subject, subject.passages
        self._purpose = prompts.purpose(subject.task, subject.question)
        self._evidence = Evidence(subject.generator, passages, subject.question)
        style, asked = subject.generator.style, subject.question * (subject.task == "answer")
        texts = [prompts.as_read(each, style, asked) for each in passages]
        scores = [each.score for each in passages]
        self._asked = Consultation(
            subject.generator, self._purpose, subject.question, texts, scores, progress
        )

    def answer(self, blank: Answer, request: Request, progress: Progress) -> Answer:
        """`blank` names the decoding, and holds the time spent so far."""
        return self._decode(blank, request, progress)[0]

    def compare(self, blank: Answer, request: Request, progress: Progress) -> Comparison:
        """Skips nothing. Each decoding is timed without help from the others' work."""
        started, request = time.perf_counter(), replace(request, read_all=True)
        self._asked.ledger.reading.decoder(range(len(self.subject.passages)), progress)
        read_seconds = blank.generate_seconds + time.perf_counter() - started
        results = []
        for decoding in Decoding:
            self._asked.ledger.clear()
            each = replace(blank, decoding=decoding, generate_seconds=read_seconds)
            results.append(self._decode(each, request, progress))
        answers, rankings = zip(*results, strict=True)
        # Thorough comes first, and has the likelihoods that Fast leaves out.
        met: dict[tuple[int, ...], Candidate] = {}
        for candidate in (candidate for ranking in rankings for candidate in ranking):
            met.setdefault(candidate.tokens, candidate)
        by_decoding = [{c.tokens: c.probability for c in ranking} for ranking in rankings]
        rows = tuple(
            CandidateRow(
                self._evidence.text(candidate),
                tuple(candidate.log_likelihoods.exp().tolist()),
                tuple(probabilities.get(tokens) for probabilities in by_decoding),
            )
            for tokens, candidate in met.items()
        )
        return Comparison(answers, self.subject.passages, rows, read_seconds)

    def _decode(
        self, blank: Answer, request: Request, progress: Progress
    ) -> tuple[Answer, list[Candidate]]:
        started, task = time.perf_counter(), self.subject.task
        is_answerable = task != "explain" or self._has_short_answer(blank, request, progress)
        if not (is_answerable or request.always_answer):
            seconds = blank.generate_seconds + time.perf_counter() - started
            return replace(blank, generate_seconds=seconds), []
        candidates = self._asked.decode(
            blank.decoding,
            beams=max(request.beams, quiz.MIN_BEAMS) if task == "question" else request.beams,
            reads_all=request.read_all or not self.subject.generator.is_lazy,
            may_pass=task == "check" and not request.always_answer,
            progress=progress,
        )
        if task == "question":
            answer = self._quiz(blank, candidates, progress)
        else:
            answer = self._evidence.answer(blank, candidates)
        if task == "answer":
            answer = self._judged(answer, candidates[0], request, progress)
        if not answer.text or (answer.is_guess and not request.always_answer):
            answer = replace(blank, confidence=answer.confidence, signs=answer.signs)
        elif task == "explain":
            sentences = support.link(
                self.subject.generator, answer.text, answer.citations, progress
            )
            text = " ".join(sentence.text for sentence in sentences)
            answer = replace(answer, text=text, sentences=sentences, is_guess=not is_answerable)
        elif task != "question":
            answer = self._scrutinised(answer, candidates, progress)
        seconds = blank.generate_seconds + time.perf_counter() - started
        return replace(answer, generate_seconds=seconds), candidates

    def _has_short_answer(self, blank: Answer, request: Request, progress: Progress) -> bool:
        """Asked to explain, a model always finds something to say. So this decides "not found"."""
        short = Inquiry(replace(self.subject, task="answer"), progress)
        request = replace(request, beams=1, always_answer=False, read_all=False)
        return short.answer(replace(blank, decoding=Decoding.FAST), request, progress).found

    def _quiz(self, blank: Answer, candidates: list[Candidate], progress: Progress) -> Answer:
        subject = self.subject
        fit = quiz.choose(
            subject.generator, subject.question, subject.passages, candidates, progress
        )
        chosen = fit or candidates[:1]
        questions = tuple(map(self._evidence.statement, chosen))
        return replace(self._evidence.answer(blank, chosen), quiz=questions, is_guess=not fit)

    def _judged(
        self, answer: Answer, best: Candidate, request: Request, progress: Progress
    ) -> Answer:
        """With its confidence, if it has one, and marked as a guess if it should be "not found"."""
        refusals = self._asked.refusals(len(best.posterior), progress)
        refusal = self._asked.marginal(refusals)
        probability = self._asked.marginal(best.log_likelihoods.exp())
        is_found = probability >= _MIN_ODDS[request.strictness] * refusal
        if self._purpose == "answer":
            cited = answer.citations[0], refusals[best.posterior.argmax()].item()
            said = answer.text or "", len(best.tokens), probability
            signs = confidence.signs(answer.question, *said, *cited)
            answer = replace(answer, signs=signs)
            if fit := confidence.best_fit(*self.subject.calibrated_as, signs):
                chance = fit.confidence(signs)
                answer = replace(answer, confidence=chance)
                is_found = chance >= fit.thresholds[request.strictness]
        return replace(answer, is_guess=not is_found)

    def _scrutinised(
        self, answer: Answer, candidates: list[Candidate], progress: Progress
    ) -> Answer:
        passages, text = self.subject.passages, answer.text or ""
        rivals = disagreement.rivals(self._asked, self._evidence, passages, candidates, progress)
        is_unquoted = (
            self._purpose == "answer"
            and words.normalised(text) not in (["yes"], ["no"])
            and not any(c.quote or words.holds(c.passage.heading, text) for c in answer.citations)
        )
        return replace(answer, rivals=rivals, is_unquoted=is_unquoted)
