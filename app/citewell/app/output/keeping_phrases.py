"""The words for kept changes, corrections, erasing and trust."""

from collections.abc import Iterable, Iterator, Sequence

from citewell.app.output.printable import one_line
from citewell.core.history.corrections import Correction
from citewell.core.history.erasure import Plan
from citewell.core.ingest.batch import Loss
from citewell.core.records.documents import KeptChange, counted
from citewell.core.store.departed import Identity
from citewell.core.store.files import Withheld

KEPT_TITLES = ("Document", "Change", "Now", "Text")
CORRECTION_TITLES = ("Question", "Right answer", "Task", "Note")
_MOST_LISTED = 8
_LONGEST = 80


def kept_cells(change: KeptChange) -> tuple[str, ...]:
    kinds = ["edited"] * bool(change.edited_text) + [change.state] * (change.state != "active")
    now = f"back in {change.copied_to}" if change.copied_to else "waiting"
    text = " ".join((change.edited_text or change.source.text).split())
    return change.document, ", ".join(kinds), now, _brief(text)


def correction_cells(correction: Correction) -> tuple[str, ...]:
    return correction.question, correction.answer, correction.task, "yes" * bool(correction.note_id)


def loss(lost: Loss) -> str:
    return (
        f"{len(lost.missing):,} of the {lost.total:,} files in {lost.folder} have gone. Remove "
        "their documents? Your edits are kept either way, and are put back if the files return."
    )


def erasing(plan: Plan, most: int | None = _MOST_LISTED) -> str:
    """What will go, with the first `most` of each kind by name."""
    answers = [_brief(each.question) + " (pinned)" * each.pinned for each in plan.answers]
    corrections = [f"{_brief(c.question)} → {_brief(c.answer)}" for c in plan.corrections]
    return "\n".join(
        [
            *_listed("document", _places(plan.documents), most),
            *_listed("earlier version", _places(plan.earlier), most),
            *_listed("saved answer", answers, most),
            *_listed("correction", corrections, most),
            *_listed("report", [each.name for each in plan.reports], most),
        ]
    )


def not_erased(plan: Plan) -> Iterator[str]:
    for place in map(one_line, _places(plan.successors)):
        yield f"A later version is still here as {place}. Erase that too to be rid of it."
    if names := ", ".join(f"#{each.id} ({one_line(each.name)})" for each in plan.doubtful):
        yield f"Saved answers still cite {names}. If that was the same file, erase it by number."


def trusting(withheld: Withheld, encoder: str | None, most: int | None = _MOST_LISTED) -> str:
    """What a knowledge base from elsewhere would do if it were trusted."""
    return "\n".join(
        [
            *_listed("folder", list(map(str, withheld.folders)), most, " to import and watch"),
            *_listed("file", list(map(str, withheld.files)), most, " to read"),
            *_listed("model", [encoder] if encoder else [], most, " to load or download"),
        ]
    )


def _brief(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"


def _places(documents: Iterable[Identity]) -> list[str]:
    return [each.path or each.name for each in documents]


def _listed(noun: str, items: Sequence[str], most: int | None, doing: str = "") -> Iterator[str]:
    if items:
        yield f"{counted(len(items), noun)}{doing}:"
        yield from (f"    {one_line(item)}" for item in items[:most])
        if more := len(items) - len(items[:most]):
            yield f"    and {more:,} more"
