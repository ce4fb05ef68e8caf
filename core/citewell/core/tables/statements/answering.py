"""Answering from a statement with no model, and noting how well the question's words matched."""

from dataclasses import replace

from citewell.core.language import operations, quantities
from citewell.core.language.operations import FILLER, STOP, Operation, is_number, is_year, words
from citewell.core.tables.columns import QueryError
from citewell.core.tables.figures import Attempt
from citewell.core.tables.statements.cells import Matcher
from citewell.core.tables.statements.working_out import Working
from citewell.core.tables.table import Table

METHOD = "cells"


def likeliest_rows(table: Table, question: str, most: int) -> list[int]:
    """Choose the rows that fit the question best, and give them in the table's order."""
    scores = Matcher(table, question).scores
    ranked = sorted(scores, key=lambda cell: -scores[cell])
    return sorted(list(dict.fromkeys(cell.row for cell in ranked))[:most])


def operation(table: Table, question: str) -> Operation:
    """Name the operation that is asked for. The "average" of "weighted average shares" is none."""
    matcher = Matcher(table, question)
    cells = matcher.named()
    return operations.operation(matcher.said, matcher.taken(cells) if cells else ())


def attempt(table: Table, question: str, around: frozenset[str]) -> Attempt:
    """Try to answer. `around` holds the words of nearby prose, which may name the subject."""
    matcher = Matcher(table, question)
    is_asked = operations.asks_for_a_figure(question)
    cells = matcher.named() if is_asked and matcher.said[0] not in ("who", "where", "when") else []
    if not cells:
        return Attempt(METHOD, None)
    taken, working = matcher.taken(cells), Working(matcher)
    try:
        figure = working.figure(cells, taken)
    except QueryError:
        figure = None
    said = matcher.said
    known = STOP | FILLER | table.context | quantities.SCALES.keys()
    known |= {"percent", "negative", "positive", "respective", "respectively", "ended", "than"}
    known |= {word for name in table.header[:1] for word in words(name)}
    cued = {n for cue in operations.cues(said, taken) for n in cue.places}
    left = [w for n, w in enumerate(said) if n not in taken | cued and w not in known]
    elsewhere = {w for cell in matcher.cells for w in cell.label if cell.label != cells[0].label}
    typed = question.split(maxsplit=1)[-1]
    names = [w for w in left if any(t[0].isupper() for t in operations.as_typed(typed, [w]))]
    if any(cell.year for cell in matcher.cells):
        left += [y for y in matcher.years if not any(y in c.path for c in cells) and y not in left]
    unmatched = [w for w in left if is_year(w) or w not in around or w in operations.NEGATING]
    unmatched = (
        unmatched if len(unmatched) > 1 else [w for w in unmatched if w in names or is_number(w)]
    )
    own = {said[n] for n in taken | cued}
    features = {
        "left": float(min(len(left), 3)),
        "left_elsewhere": float(not elsewhere.isdisjoint(left)),
        "label": min(map(matcher.share_named, cells)),
        "tied": float(len(matcher.rivals(cells[0])) > 1 and not working.takes_every_period),
        "spread": float(working.takes_every_period),
        "cues": float(len({c.operation for c in operations.cues(said, taken)} - {"total"}) > 1),
        "by_caption": float(min(len(set(said) & table.context - STOP - FILLER - own), 3)),
        "several": float(len({cell.label for cell in cells}) > 1),
    }
    return Attempt(METHOD, figure and replace(figure, features=features), tuple(unmatched))
