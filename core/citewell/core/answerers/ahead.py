"""Answerers that are tried before a kind's own, since they claim only the questions they suit."""

from citewell.core.answerers.context import Answerer
from citewell.core.records.questions import Effort, Kind

AHEAD: dict[Effort, dict[Kind, tuple[Answerer, ...]]] = {"quick": {}, "careful": {}}
