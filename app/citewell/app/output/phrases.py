"""Wording that the command line and the window share."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from citewell.app.output.weights import behind_sentence
from citewell.core.history.entries import Heading
from citewell.core.history.erasure import Erased
from citewell.core.history.recheck import Recheck
from citewell.core.ingest.embedding import Estimate
from citewell.core.records.answers import Answer, Step
from citewell.core.records.documents import Backlog, FileReport, Passage, counted, heading_line
from citewell.core.records.questions import TASKS as TRAITS
from citewell.core.records.questions import Decoding, Effort, TaskChoice
from citewell.core.records.statements import Statement

WEIGHTS = (
    "“Relied on” is the posterior: how much the answer leaned on a passage. “Match” is the prior: "
    "how well it matched the question. Neither says that the answer is true."
)
RELIED_ON = (
    "How much the answer leaned on this passage: its posterior, p(z|x,y). These add up to 100% "
    "even when no passage helps, so it doesn't say that the answer is true."
)
MATCH = "How well this passage matched the question, among those found: its prior, p(z|x)."
POSTERIOR = "A posterior is how much the answer leaned on a passage, not that it is true."
ROW_TITLES = ("Question", "Document", "Answer", "Confidence", "Page")
HISTORY_TITLES = ("Asked", "Pinned", "Question", "Answer")
DISAGREEMENT = "The sources disagree:"
FROM_MEMORY = "From the model's memory alone, which is often wrong."
UNREAD = "not read"
EFFORTS: dict[Effort, str] = {
    "quick": "Finds facts, and quotes the sentences that answer. It takes a second or two.",
    "careful": (
        "A chat model reads your question and the sources, and writes an answer whose every "
        "sentence is checked against them. It takes longer."
    ),
}
_UNDECODED = {
    "quote": "quoted word for word",
    "documents": "found by their words",
    "calculated": "calculated from a table",
}


@dataclass(frozen=True)
class TaskWording:
    name: str
    hint: str
    verb: str


TASKS: dict[TaskChoice, TaskWording] = {
    "auto": TaskWording("Any Question", "Ask anything, or type a few words", "Ask"),
    "answer": TaskWording("Short Answer", "Ask a question", "Ask"),
    "explain": TaskWording("Explain", "Ask why or how", "Explain"),
    "question": TaskWording("Write Quiz Questions", "Type a name or a topic", "Write"),
    "check": TaskWording("Check a Claim", "Type a claim", "Check"),
}


def percent(probability: float) -> str:
    return "<1%" if probability < 0.005 else f"{probability:.0%}"


def place(passage: Passage) -> str:
    """The document and the page, as a person would cite them."""
    source = passage.source
    if source.page is None:
        return passage.document
    printed = source.page_label
    also = f" (printed {printed})" if printed and printed != str(source.page) else ""
    return f"{passage.document}, page {source.page}{also}"


def context(passage: Passage) -> str:
    """The title and headings above a passage, less what its text or its file's name says."""
    source = passage.source
    said = [*passage.text.splitlines()[: len(source.headings) + 1], Path(passage.document).stem]
    above = (part for part in (source.title, *source.headings) if part not in said)
    return heading_line("", tuple(above))


def glimpse(passage: Passage) -> str:
    """Give a passage's own heading, or else its first words."""
    own = [each for each in passage.source.headings[-1:] if each != passage.source.title]
    return " ".join((*own, passage.text)[0][:200].split())


def labels(passage: Passage) -> list[str]:
    """What must be said about a passage wherever it is shown."""
    applies = {
        "edited": passage.edited,
        "conflict": passage.conflict,
        "muted": passage.state == "muted",
        "deleted": passage.state == "deleted",
        "OCR": passage.source.ocr,
    }
    return [label for label, does in applies.items() if does]


def labelled_place(passage: Passage) -> str:
    return place(passage) + "".join(f" [{label}]" for label in labels(passage))


def outcome(answer: Answer) -> str:
    """The title of a reply that has no answer."""
    return "Not sure" if answer.closest or answer.calculation else "Not found"


