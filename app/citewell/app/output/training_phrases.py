"""How a training's outcome is put, in the window and on the command line."""

from citewell.core.records.documents import counted
from citewell.core.training.recipe import Report

COLLAPSE = (
    "Retrieval collapsed: the retriever began to find the same passages whatever the question, so "
    "training stopped, and kept the best model from before that. Check that the answers are in "
    "this knowledge base, or freeze the retriever, or lower the pace."
)
_MEASURES = {"f1": "F1", "rouge_l": "ROUGE-L", "accuracy": "Accuracy"}
_FEW = 100  # With fewer questions, five points either way is chance.


def figures(report: Report) -> list[str]:
    before, after = report.before, report.after
    return [
        f"{_MEASURES[report.measure]} on {counted(report.held_out, 'held-out question')}: "
        f"{before.score:.1%} before, {after.score:.1%} after.",
        f"Held-out loss: {before.loss:.3f} before, {after.loss:.3f} after.",
        f"{counted(report.steps, 'step')} on {counted(report.pairs, 'pair')}, in "
        f"{report.minutes:g} minutes{', until the time was up' * (report.ending == 'time')}.",
    ]


def verdict(report: Report) -> str:
    if not report.best_step:
        return "Training didn't help: no checkpoint beat the starting model, so that was kept."
    if not report.improved:
        return (
            "Training didn't help the answers, though the loss fell. More pairs, or more time, may."
        )
    caution = " So few questions give only a rough figure." * (report.held_out < _FEW)
    return f"Training helped.{caution}"
