"""What `add` and `sync` share: run an import to its end, and account for every file."""

from collections.abc import Iterable

from citewell.app.cli.terminal import Bar, say, say_json
from citewell.app.output import phrases, to_json
from citewell.app.output.printable import one_line
from citewell.core.ingest.embedding import embed_pending
from citewell.core.models.loader import Loader
from citewell.core.records.documents import FileReport, counted
from citewell.core.store.knowledge_base import KnowledgeBase

SOME_FILES_FAILED = 3


def run(
    kb: KnowledgeBase, loader: Loader, work: Iterable[FileReport], bar: Bar, as_json: bool
) -> int:
    """The exit status. Files that were stored get reported even if the rest is cut short."""
    reports: list[FileReport] = []
    try:
        reports.extend(work)
        embed_pending(kb, loader, bar)
    finally:
        bar.clear()
        if as_json:
            say_json({"files": [to_json.file_report(report) for report in reports]})
        else:
            _print(reports)
    return SOME_FILES_FAILED if any(report.status == "failed" for report in reports) else 0


def _print(reports: list[FileReport]) -> None:
    for report in reports:
        if report.status != "unchanged":
            size = f" ({counted(report.passages, 'passage')})" if report.passages else ""
            message = f": {report.message}" if report.message else ""
            say(one_line(f"{report.status:<9} {report.path}{size}{message}"))
    say(phrases.import_summary(reports))
