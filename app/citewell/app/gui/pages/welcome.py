"""What the Ask page shows before there is a question."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QIcon

from citewell import resources
from citewell.app.gui.widgets.basics import Item, button, card, label, paragraph, row
from citewell.core.ingest import sample
from citewell.core.models import catalog
from citewell.core.records.documents import counted


def icon() -> QIcon:
    return QIcon(str(resources.FOLDER / "icon.svg"))


def empty(add_files: Callable[[], None], add_sample: Callable[[], None]) -> list[Item]:
    logo = label()
    logo.setPixmap(icon().pixmap(48, 48))
    gigabytes = sum(spec.megabytes or 0 for spec in catalog.defaults()) / 1000
    return [
        card(
            row(logo, paragraph("Ask your own documents", "title"), spacing=14),
            paragraph(
                "Drop files or folders on this window: PDF, Word, slides, spreadsheets, web "
                "pages, e-mail, notes or scans. Each answer comes with the passages it rests on."
            ),
            paragraph(
                f"The first use downloads three models ({gigabytes:.1f} GB). After that Citewell "
                "works offline. Your documents and questions never leave this computer.",
                "quiet",
            ),
            row(
                button("Add files…", add_files, "primary"),
                button("Try the sample documents", add_sample),
                None,
            ),
        )
    ]


def ready(documents: int) -> list[Item]:
    return [paragraph(f"Type a question about the {counted(documents, 'document')}.", "quiet")]


def suggestions(ask: Callable[[str], None]) -> list[Item]:
    notes = ("", "", "The documents disagree, and so do the decodings", "Not in these documents")
    return [
        label("Questions to try", "section"),
        *(
            row(button(question, partial(ask, question)), paragraph(note, "quiet"))
            for question, note in zip(sample.questions(), notes, strict=True)
        ),
    ]
