"""Kept changes, corrections and erasing as JSON. Add fields freely, and rename none."""

from citewell.app.output.to_json import Object
from citewell.core.history.corrections import Correction
from citewell.core.history.erasure import Plan
from citewell.core.records.documents import KeptChange


def kept(change: KeptChange) -> Object:
    return {
        "id": change.id,
        "document": change.document,
        "path": change.path,
        "text": change.edited_text or change.source.text,
        "edited": change.edited_text is not None,
        "original_text": change.source.text if change.edited_text else None,
        "muted": change.state == "muted",
        "deleted": change.state == "deleted",
        "back_in": change.copied_to,
    }


def correction(correction: Correction) -> Object:
    return {
        "id": correction.id,
        "question": correction.question,
        "answer": correction.answer,
        "task": correction.task,
        "documents": [name for _, name in correction.documents],
        "note": correction.note_id is not None,
    }


def erasing(plan: Plan) -> Object:
    return {
        "removed": sorted({each.name for each in plan.documents}),
        "remaining_copies": [each.path or each.name for each in plan.successors],
        "erased_answers": len(plan.answers),
        "erased_corrections": len(plan.corrections),
        "earlier_versions": [each.path or each.name for each in plan.earlier],
        "answer_ids": [each.id for each in plan.answers],
        "correction_ids": [each.id for each in plan.corrections],
        "reports": list(map(str, plan.reports)),
    }
