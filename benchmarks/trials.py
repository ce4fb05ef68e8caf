"""What experiments.py does with each question. Each trial gives a row of results by method."""

from dataclasses import replace
from functools import cache
from typing import Any

import torch
import transformers

from citewell.core.evaluation import scores
from citewell.core.evaluation.outcomes import Examiner, Outcome
from citewell.core.generation import prompts, quotes
from citewell.core.generation.prompted import own_answer
from citewell.core.ingest.question_files import Labelled
from citewell.core.language import words
from citewell.core.progress import SILENT
from citewell.core.records.questions import Decoding, Request, Retrieval
from citewell.core.text import boundaries
from sets import Row, Sets, engine

EXTRACTIVE_READER = "distilbert/distilbert-base-cased-distilled-squad"
DEPTHS = (1, 2, 3, 5, 10, 20)
MODES: tuple[Retrieval, ...] = ("keyword", "dense", "hybrid")
_OTHER = {
    "nq": "sleepqa",
    "sleepqa": "nq",
    "fever-symmetric-original": "fever-symmetric-edited",
    "fever-symmetric-edited": "fever-symmetric-original",
}


def answers(sets: Sets, name: str, number: int) -> Row:
    labelled, generator = sets.questions(name)[number], engine().loader.generator(None, SILENT)
    outcomes = {each.value: _ask(sets, name, labelled, decoding=each) for each in Decoding}
    outcomes["Top passage only"] = _ask(sets, name, labelled, k=1)
    question, found = labelled.question, outcomes[Decoding.THOROUGH.value].answer.citations
    passages = [prompts.as_read(each) for each in sorted(found, key=lambda each: -each.prior)]
    joined = "\n\n".join(passages)
    said = own_answer(generator, "fact", question, joined, SILENT)[0]
    baselines = {
        "All passages in one prompt": quotes.as_in(joined, said, generator.can_spell) or said,
        "Extractive reader": _extract(question, passages[0]),
        "Closed book": own_answer(generator, "memory", question, "", SILENT)[0],
    }
    return {
        **{method: _summary(outcome) for method, outcome in outcomes.items()},
        **{method: _marks(text, labelled) for method, text in baselines.items()},
    }


def removed(sets: Sets, name: str, number: int) -> Row:
    examiner = Examiner(engine(), sets.kb(name), Request(question=""), without_evidence=True)
    return _summary(examiner.ask(sets.questions(name)[number]))


def elsewhere(sets: Sets, name: str, number: int) -> Row:
    labelled = replace(sets.questions(name)[number], answers=(), gold=())
    return _summary(_ask(sets, _OTHER[name], labelled))


def unanswerable(sets: Sets, name: str, number: int) -> Row:
    return _summary(_ask(sets, name, [q for q in sets.questions(name) if not q.answers][number]))


def retrieval(sets: Sets, name: str, number: int) -> Row:
    """The rank of the first gold passage."""
    labelled = sets.questions(name)[number]
    ranks: Row = {}
    request = Request(question=labelled.question, k=max(DEPTHS))
    for mode in MODES:
        found = engine().search(sets.kb(name), replace(request, retrieval=mode))
        is_gold = [each.passage.source.source_id in labelled.gold for each in found]
        ranks[mode] = is_gold.index(True) + 1 if any(is_gold) else max(DEPTHS) + 1
    return ranks


def depths(sets: Sets, name: str, number: int) -> Row:
    labelled = sets.questions(name)[number]
    settings: Row = {str(k): {"k": k} for k in DEPTHS} | {m: {"retrieval": m} for m in MODES[:2]}
    return {key: _summary(_ask(sets, name, labelled, **each)) for key, each in settings.items()}


def check(sets: Sets, name: str, number: int) -> Row:
    labelled, has_three = sets.questions(name)[number], name == "fever-small"
    corpora = {"matching": name} | ({"other": _OTHER[name]} if name in _OTHER else {})
    return {
        key: _ask(sets, corpus, labelled, task="check", always_answer=not has_three).is_guess_right
        for key, corpus in corpora.items()
    }


def explain(sets: Sets, name: str, number: int) -> Row:
    labelled = [each for each in sets.questions(name) if each.answers][number]
    outcomes = {
        each.value: _ask(sets, name, labelled, task="explain", decoding=each)
        for each in (Decoding.THOROUGH, Decoding.TOKEN)
    }
    thorough = outcomes[Decoding.THOROUGH.value]
    top = max(thorough.answer.citations, key=lambda each: each.prior).passage.text
    texts = {method: outcome.answer.text or "" for method, outcome in outcomes.items()}
    texts['Thorough, with 0 for "not found"'] = thorough.given
    texts["Copying the best-matching sentence"] = max(
        boundaries.sentences(top), key=lambda sentence: words.f1(sentence, labelled.question)
    )
    return {method: scores.rouge_l(text, labelled.answers) for method, text in texts.items()}


def quiz(sets: Sets, name: str, number: int) -> Row:
    """As in Jeopardy, the topic is an answer, and its question is the reference."""
    named = [each for each in sets.questions(name) if each.answers[0].istitle()][number]
    labelled, row = Labelled(named.answers[0], (named.question,)), {}
    for decoding in (Decoding.THOROUGH, Decoding.TOKEN):
        outcome = _ask(sets, name, labelled, task="question", decoding=decoding)
        row[decoding.value] = {"declined": outcome.is_declined, "trips": outcome.round_trips}
    return row


def _ask(sets: Sets, name: str, labelled: Labelled, **settings: Any) -> Outcome:
    return Examiner(engine(), sets.kb(name), Request(question="", **settings)).ask(labelled)


def _marks(text: str, labelled: Labelled) -> Row:
    if not labelled.answers:
        return {}
    return {
        "em": scores.exact_match(text, labelled.answers),
        "f1": scores.f1(text, labelled.answers),
    }


def _summary(outcome: Outcome) -> Row:
    return {
        **_marks(outcome.answer.text or "", outcome.labelled),
        "gold": scores.cites_gold(outcome),
        "answered": not outcome.is_declined,
        "confidence": outcome.answer.confidence,
        "right": outcome.is_guess_right,
        "read": sum(each.read for each in outcome.answer.citations),
    }


@cache
def _reader() -> tuple[Any, Any]:
    model = transformers.AutoModelForQuestionAnswering.from_pretrained(EXTRACTIVE_READER)
    return model, transformers.AutoTokenizer.from_pretrained(EXTRACTIVE_READER)


@torch.inference_mode()
def _extract(question: str, passage: str) -> str:
    """The likeliest span of up to 50 tokens."""
    model, tokenizer = _reader()
    encoded = tokenizer(question, passage, truncation="only_second", return_tensors="pt")
    output = model(input_ids=encoded.input_ids)
    inside = torch.tensor([part == 1 for part in encoded.sequence_ids()])
    allowed = (inside[:, None] & inside).triu().tril(50)
    totals = (output.start_logits.T + output.end_logits).where(allowed, -torch.inf)
    first, last = divmod(int(totals.argmax()), len(inside))
    return passage[encoded.token_to_chars(first).start : encoded.token_to_chars(last).end]
