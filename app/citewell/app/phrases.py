"""Wording that the command line and the window share."""

import math
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from citewell.core.answers import Answer
from citewell.core.ingest.embedding import Estimate
from citewell.core.records import Backlog, FileReport, Passage, counted, heading_line

WEIGHTS = (
    "The prior is how well a passage matched the question. The posterior is how much the answer "
    "leaned on it. Neither says that the answer is true."
)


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


def not_found(answer: Answer) -> str:
    if answer.citations:
        return "These passages come nearest, but none seems to answer the question."
    return "No passage matches. Add documents, or widen the search."


def backlog(waiting: Backlog) -> str:
    """Empty when the answer could draw on everything."""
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


def encoder_cost(name: str, estimate: Estimate) -> str:
    minutes = round(estimate.seconds / 60)
    duration = f"about {counted(minutes, 'minute')}" if minutes else "under a minute"
    return (
        f"Changing to {name} embeds {counted(estimate.passages, 'passage')}: {duration} on this "
        f"computer, and {math.ceil(estimate.megabytes):,} MB on disk. You can stop and resume, and "
        "questions use the old vectors until it ends."
    )


def alternatives(answer: Answer) -> str:
    """Empty when no other answer had even a 1% chance."""
    others = [other for other in answer.alternatives if other.probability >= 0.01]
    listed = "; ".join(f"{other.text} ({percent(other.probability)})" for other in others)
    return f"Also considered: {listed}" if others else ""
