"""An evaluation as one HTML page, which needs no script and fetches nothing."""

from collections.abc import Sequence

from citewell import resources
from citewell.app.output import phrases, templates
from citewell.core.evaluation import calibration
from citewell.core.evaluation.outcomes import Outcome
from citewell.core.evaluation.scores import Scores, judged
from citewell.core.models import catalog
from citewell.core.records.questions import Request

_MOST_SHOWN = 200  # Failures of each kind.


def listed(scores: Scores) -> list[tuple[str, str]]:
    """Each measure that applies, by name."""
    fractions = {
        "Right": scores.right,
        "Right, of the answers shown": scores.precision,
        **{f"Right, of {m.questions:,} {kind}": m.right for kind, m in scores.by_kind.items()},
        "Label accuracy": scores.accuracy,
        "Exact match": scores.exact_match,
        "F1": scores.f1,
        "ROUGE-L": scores.rouge_l,
        "BLEU-1": scores.bleu_1,
        "Distinct trigrams": scores.distinct_trigrams,
        "Questions that give the topic back": scores.round_trip,
        **{f"Recall@{depth}": value for depth, value in scores.recall.items()},
        "Citation accuracy": scores.citation_accuracy,
        "Answered, of those with an answer": scores.answered,
        "Answered, of those without": scores.false_answers,
        "Calibration error": scores.calibration_error,
        "Seconds a question": scores.seconds_per_question,
    }
    return [
        ("Questions", f"{scores.questions:,}"),
        *((name, f"{value:.3f}") for name, value in fractions.items() if value is not None),
        *((kind.capitalize(), f"{count:,}") for kind, count in scores.failures.items()),
    ]


def as_html(title: str, request: Request, scores: Scores, outcomes: Sequence[Outcome]) -> str:
    confident = judged(outcomes)
    failures = {kind: [o for o in outcomes if o.failure == kind] for kind in scores.failures}
    return templates.render(
        resources.FOLDER / "report.html",
        title=title,
        request=request,
        model=catalog.find_generator(request.model).name,
        measures=listed(scores),
        curve=calibration.accuracy_by_share(confident),
        bins=[(each.confidence, each.accuracy) for each in calibration.reliability(confident)],
        failures={kind: found for kind, found in failures.items() if found},
        most_shown=_MOST_SHOWN,
        phrases=phrases,
    )
