"""Answerers that are tried before a kind's own, since they claim only the questions they suit."""

from citewell.core.answerers import calculation, written_calculation
from citewell.core.answerers.context import Answerer
from citewell.core.records.questions import Effort, Kind

_OF_TABLES: tuple[Kind, ...] = ("fact", "list", "topic", "comparison", "reason")

AHEAD: dict[Effort, dict[Kind, tuple[Answerer, ...]]] = {
    "quick": dict.fromkeys(_OF_TABLES, (calculation.draft, calculation.refusal)),
    "careful": dict.fromkeys(
        _OF_TABLES, (calculation.draft, written_calculation.draft, calculation.refusal)
    ),
}
