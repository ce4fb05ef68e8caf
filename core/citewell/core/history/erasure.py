"""Removing documents for good: from the knowledge base, its history, and the bytes of both."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from citewell.core.errors import RequestError
from citewell.core.history import borrowed_words, provenance, reports
from citewell.core.history.corrections import Correction
from citewell.core.history.entries import Entries, Entry, Heading
from citewell.core.history.file import History
from citewell.core.history.wording import Wording
from citewell.core.ingest import embedded_notes
from citewell.core.language import spelling, tokens
from citewell.core.records.answers import Answer
from citewell.core.records.documents import folded
from citewell.core.store import histories
from citewell.core.store.departed import Departed, Identity
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.store.lexicon import Lexicon
from citewell.core.store.library import Library
from citewell.core.store.naming import Naming, UnknownNameError

_NO_ID = 0


@dataclass(frozen=True)
class Plan:
    """What erasing some documents takes."""

    ids: frozenset[int]  # Of the documents, their earlier versions, and their corrections' notes.
    documents: tuple[Identity, ...]
    earlier: tuple[Identity, ...]  # Their earlier versions, which have been removed.
    answers: tuple[Heading, ...]
    corrections: tuple[Correction, ...]
    reports: tuple[Path, ...]
    successors: tuple[Identity, ...]  # Later versions, which weren't named and so stay.
    doubtful: tuple[Identity, ...]  # Removed with no record, so perhaps the same files.
    borrowed: Mapping[str, str]  # Their words in saved questions, each with what was typed.


@dataclass(frozen=True)
class Erased:
    names: tuple[str, ...]
    answers: int
    corrections: int


def find(kb: KnowledgeBase, wanted: Sequence[str]) -> list[Identity]:
    """Find documents by name, including any that were removed earlier and left traces."""
    naming, found = Naming(kb.db), []
    for name in wanted:
        try:
            found += naming.at_any_time(name)
        except UnknownNameError:
            if not (older := _from_before_records(kb, name)):
                raise
            found += older
    return list(dict.fromkeys(found))


def plan(library: Library, kb: KnowledgeBase, documents: Sequence[Identity]) -> Plan:
    """Work out everything that erasing these documents would remove, and change nothing."""
    departed, named = Departed(kb.db), {each.id for each in documents}
    lineage = departed.lineage(named)
    with History(kb.path) as history:
        cited = _cited(history)

        def wording_of(ids: Collection[int]) -> Wording:
            saved = [text for each, texts in cited.items() if each.id in ids for text in texts]
            return Wording(lambda: chain(saved, kb.passages.every_text(ids)))

        wording = wording_of(lineage)
        unrecorded = _unrecorded(kb, cited)
        older = [each for each in unrecorded if wording.is_most_of(*cited[each])]
        earlier = {e.id: e for e in (*departed.identify(lineage), *older) if e.id not in named}
        ids = {*named, *earlier}
        wording = wording_of(ids) if older else wording
        corrections = [
            each
            for each in history.corrections.all()
            if each.note_id in ids or any(id_ in ids for id_, _ in each.documents)
        ]
        ids |= departed.lineage(each.note_id for each in corrections if each.note_id)
        remaining = Lexicon(kb.db, [each.id for each in kb.documents.all() if each.id not in ids])
        borrowed = borrowed_words.in_no_document(history.entries.all(), remaining)
        answers = list(_entries_to_erase(history.entries, ids, wording, borrowed, kb))
    names = {each.name for each in documents}
    return Plan(
        frozenset(ids),
        tuple(documents),
        tuple(earlier.values()),
        tuple(answers),
        tuple(corrections),
        tuple(reports.showing(library.reports, kb.identity, ids, wording.is_most_of)),
        tuple(each for each in departed.successors(named) if each.id not in ids),
        tuple(
            each
            for each in unrecorded
            if each.id not in ids and (_NO_ID in ids or each.name in names)
        ),
        borrowed,
    )


def erase(library: Library, kb: KnowledgeBase, planned: Plan) -> Erased:
    """Carry out a plan.

    Each thing goes before whatever leads to it, so that after a crash the rest is found again.
    """
    library.tidy(kb.path)
    for report in planned.reports:
        report.unlink(missing_ok=True)
    kb.documents.remove(each.note_id for each in planned.corrections if each.note_id)
    with History(kb.path) as history:
        with history.db.writing():
            history.entries.delete(each.id for each in planned.answers)
            history.corrections.delete(each.id for each in planned.corrections)
            asked = {each.question for each in planned.answers}
            for entry in history.entries.all():
                if _rests_on(entry.answer, planned.ids, kb):  # Saved since the plan.
                    history.entries.delete([entry.heading.id])
                    continue
                left = borrowed_words.as_typed(
                    _without(entry, planned.ids, asked), planned.borrowed
                )
                if left != entry:
                    history.entries.rewrite(entry.heading.id, left.request, left.answer)
            for each in history.corrections.all():
                question = spelling.substituted(each.question, planned.borrowed)
                history.corrections.reword(each.id, question)
        history.db.scrub()
    paths = [Path(each.path) for each in planned.documents if each.path]
    kb.files.mark_outdated(embedded_notes.outdated((), paths, kb.files.all()))
    with kb.db.writing():
        histories.drop_packed(kb.db)
        kb.documents.erase(planned.ids)
    kb.finish_erasing()
    names = sorted({each.name for each in planned.documents})
    return Erased(tuple(names), len(planned.answers), len(planned.corrections))


def _rests_on(answer: Answer, ids: Collection[int], kb: KnowledgeBase) -> bool:
    """Whether an answer came from these documents, or its steps or calculation used them at all."""
    used = {step.passage_id for step in answer.steps if step.passage_id}
    used.update(row.passage_id for row in (answer.calculation.rows if answer.calculation else ()))
    passages = (*(each.passage for each in answer.citations), *kb.passages.get(list(used)))
    is_used = any(each.id in used and each.document_id in ids for each in passages)
    return is_used or provenance.rests_on(answer, ids)


def _entries_to_erase(
    entries: Entries,
    ids: Collection[int],
    wording: Wording,
    borrowed: Mapping[str, str],
    kb: KnowledgeBase,
) -> Iterator[Heading]:
    """Yield the entries whose answer or question came from the documents.

    A question may have retrieved them by quoting them, or been completed from the answer before.
    """
    last_said = set[str]()  # The words that the last answer brought, if that goes.
    for entry in entries.each(heading.id for heading in reversed(entries.headings())):
        answer = entry.answer
        cites = any(each.passage.document_id in ids for each in answer.citations)
        goes = (
            _rests_on(answer, ids, kb)
            or (cites and wording.is_quoted_in(answer.question))
            or borrowed_words.are_repeated_by(answer, borrowed)
            or last_said & (tokens.stems(answer.question) - tokens.stems(answer.asked))
        )
        said = f"{answer.text or ''} {answer.written or ''}" if goes else ""
        last_said = tokens.stems(said) - tokens.stems(answer.asked)
        if goes:
            yield entry.heading


def _without(entry: Entry, ids: Collection[int], erased_questions: Collection[str]) -> Entry:
    """Strip an entry that stays of the documents' passages, and whatever was read from those."""
    answer, request = entry.answer, entry.request
    turns = tuple(each for each in request.history if each.question not in erased_questions)
    if lost := {c.passage.id for c in answer.citations if c.passage.document_id in ids}:
        answer = replace(
            answer,
            citations=tuple(c for c in answer.citations if c.passage.id not in lost),
            alternatives=(),
            tokens=(),
            notices=(),
            sentences=tuple(replace(each, posterior=()) for each in answer.sentences),
            rivals=tuple(each for each in answer.rivals if each.passage_id not in lost),
        )
    return Entry(entry.heading, replace(request, history=turns), answer)


