"""A few invented documents about a rented flat, to try Citewell on."""

from pathlib import Path

from citewell import resources

NAME = "Sample"
_FOLDER = resources.FOLDER / "sample"


def documents() -> list[Path]:
    return sorted(_FOLDER.glob("*.md"))


def questions() -> list[str]:
    """Two plain ones, one on which the documents disagree, and one that has no answer here."""
    return (_FOLDER / "questions.txt").read_text("utf-8").splitlines()