def not_found(answer: Answer) -> str:
    if answer.closest:
        return "This is only the closest passage. It may or may not answer the question."
    if answer.citations and not TRAITS[answer.task].is_question:
        return "These passages come nearest, but none led to a question with that as its answer."
    if answer.citations:
        return "Citewell saw no answer, but it can miss one. These passages come nearest."
    return "No passage matches. Add documents, or widen the search."


def headline(answer: Answer) -> str:
    """The answer in a few words. Empty if it is prose, a list or a quiz."""
    text = answer.text or ""
    is_brief = text != answer.written and "\n" not in text and answer.form != "documents"
    if is_brief and answer.calculation and answer.calculation.label:
        return f"{answer.calculation.label}: {text}"
    return text if is_brief and not answer.quiz else ""


def opening(answer: Answer) -> str:
    """Give the answer in brief, as one side of a disagreement."""
    is_own = answer.form == "written" and answer.sentences
    return answer.sentences[0].text if is_own else headline(answer) or "As quoted"


def statements(answer: Answer) -> list[str]:
    """Give the text beneath the headline, with citations. A quote is cited once a passage."""
    if answer.quiz or answer.form == "written":
        return [f"{each.text} {cited(answer, each)}" for each in answer.quiz or answer.sentences]
    blocks, written, at = [], answer.written or "", 0
    for _, run in groupby(answer.sentences, lambda sentence: sentence.passage_id):
        start = at
        for sentence in run:
            at = written.find(sentence.text, at) + len(sentence.text)
        blocks.append(f"{written[start:at].strip()} {cited(answer, sentence)}")
    return blocks


def lines(answer: Answer) -> list[str]:
    return list(filter(None, [headline(answer), *statements(answer)]))


def sides(answer: Answer) -> list[str]:
    """Each of the answers that the sources disagree over, with its passage."""
    best = Statement(opening(answer), answer.citations[0].passage.id)
    places = {citation.passage.id: place(citation.passage) for citation in answer.citations}
    return [
        f"{each.text}  {cited(answer, each)} {places[each.passage_id]}"
        for each in (best, *answer.rivals)
        if each.passage_id is not None
    ]


def steps(answer: Answer) -> list[str]:
    return [
        f"{n}. {each.question} "
        + (f"{each.answer} {cited(answer, each)}" if each.answer else "Not found")
        for n, each in enumerate(answer.steps, 1)
    ]


def cited(answer: Answer, statement: Statement | Step) -> str:
    """Give a statement's citation, such as "[1]". It is empty if the answer lacks its passage."""
    if statement.passage_id is None:
        return "[unsupported]"
    if answer.form == "written" and isinstance(statement, Statement):
        return "".join(f"[{place + 1}]" for place in behind_sentence(answer.citations, statement))
    numbers = {citation.passage.id: f"[{n}]" for n, citation in enumerate(answer.citations, 1)}
    return numbers.get(statement.passage_id, "")


def is_unsure(answer: Answer) -> bool:
    return answer.confidence is not None and round(10 * answer.confidence) < 6


def confidence(answer: Answer) -> str:
    """Put the confidence into words. It is empty for a model or form with no calibration."""
    if answer.confidence is None:
        return ""
    tenths = round(10 * answer.confidence)
    often = {0: "under 1 time", 1: "about 1 time", 10: "over 9 times"}
    rate = f"right {often.get(tenths, f'about {tenths} times')} in 10."
    if not answer.found:
        return f"The best guess would be {rate}"
    if answer.rivals:  # The fits know nothing of them, so "Confident" would mislead.
        return f"Disputed. Otherwise, answers like this one are {rate}"
    level = "Unsure" if is_unsure(answer) else "Confident" if tenths >= 8 else "Fairly confident"
    return f"{level}: answers like this one are {rate}"


def method(answer: Answer) -> str:
    """Say how an answer was made: by one of the paper's variants, or in some other way."""
    if not answer.found:
        return answer.effort.title()
    variant = "RAG-Token" if answer.decoding is Decoding.TOKEN else "RAG-Sequence"
    is_chat = answer.form == "written" and answer.effort == "careful"
    unit = "document" if is_chat else "passage"
    how = _UNDECODED.get(answer.form, f"read a {unit} at a time ({variant})")
    if answer.writer:
        how = f"written by {answer.writer} from several passages at once"
    return f"{answer.effort.title()}, {how}"


