"""Records as JSON. People script against these names: add fields freely, and rename none."""

from typing import Any

from citewell.app.output import working
from citewell.core.history.entries import Entry
from citewell.core.history.recheck import Recheck
from citewell.core.records.answers import Answer, Citation, Comparison
from citewell.core.records.bodies import Changes, Composed, Tabulated
from citewell.core.records.changes import Change
from citewell.core.records.documents import Document, FileReport, Passage
from citewell.core.records.events import Answered, CellFilled, EarlyAnswer, MoreText, PassagesFound
from citewell.core.records.grids import Cell, Grid
from citewell.core.records.questions import Decoding
from citewell.core.store.files import KnownFile

Object = dict[str, Any]


def passage(passage: Passage) -> Object:
    source = passage.source
    return {
        "passage_id": passage.id,
        "source_id": source.source_id,
        "document": passage.document,
        "title": source.headings[-1] if source.headings else source.title,
        "document_title": source.title,
        "headings": source.headings,
        "page": source.page,
        "page_label": source.page_label,
        "offsets": [source.start, source.end],
        "text": passage.text,
        "edited": passage.edited,
        "original_text": source.text if passage.edited else None,
        "conflict": passage.conflict,
        "muted": passage.state == "muted",
        "deleted": passage.state == "deleted",
        "ocr": source.ocr,
    }


def match(citation: Citation) -> Object:
    return {
        **passage(citation.passage),
        "score": citation.score,
        "prior": citation.prior,
        "inherited_names": citation.inherited or None,
    }


def answer(answer: Answer) -> Object:
    is_token, closest = answer.decoding is Decoding.TOKEN, answer.closest
    body = answer.body
    wording = body.wording if isinstance(body, Composed) else ()
    return {
        "question": answer.question,
        "asked": answer.asked,
        "found": answer.found,
        "answer": answer.text,
        "closest": closest and {"text": closest.passage.text, "passage_id": closest.passage.id},
        "form": answer.form,
        "effort": answer.effort,
        "written": answer.written,
        "extracts": answer.is_extract,
        "confidence": answer.confidence,
        "log_probability": answer.log_probability,
        "variant": "token" if is_token else "sequence",
        "decoding": None if is_token else answer.decoding.name.lower(),
        "task": answer.task,
        "citations": [
            {
                **match(c),
                "posterior": c.posterior,
                "quote": c.quote,
                "evidence": c.evidence,
                "read": c.read,
            }
            for c in answer.citations
        ],
        "alternatives": [
            {"answer": a.text, "probability": a.probability, "passage_id": a.passage_id}
            for a in answer.alternatives
        ],
        "tokens": [
            {"text": t.text, "posterior": [weight or 0.0 for weight in t.posterior]}
            for t in answer.tokens
        ],
        "guess": answer.is_guess,
        "unquoted": answer.is_unquoted,
        "disagreement": [{"answer": s.text, "passage_id": s.passage_id} for s in answer.rivals],
        "sentences": [
            {
                "text": s.text,
                "passage_id": s.passage_id,
                "posterior": s.posterior or None,
                "wording": s.text in wording,
            }
            for s in answer.sentences
        ],
        "questions": [{"text": s.text, "passage_id": s.passage_id} for s in answer.quiz],
        "steps": [
            {"question": s.question, "answer": s.answer, "passage_id": s.passage_id}
            for s in answer.steps
        ],
        "calculation": working.fields(answer.calculation) if answer.calculation else None,
        "grid": grid(body.grid) if isinstance(body, Tabulated) else None,
        "changes": list(map(change, body.changes)) if isinstance(body, Changes) else None,
        "writer": answer.writer,
        "notices": answer.notices,
        "without_documents": answer.memory,
        "seconds": {"retrieve": answer.retrieve_seconds, "generate": answer.generate_seconds},
        "pending_documents": answer.backlog.pending,
        "failed_documents": answer.backlog.failed,
    }


def grid(grid: Grid) -> Object:
    rows = (
        {
            "document": row.document,
            "document_id": row.document_id,
            "cells": [cell(each or Cell()) for each in row.cells],
        }
        for row in grid.rows
    )
    return {"columns": grid.columns, "rows": list(rows)}


def cell(cell: Cell) -> Object:
    return {
        "answer": cell.answer,
        "passage_id": cell.passage_id,
        "confidence": cell.confidence,
        "corrected": cell.is_corrected,
        "outdated": cell.is_outdated,
    }


def change(change: Change) -> Object:
    return {
        "before": change.before,
        "after": change.after,
        "passage_ids": change.passage_ids,
        "kind": change.kind,
        "heading": change.heading,
    }


def event(event: PassagesFound | EarlyAnswer | MoreText | CellFilled | Answered) -> Object:
    match event:
        case PassagesFound(plan, citations):
            passages = list(map(match, citations))
            return {"event": "passages", "question": plan.text, "passages": passages}
        case EarlyAnswer(early):
            return {"event": "quick", **answer(early)}
        case MoreText(text):
            return {"event": "text", "text": text}
        case CellFilled(document, question, filled, left, seconds):
            place = {"event": "cell", "document": document, "question": question}
            return {**place, **cell(filled), "left": left, "seconds_left": seconds}
        case Answered(final):
            return {"event": "answer", **answer(final)}


def entry(entry: Entry) -> Object:
    heading = entry.heading
    when = heading.asked_at.isoformat()
    return {"id": heading.id, "asked_at": when, "pinned": heading.pinned, **answer(entry.answer)}


def recheck(result: Recheck) -> Object:
    return {
        "question": result.after.question,
        "changed": result.reason is not None,
        "reason": result.reason,
        "before": answer(result.before),
        "after": answer(result.after),
    }


def document(document: Document) -> Object:
    return {
        "id": document.id,
        "name": document.name,
        "path": document.paths[0] if document.paths else None,
        "paths": document.paths,
        "passages": document.passages,
        "status": "pending" if document.pending else "ready",
        "modified": document.modified.isoformat(),
        "message": document.message,
    }


def failure(file: KnownFile) -> Object:
    return {
        "name": file.path.name,
        "path": str(file.path),
        "passages": 0,
        "status": "failed",
        "message": file.error,
    }


def file_report(report: FileReport) -> Object:
    return {
        "path": report.path,
        "status": report.status,
        "passages": report.passages,
        "message": report.message,
    }


def comparison(comparison: Comparison) -> Object:
    names = [decoding.name.lower() for decoding in Decoding]
    return {
        "answers": [answer(each) for each in comparison.answers],
        "passages": [match(citation) for citation in comparison.passages],
        "candidates": [
            {
                "answer": row.text,
                "probability": dict(zip(names, row.marginals, strict=True)),
                "under_each_passage": row.likelihoods,
            }
            for row in comparison.candidates
        ],
    }


def without_original_text(value: Any) -> Any:
    """Copy some JSON with null for every `original_text`, for a file or another program.

    The original of an edited passage may hold the very words that the person took out.
    """
    if isinstance(value, dict):
        return {
            k: None if k == "original_text" else without_original_text(v) for k, v in value.items()
        }
    return list(map(without_original_text, value)) if isinstance(value, list | tuple) else value
