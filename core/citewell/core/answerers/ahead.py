"""Answerers that are tried before a kind's own, since they claim only the questions they suit."""

from citewell.core.answerers import calculation
from citewell.core.answerers.context import Answerer
from citewell.core.records.questions import Effort, Kind

_OF_TABLES: tuple[Kind, ...] = ("fact", "list", "topic", "comparison", "reason", "yes_no", "claim")

AHEAD: dict[Effort, dict[Kind, tuple[Answerer, ...]]] = {
    effort: dict.fromkeys(_OF_TABLES, (calculation.draft,)) for effort in ("quick", "careful")
}