def _cited(history: History) -> dict[Identity, set[str]]:
    """Collect the text that the history cites from each document, even from one that has gone."""
    texts: defaultdict[Identity, set[str]] = defaultdict(set)
    for entry in history.entries.all():
        for passage in (each.passage for each in entry.answer.citations):
            document = Identity(passage.document_id, passage.document, None, is_present=False)
            texts[document] |= {passage.text, passage.source.text}
    return texts


def _unrecorded(kb: KnowledgeBase, cited: Collection[Identity]) -> list[Identity]:
    """List the cited documents that the knowledge base has no record of.

    They were removed before it kept such records, or added after a backup that has been restored.
    """
    recorded = {each.id for each in Departed(kb.db).identify(each.id for each in cited)}
    return [each for each in cited if each.id not in recorded]


def _from_before_records(kb: KnowledgeBase, wanted: str) -> list[Identity]:
    """Find removed documents of which only a name is left.

    Even if no saved answer cites one, its text may still be in the database's free pages.
    """
    with History(kb.path) as history:
        older = _unrecorded(kb, _cited(history))
    name = Path(wanted).name
    named = [each for each in older if folded(name) in (folded(each.name), f"#{each.id}")]
    if named and sum(file.dismissed for file in kb.files.called(name)) > 1:
        choices = ", ".join(f"#{each.id}" for each in named)
        raise RequestError(
            f"Several removed files were called '{name}', and saved answers don't record which "
            f"they cite. Give the document's number, and see what goes with --dry-run: {choices}"
        )
    removed = (file.path for file in Naming(kb.db).files(wanted) if file.document_id is None)
    return named or [Identity(_NO_ID, path.name, str(path), is_present=False) for path in removed]
