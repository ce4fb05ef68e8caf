"""What the generator is told for each purpose, and what it may say back."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from citewell import resources
from citewell.core.errors import RequestError
from citewell.core.models.protocols import Generator, Prompt
from citewell.core.rag.beam import Search
from citewell.core.rag.labels import Labels
from citewell.core.records.answers import Citation
from citewell.core.records.documents import heading_line
from citewell.core.records.questions import Task
from citewell.core.store import terms

Purpose = Literal[Task, "yes_no", "memory"]

_MAX_TOKENS = 64
_AUXILIARY = re.compile(
    r"^(is|are|was|were|am|do|does|did|has|have|had|can|could|will|would|shall|should|may|must)"
    r"(n['’]t)? |^(can|won)['’]t ",
    re.IGNORECASE,
)
# "Is it red or blue?" and "Can you tell me when it ends?" open the same way.
_OPEN = re.compile(
    r"\bor\b(?! not\b)|^\S+ you (please )?(tell|say|name|list|give|find|explain|know|show)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Plan:
    prompt: Prompt
    search: Search
    labels: Labels | None  # If there are any, they are the only answers.


def purpose(task: Task, question: str) -> Purpose:
    is_closed = _AUXILIARY.match(question) and not _OPEN.search(question)
    return "yes_no" if task == "answer" and is_closed else task


def understands(generator: Generator, purpose: Purpose) -> bool:
    return purpose in _templates()[generator.style]


def plan(generator: Generator, purpose: Purpose, text: str, passages: Sequence[str]) -> Plan:
    if not understands(generator, purpose):
        raise RequestError(f"This model only answers questions. Choose another to {purpose}.")
    template = _templates()[generator.style][purpose]
    if purpose == "check":
        text = text.rstrip(".?! ")
    elif purpose != "question" and generator.style != "rag":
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
        return Plan(prompt, search, None)
    # With no passage, the model is being asked what it remembers.
    claim = _AUXILIARY.sub("", text)
    coverage = [terms.coverage(claim, passage) if passage else 1.0 for passage in passages]
    return Plan(prompt, search, Labels(spellings, template.get("biases", {}), coverage))


def as_read(citation: Citation, style: str = "flan", question: str = "") -> str:
    """Given several rows of a table, a small model often answers from the wrong one."""
    passage, text = citation.passage, terms.with_matching_rows(question, citation.passage.text)
    heading = heading_line(citation.inherited, (passage.heading,))
    if style == "rag":
        return f"{heading} / {text}"
    return f"{heading}: {text}" if heading else text


def _as_written(question: str) -> str:
    """With a capital and a question mark, as in training: flan-t5 answers worse without."""
    return question[:1].upper() + question[1:] + ("?" if question[-1:].isalnum() else "")


@cache
def _templates() -> dict[str, Any]:
    return tomllib.loads((resources.FOLDER / "prompts.toml").read_text(encoding="utf-8"))
