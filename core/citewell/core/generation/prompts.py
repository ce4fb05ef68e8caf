"""What the generator is told for each purpose, and what it may say back."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from citewell import resources
from citewell.core.errors import RequestError
from citewell.core.language import tokens, topics
from citewell.core.models.protocols import Generator, Prompt
from citewell.core.rag.beam import Search
from citewell.core.rag.labels import Labels
from citewell.core.records.answers import Citation
from citewell.core.records.documents import headed, heading_line
from citewell.core.records.plans import Job
from citewell.core.records.questions import ReaderJob
from citewell.core.store import terms

Purpose = Literal[ReaderJob, "memory", "referent", "counterpart"]

_MAX_TOKENS = 64
_QUESTIONS = ("fact", "yes_no", "explain", "memory")
_SHORT = ("fact", "yes_no")


@dataclass(frozen=True)
class Instruction:
    """What the generator is told, and what it may say back."""

    prompt: Prompt
    search: Search
    labels: Labels | None  # If there are any, they are the only answers.


def without_passage(job: Job) -> Purpose:
    return job if job in ("quiz", "claim") else "memory"


def understands(generator: Generator, purpose: Purpose) -> bool:
    return purpose in _templates()[generator.style]


def instruction(
    generator: Generator, purpose: Purpose, text: str, passages: Sequence[str]
) -> Instruction:
    if not understands(generator, purpose):
        raise RequestError("This model only answers questions. Choose another for this task.")
    template = _templates()[generator.style][purpose]
    if purpose == "claim":
        text = text.rstrip(".?! ")
    elif purpose in _QUESTIONS and generator.style != "rag":
        text = _as_written(text)
    refusals = tuple(filter(None, map(generator.tokens, template.get("refusals", ()))))
    search = Search(
        beams=1,
        max_tokens=template.get("max_tokens", _MAX_TOKENS),
        end_token=generator.end_token,
        refusals=refusals,
        # Made to go on after a short passage has run out, a model invents the rest.
        min_tokens=max(1, min(template.get("min_tokens", 1), len(passages[0].split()) // 2)),
        no_repeat=template.get("no_repeat", 0),
    )
    spellings = {
        label: tuple(dict.fromkeys(generator.tokens(word)[:1] for word in words))
        for label, words in template.get("labels", {}).items()
    }
    prompt = Prompt(template.get("before", ""), template["after"].replace("{input}", text))
    if not spellings:
        return Instruction(prompt, search, None)
    # With no passage, the model is being asked what it remembers.
    claim = topics.without_auxiliary(text)
    coverage = [tokens.coverage(claim, passage) if passage else 1.0 for passage in passages]
    return Instruction(prompt, search, Labels(spellings, template.get("biases", {}), coverage))


def shown(
    passages: Sequence[Citation], style: str, kind: ReaderJob, question: str
) -> tuple[str, ...]:
    """Each passage, as the generator is to read it for this kind of question."""
    return tuple(as_read(each, style, question * (kind in _SHORT)) for each in passages)


def as_read(citation: Citation, style: str = "flan", question: str = "") -> str:
    """Given several rows of a table, a small model often answers from the wrong one."""
    passage = citation.passage
    text = terms.with_matching_rows(question, passage.text)
    heading = heading_line(citation.inherited, (passage.heading,))
    return f"{heading} / {text}" if style == "rag" else headed(heading, text)


def _as_written(question: str) -> str:
    """With a capital and a question mark, as in training: flan-t5 answers worse without."""
    return question[:1].upper() + question[1:] + ("?" if question[-1:].isalnum() else "")


@cache
def _templates() -> dict[str, Any]:
    return tomllib.loads((resources.FOLDER / "prompts.toml").read_text(encoding="utf-8"))
