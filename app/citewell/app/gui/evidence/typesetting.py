"""How each form of answer is set: its lines, and the sentences in them that can be pointed at."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from citewell.app.gui.widgets.prose import Line, Look, Piece, Shape
from citewell.app.output import forms, phrases
from citewell.core.records.answers import Answer, Citation
from citewell.core.records.bodies import Catalogued, Changes, Composed, Tabulated
from citewell.core.records.questions import TASKS
from citewell.core.records.statements import Statement
from citewell.core.text.lists import MARKER

_BULLETS = ("- ", "• ")
_PROMPT = re.compile(r"\s|[$>#%❯] |\w+=?[#>] ")
_SYMBOLS = re.compile(r"[{}|\\_=<>]|--|\w\(|\s-\w|;$")
_ENDS_PROSE = re.compile(r"[.!?:…。][\"'”’)\]]*$")
_MOST_COMMAND_WORDS = 6
_FEWEST_ITEMS = 3


@dataclass(frozen=True)
class Typeset:
    lines: Sequence[Line]
    sentences: Sequence[Statement]  # By the numbers that the pieces give.


def headline(answer: Answer) -> str:
    """Give the answer in a few words. A verdict is capitalised, and a passage's words aren't."""
    text = phrases.headline(answer)
    return text.capitalize() if text in ("yes", "no", *TASKS["check"].labels) else text


def body(answer: Answer) -> Typeset:
    """Set out the text that goes beneath the headline."""
    if answer.quiz:
        items = (_item(answer, "•", each, n) for n, each in enumerate(answer.quiz))
        return Typeset(list(items), answer.quiz)
    if isinstance(answer.body, Composed):
        return Typeset(list(_draft(answer, answer.body.wording)), answer.sentences)
    if isinstance(answer.body, Catalogued | Tabulated | Changes):
        return Typeset([Line((Piece(each),), "close") for each in forms.summary(answer)], ())
    if answer.form == "documents":
        return Typeset(list(_documents(answer)), answer.sentences)
    if not answer.sentences and not phrases.headline(answer):
        return Typeset([Line((Piece(each),)) for each in (answer.text or "").splitlines()], ())
    lines = _listed(_shaped(answer, each) for each in _running(answer))
    return Typeset(list(lines), answer.sentences)


def unnumbered(answer: Answer) -> Typeset:
    """Set out the body without citation numbers, for a view that lists no passages."""
    whole = body(answer)
    lines = [Line(tuple(p for p in e.pieces if p.look != "cite"), e.shape) for e in whole.lines]
    return Typeset(lines, whole.sentences)


def summed_up(answer: Answer) -> Typeset:
    """Set out the writer's summary of the changes between two documents."""
    pieces = (Piece(f"{each.text} ", "plain", n) for n, each in enumerate(answer.sentences))
    return Typeset([Line(tuple(pieces))], answer.sentences)


def steps(answer: Answer) -> Typeset:
    lines, said = [], []
    for n, step in enumerate(answer.steps):
        said.append(Statement(step.answer or "", step.passage_id))
        found = Piece(step.answer or "", "strong", n), _cite(answer, said[n], n)
        ending = found if step.answer else (Piece("Not found", "flag"),)
        lines.append(Line((Piece(f"{n + 1}.\t{step.question}  ", "quiet"), *ending), "item"))
    return Typeset(lines, said)


def sides(answer: Answer) -> Typeset:
    """Set out each of the answers that the sources disagree over."""
    best = Statement(phrases.opening(answer), answer.citations[0].passage.id)
    places = {c.passage.id: phrases.place(c.passage) for c in answer.citations}
    said, lines = (best, *answer.rivals), []
    for n, each in enumerate(said):
        place = Piece(f" {places.get(each.passage_id or 0, '')}", "quiet", n)
        lines.append(Line((*_item(answer, "•", each, n, "strong").pieces, place), "item"))
    return Typeset(lines, said)


def closest(answer: Answer, cited: Citation) -> Typeset:
    """Set out the marked sentence of the closest passage."""
    sentence = Statement(cited.passage.text[slice(*cited.evidence or (0, 0))], cited.passage.id)
    pieces = Piece(f"“{sentence.text}”", "plain", 0), _cite(answer, sentence, 0)
    return Typeset([Line(pieces)], [sentence])


def _item(answer: Answer, marker: str, said: Statement, n: int, look: Look = "plain") -> Line:
    return Line((Piece(f"{marker}\t"), Piece(said.text, look, n), _cite(answer, said, n)), "item")


