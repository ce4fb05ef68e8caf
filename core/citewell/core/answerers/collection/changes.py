"""What differs between two versions of a document. Code finds it, and a writer only sums it up."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import get_args

from citewell.core.answerers.collection import briefs
from citewell.core.answerers.collection.work import Work, as_source, cited
from citewell.core.errors import RequestError
from citewell.core.language import alignment, amounts, tokens, words
from citewell.core.records.answers import Answer, Citation, Reply
from citewell.core.records.bodies import Changes
from citewell.core.records.changes import Change, ChangeKind
from citewell.core.records.documents import Passage, counted
from citewell.core.records.statements import Statement
from citewell.core.retrieval import editions, spans
from citewell.core.retrieval.holdings import Holding
from citewell.core.store.passages import Selection
from citewell.core.text.lists import MARKER

_WORDS_SAID = 130  # In words, beside the whole list.
_WORDS_READ = 320  # By the writer.
_AROUND = 4  # Words on each side of what was altered in a sentence.
_ON_THE_SUBJECT = 0.6  # The share of a subject's words that a change must have.
_ENDED = re.compile(r"[.!?:;…。][\"'”’)\]]*$")


@dataclass(frozen=True, slots=True)
class _Sentence:
    text: str
    passage_id: int
    heading: str


def answer(work: Work) -> Answer | None:
    """Compare the two versions that the question names, or the newest two of what it names."""
    pair = editions.two(work.kb, work.holdings, work.plan.scope.documents)
    if not pair:
        return None
    found = differences(*(work.passages([each]) for each in pair))
    if not (work.subject and found):
        return _reported(work, *pair, found)
    if own := [each for each in found if _is_about(work.subject, each)]:
        return _reported(work, *pair, own, f"These are only the changes on “{work.subject}”.")
    return _reported(
        work, *pair, found, f"No change has the words “{work.subject}”, so all are shown."
    )


def between(work: Work, old_id: int, new_id: int) -> Answer:
    """Compare two documents that the person chose."""
    by_id = {each.document.id: each for each in work.holdings}
    if not by_id.keys() >= {old_id, new_id}:
        raise RequestError("One of the two has no text to compare. Restore its muted passages.")
    old, new = by_id[old_id], by_id[new_id]
    return _reported(work, old, new, differences(work.passages([old]), work.passages([new])))


def _reported(
    work: Work, old: Holding, new: Holding, found: Sequence[Change], remark: str = ""
) -> Answer:
    ids = (id_ for each in found for id_ in reversed(each.passage_ids) if id_)
    citations = cited(work.kb.passages.get(list(dict.fromkeys(ids))) or [new.first, old.first])
    body = Changes(tuple(found), (old.name, new.name), (old.document.id, new.document.id))
    counts = Counter("altered" if each.kind == "figure" else each.kind for each in found)
    tally = ", ".join(f"{count:,} {kind}" for kind, count in counts.items())
    opening = f"From {old.name} to {new.name}: {tally or 'no sentence differs'}."
    said = tuple(_summed_up(work, found)) if work.writer and found else ()
    summary = " ".join(each.text for each in said)
    # The check may cut the writer's sentence about a figure, so code always gives those too.
    lines = _first_in_words(found, _WORDS_SAID - len(summary.split()))
    text = "\n".join(filter(None, [opening, summary, *lines]))
    is_altered = bool(work.kb.passages.ids(Selection(body.document_ids, changed=True)))
    return work.answer(
        Reply(text, citations, written=text, sentences=said),
        replace(body, writer=work.writer().name) if said and work.writer else body,
        remark,
        "Your edits count here, and so do passages that you muted or deleted." * is_altered,
    )


def differences(old: Iterable[Passage], new: Iterable[Passage]) -> list[Change]:
    """List the sentences that differ, with changed figures first. A new number for a clause, or a
    new place for a page break, is no change."""
    was, now = list(_sentences(old)), list(_sentences(new))
    plain = ([_plain(each.text) for each in side] for side in (was, now))
    found = (
        _change(None if a is None else was[a], None if b is None else now[b])
        for a, b in alignment.differences(*plain)
    )
    return sorted(found, key=lambda change: get_args(ChangeKind).index(change.kind))


def _sentences(passages: Iterable[Passage]) -> Iterator[_Sentence]:
    """Give the sentences, and join up any that runs over the end of a passage."""
    held: _Sentence | None = None
    for passage in (each for each in passages if not each.source.listing):
        heading = "".join(passage.source.headings[-1:])
        for place, span in enumerate(spans.sentences([passage])):
            if held and not place and not _ENDED.search(held.text) and span.text[0].islower():
                held = replace(held, text=f"{held.text} {span.text}")
                continue
            yield from filter(None, [held])
            held = _Sentence(span.text, passage.id, heading)
    yield from filter(None, [held])


def _plain(sentence: str) -> str:
    """A number that opens a line is a clause's own only if a capital follows: not so "1.5 kg"."""
    marker = MARKER.match(sentence)
    is_a_figure = marker and marker[0][-2].isdigit() and not sentence[marker.end() :][:1].isupper()
    return alignment.plain(sentence[marker.end() :] if marker and not is_a_figure else sentence)


