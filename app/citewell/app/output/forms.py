"""Any form of answer as text. Those that come from a few passages are left to phrases.py."""

from collections.abc import Iterator, Mapping

from citewell.app.output import phrases
from citewell.core.answerers.collection.drafts import UNSUPPORTED
from citewell.core.answerers.collection.grid import cell_text as cell_text
from citewell.core.records.answers import Answer
from citewell.core.records.bodies import Catalogued, Changes, Composed, Declined, Tabulated
from citewell.core.records.changes import Change, ChangeKind
from citewell.core.records.documents import Passage
from citewell.core.records.grids import Cell, Grid

KINDS: dict[ChangeKind, str] = {
    "figure": "Figure",
    "altered": "Altered",
    "removed": "Removed",
    "added": "Added",
    "moved": "Moved",
}
WORDING = "A sentence with no citation or mark is only wording, or what you said yourself."
_HOW = {
    Catalogued: "from the documents' names, dates and sizes",
    Tabulated: "each document asked on its own",
    Changes: "compared sentence by sentence",
}


def passages(answer: Answer) -> dict[int, Passage]:
    return {each.passage.id: each.passage for each in answer.citations}


def summary(answer: Answer) -> list[str]:
    """Give a catalogue's lines, or what stands above a grid's table or the list of changes."""
    text, written = answer.text or "", answer.written or ""
    if isinstance(answer.body, Changes):
        return written.splitlines()[: 1 + bool(answer.sentences)]
    is_rows = isinstance(answer.body, Tabulated) and answer.body.is_plain
    return (
        [] if is_rows else [line for e in dict.fromkeys([text, written]) for line in e.splitlines()]
    )


def lines(answer: Answer) -> list[str]:
    """Give the whole of an answer that was found, with its citations."""
    match answer.body:
        case Catalogued():
            return summary(answer)
        case Tabulated(grid):
            return [*summary(answer), *_rows(grid)]
        case Changes(changes):
            cited = passages(answer)
            return [*summary(answer), *(line for e in changes for line in _change(e, cited))]
        case Composed():
            return cited_draft(answer).splitlines()
    return phrases.lines(answer)


def cited_draft(answer: Answer) -> str:
    """Give a draft with a number after each sentence of fact."""
    written, parts, at = answer.written or "", [], 0
    for each in answer.sentences:
        end = written.index(each.text, at) + len(each.text)
        parts += [written[at:end], f" {phrases.cited(answer, each)}" * bool(each.passage_id)]
        at = end
    return "".join(parts) + f" {UNSUPPORTED}" * written[at:].endswith(UNSUPPORTED)


def cell_note(cell: Cell | None) -> str:
    """Say how far a cell can be trusted, in a word or two."""
    if cell and cell.is_corrected:
        return "corrected, before the document changed" if cell.is_outdated else "corrected"
    return phrases.percent(cell.confidence) if cell and cell.confidence is not None else ""


def place_of(change: Change, cited: Mapping[int, Passage]) -> str:
    """Give a change's heading and page, in the newer version if that has it."""
    passage = cited.get(change.passage_ids[1] or change.passage_ids[0] or 0)
    page = f"page {passage.source.page}" if passage and passage.source.page else ""
    return ", ".join(filter(None, [change.heading, page]))


def not_found(answer: Answer) -> str:
    return answer.notices[-1] if _has_a_reason(answer) else phrases.not_found(answer)


def warnings(answer: Answer) -> list[str]:
    """List an answer's warnings, without the reason for giving no answer, which is shown apart."""
    return [each for each in phrases.warnings(answer) if answer.found or each != not_found(answer)]


def cautions(answer: Answer) -> list[str]:
    """List an answer's warnings, after a line that names its writer if it had one."""
    if isinstance(answer.body, Composed):
        return [f"Drafted by {answer.writer}. {WORDING}", *warnings(answer)]
    if isinstance(answer.body, Changes):
        return [f"Summed up by {answer.writer}."] * bool(answer.writer) + warnings(answer)
    return phrases.cautions(answer) if answer.found else warnings(answer)


def method(answer: Answer) -> str:
    """Say how an answer was made, for its last line."""
    how = _HOW.get(type(answer.body)) if answer.found else None
    return f"{answer.effort.title()}, {how}" if how else phrases.method(answer)


def _has_a_reason(answer: Answer) -> bool:
    return isinstance(answer.body, Declined | Tabulated) and bool(answer.notices)


def _rows(grid: Grid) -> Iterator[str]:
    for row in grid.rows:
        yield row.document
        for question, cell in zip(grid.columns, row.cells, strict=True):
            note = cell_note(cell)
            yield f"    {question} {cell_text(cell)}{f' ({note})' * bool(note)}"


def _change(change: Change, cited: Mapping[int, Passage]) -> Iterator[str]:
    where = place_of(change, cited)
    yield f"{KINDS[change.kind]}{f' ({where})' * bool(where)}"
    if change.kind == "moved":
        yield f"    {change.after}"
    else:
        sides = zip("-+", (change.before, change.after), strict=True)
        yield from (f"  {sign} {text}" for sign, text in sides if text)