def _documents(answer: Answer) -> Iterator[Line]:
    places = {c.passage.id: phrases.place(c.passage) for c in answer.citations}
    for n, each in enumerate(answer.sentences):
        yield Line((Piece(places[each.passage_id or 0], "strong", n), _cite(answer, each, n)))
        yield Line((Piece(each.text, "quiet", n),), "close")
    for rest in (answer.text or "").splitlines()[len(answer.sentences) :]:
        yield Line((Piece(rest, "quiet"),))


def _draft(answer: Answer, wording: Sequence[str]) -> Iterator[Line]:
    """Set out a draft. Its `wording` claims nothing, so is grey, with no citation or warning."""
    written, at, lines = answer.written or "", 0, [list[Piece]()]
    for n, each in enumerate(answer.sentences):
        start = written.index(each.text, at)
        lines += [[]] * ("\n" in written[at:start])
        lines[-1] += [Piece(" ")] * bool(lines[-1])
        at = start + len(each.text)
        if each.text in wording:
            lines[-1].append(Piece(each.text, "quiet"))
        else:
            lines[-1] += [*_sentence(answer, each, n), _cite(answer, each, n)]
    return (Line(tuple(each)) for each in lines)


def _running(answer: Answer) -> list[list[Piece]]:
    """Split the prose at its own line breaks. A quote is cited only where its passage ends."""
    written, at, lines = answer.written or "", 0, [list[Piece]()]
    for n, each in enumerate(answer.sentences):
        start = written.find(each.text, at)
        between = written[at:start] if start >= 0 else " " * bool(n)
        at = start + len(each.text) if start >= 0 else at
        for count, part in enumerate(between.split("\n")):
            lines += [[]] if count and lines[-1] else []
            lines[-1] += [Piece(part, "quiet" if lines[-1] else "plain")] if part else []
        lines[-1] += _sentence(answer, each, n)
        following = [other.passage_id for other in answer.sentences[n + 1 : n + 2]]
        if answer.form == "written" or each.passage_id is None or following != [each.passage_id]:
            lines[-1].append(_cite(answer, each, n))
    return list(filter(None, lines))


def _sentence(answer: Answer, said: Statement, n: int) -> list[Piece]:
    """Set out one sentence, marking a short answer's own words within it."""
    if said.passage_id is None:
        return [Piece(said.text, "unsupported", n)]
    first = answer.citations[0]
    if first.quote and first.passage.id == said.passage_id and answer.form == "short":
        start, end = (each - first.passage.text.find(said.text) for each in first.quote)
        if said.text in first.passage.text and 0 <= start < end <= len(said.text):
            before, own, after = said.text[:start], said.text[start:end], said.text[end:]
            return [Piece(before, "plain", n), Piece(own, "marked", n), Piece(after, "plain", n)]
    return [Piece(said.text, "plain", n)]


def _cite(answer: Answer, said: Statement, n: int) -> Piece:
    look: Look = "flag" if said.passage_id is None else "cite"
    return Piece(f"\u00a0{phrases.cited(answer, said)}", look, n)


def _words(pieces: Iterable[Piece]) -> str:
    return "".join(each.text for each in pieces if each.look not in ("cite", "flag"))


def _listed(lines: Iterable[Line]) -> Iterator[Line]:
    """Add bullets to any run of lines that aren't sentences, since they are a list."""

    def is_bare(line: Line) -> bool:
        return line.shape == "text" and not _ENDS_PROSE.search(_words(line.pieces))

    for are_bare, group in groupby(lines, is_bare):
        run = list(group)
        is_list = are_bare and len(run) >= _FEWEST_ITEMS
        yield from (Line((Piece("•\t"), *e.pieces), "item") if is_list else e for e in run)


def _shaped(answer: Answer, pieces: list[Piece]) -> Line:
    text, pieces = _words(pieces), [each for each in pieces if each.text]
    listed = answer.text != answer.written and "\n" in (answer.text or "")
    opening = pieces[0].text.lstrip()
    if marker := MARKER.match(opening) or re.match("• ", opening):
        shown = "•" if marker[0] in _BULLETS else marker[0].strip()
        rest = replace(pieces[0], text=opening.removeprefix(marker[0]))
        return Line((Piece(f"{shown}\t"), rest, *pieces[1:]), "item")
    if listed and text in (answer.text or "").splitlines():
        return Line((Piece("•\t"), *pieces), "item")
    shape: Shape = "code" if is_code(text) else "text"
    return Line(tuple(pieces), shape)


def is_code(line: str) -> bool:
    """Guess from its look whether a line is code, since passages don't record that."""
    if _PROMPT.match(line):
        return True
    is_command = line[:1].islower() and len(line.split()) <= _MOST_COMMAND_WORDS
    return not _ENDS_PROSE.search(line) and bool(is_command or _SYMBOLS.search(line))