def _change(old: _Sentence | None, new: _Sentence | None) -> Change:
    kind: ChangeKind = "added" if new else "removed"
    if old and new:
        before, after = _plain(old.text), _plain(new.text)
        kind = "moved" if before == after else "altered"
        kind = "figure" if _figures(before) != _figures(after) else kind
    texts = old.text if old else None, new.text if new else None
    ids = old.passage_id if old else None, new.passage_id if new else None
    return Change(kind, *texts, ids, next(each.heading for each in (new, old) if each))


def _figures(sentence: str) -> set[str]:
    return words.particulars(sentence.replace(" may ", " ")) | amounts.in_words(sentence) - {"1"}


def _is_about(subject: str, change: Change) -> bool:
    text = f"{change.heading} {change.before or ''} {change.after or ''}"
    return tokens.coverage(subject, text) >= _ON_THE_SUBJECT


def _by_weight(found: Sequence[Change]) -> list[Change]:
    """Put first what a person most wants to hear of: any figure, and then the larger changes."""

    def weight(change: Change) -> tuple[bool, bool, int]:
        before, after = (set(tokens.words(_plain(e or ""))) for e in (change.before, change.after))
        has_a_figure = any(word[0].isdigit() for word in before ^ after)
        return change.kind != "figure", not has_a_figure, -min(len(before ^ after), 2 * _AROUND)

    return sorted((each for each in found if each.kind != "moved"), key=weight)


def _first_in_words(found: Sequence[Change], room: int) -> list[str]:
    lines = list[str]()
    for line in map(_in_brief, _by_weight(found)):
        if (room := room - len(line.split())) < 0 and lines:
            break
        lines.append(line)
    more = len(found) - len(lines)
    return lines + [f"And {counted(more, 'more change')}."] * bool(more and lines)


def _in_brief(change: Change) -> str:
    """Of an altered sentence, give only the words that differ, with a few on each side."""
    if not (change.before and change.after):
        return f"{change.kind.title()}: {_plain(change.before or change.after or '')}"
    before, after = _plain(change.before).split(), _plain(change.after).split()
    start, end = (
        next((n for n, (a, b) in enumerate(zip(x, y, strict=False)) if a != b), min(len(x), len(y)))
        for x, y in ((before, after), (before[::-1], after[::-1]))
    )
    start, end = max(0, start - _AROUND), max(0, end - _AROUND)
    was, now = (
        f"{'…' * bool(start)}{' '.join(each[start : len(each) - end])}{'…' * bool(end)}"
        for each in (before, after)
    )
    return f"“{was}” is now “{now}”"


def _summed_up(work: Work, found: Sequence[Change]) -> list[Statement]:
    """The writer sees only the differences, and each of its sentences is checked against them."""
    shown, room = list[Citation](), _WORDS_READ
    for change in _by_weight(found):
        text = _as_read(change)
        if (room := room - len(text.split())) < 0 and shown:
            break
        passage_id = change.passage_ids[1] or change.passage_ids[0] or 0
        shown.append(as_source(text, passage_id))
    text = "\n".join(each.passage.text for each in shown)
    return briefs.summed_up(work, "changes", text, shown) if shown else []


def _as_read(change: Change) -> str:
    before, after = _plain(change.before or ""), _plain(change.after or "")
    if before and after:
        return f"The old version said: {before} The new version says: {after}"
    return (
        f"The new version adds: {after}" if after else f"The new version no longer says: {before}"
    )
