"""Writing a knowledge base to one file: to share what it answers from, or to back all of it up."""

from pathlib import Path

from citewell.core.store import stripping
from citewell.core.store.cells import Cells
from citewell.core.store.database import Database
from citewell.core.store.library import Library
from citewell.core.tables import flattening


def export(
    library: Library,
    reference: str | None,
    target: Path,
    *,
    overwrite: bool = False,
    with_history: bool = False,
) -> Path:
    """Writes only what answers come from or, `with_history`, everything. Returns the file."""
    strip = None if with_history else _strip
    return library.export(reference, target, strip, overwrite=overwrite)


def _strip(copy: Database) -> None:
    cells = Cells(copy)
    for document_id in stripping.altered_documents(copy):
        cells.replace(flattening.rows_as_they_stand(cells, document_id))
    stripping.strip(copy)