def cautions(answer: Answer) -> list[str]:
    written = [f"Written by {answer.writer} from several passages at once."]
    return written * bool(answer.writer) + warnings(answer)


def warnings(answer: Answer) -> list[str]:
    applies = {
        "A guess: the passages don't seem to answer this.": answer.is_guess,
        "These words stand in none of the cited passages.": answer.is_unquoted,
        "These are extracts: key sentences, as they stand.": answer.is_extract,
        **dict.fromkeys(answer.notices, True),
        backlog(answer.backlog): True,
    }
    return [caution for caution, does in applies.items() if caution and does]


def backlog(waiting: Backlog) -> str:
    """Say which documents the answer couldn't fully draw on. It is empty if there are none."""
    sentences = []
    if waiting.pending:
        sentences.append(
            f"{counted(waiting.pending, 'document')} not yet fully indexed "
            "(found by keywords only)."
        )
    if waiting.failed:
        sentences.append(f"{counted(waiting.failed, 'file')} failed to import.")
    return " ".join(sentences)


def import_summary(reports: Iterable[FileReport]) -> str:
    counts = Counter(report.status for report in reports)
    parts = ", ".join(f"{count:,} {status}" for status, count in counts.most_common())
    return f"{counted(counts.total(), 'file')}: {parts}." if counts else "No files."


def size(megabytes: int) -> str:
    return f"{megabytes / 1000:.1f} GB" if megabytes >= 1000 else f"{megabytes} MB"


def encoder_cost(name: str, estimate: Estimate) -> str:
    minutes = round(estimate.seconds / 60)
    duration = f"about {counted(minutes, 'minute')}" if minutes else "under a minute"
    return (
        f"Changing to {name} embeds {counted(estimate.passages, 'passage')}: {duration} on this "
        f"computer, and {math.ceil(estimate.megabytes):,} MB on disk. You can stop and resume, and "
        "questions use the old vectors until it ends."
    )


def alternatives(answer: Answer) -> str:
    """List the other answers that had at least a 1% chance. It is empty if none had."""
    shown = {each.text for each in (*answer.rivals, *answer.quiz)}
    others = [o for o in answer.alternatives if o.probability >= 0.01 and o.text not in shown]
    listed = "; ".join(f"{other.text} ({percent(other.probability)})" for other in others)
    return f"Also considered: {listed}" if others else ""


def understood(question: str) -> str:
    return f"Understood as: {question}"


def meanwhile(early: Answer) -> str:
    return f"In short: {(early.text or '').removesuffix('.')}. Writing more…"


def row_cells(answer: Answer, document: str | None) -> tuple[str, ...]:
    """Give an answer's cells for ROW_TITLES. `document` is the one asked, if only one was."""
    if not answer.found:
        return answer.question, document or "", _brief(None), "", ""
    passage = answer.citations[0].passage
    chance = "" if answer.confidence is None else percent(answer.confidence)
    said = _brief(answer.text) + " (sources disagree)" * bool(answer.rivals)
    return answer.question, passage.document, said, chance, str(passage.source.page or "")


def history_cells(heading: Heading) -> tuple[str, ...]:
    when = f"{heading.asked_at.astimezone():%Y-%m-%d %H:%M}"
    return when, "★" * heading.pinned, heading.question, _brief(heading.said)


def change(result: Recheck) -> str:
    now = _brief(result.after.text)
    return f"{_brief(result.before.text)} → {now}" if result.reason else now


def recheck_summary(results: Sequence[Recheck]) -> str:
    changed = sum(result.reason is not None for result in results)
    return f"{changed:,} of {counted(len(results), 'pinned answer')} changed."


def erased(erased: Erased) -> str:
    what = erased.names[0] if len(erased.names) == 1 else counted(len(erased.names), "document")
    return (
        f"Erased {what}, with {counted(erased.answers, 'saved answer')} and "
        f"{counted(erased.corrections, 'correction')}."
    )


def _brief(said: str | None) -> str:
    return "Not found" if said is None else " ".join(said.split())
