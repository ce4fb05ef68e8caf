"""Citewell's Python API. docs/python.md is its manual, and nothing else is public."""

from citewell.api.knowledge_base import KnowledgeBase
from citewell.api.records import (
    Answer,
    Calculated,
    Calculation,
    Cell,
    Change,
    Citation,
    Grid,
    ImportedFile,
    Passage,
    Row,
    Sentence,
    Table,
)
from citewell.core.errors import CitewellError

__all__ = [
    "Answer",
    "Calculated",
    "Calculation",
    "Cell",
    "Change",
    "Citation",
    "CitewellError",
    "Grid",
    "ImportedFile",
    "KnowledgeBase",
    "Passage",
    "Row",
    "Sentence",
    "Table",
]
