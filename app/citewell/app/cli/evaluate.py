from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click

from citewell.app.cli import asking, options
from citewell.app.cli.terminal import Bar, say, say_json, say_table, warn
from citewell.core.errors import RequestError
from citewell.core.evaluation.outcomes import Examiner
from citewell.core.history import reports
from citewell.core.ingest.question_files import read_labelled
from citewell.core.store.library import Library
from citewell.core.system import own_files


@click.command("evaluate")
@click.argument("questions", type=options.PATH)
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Only the first N.")
@click.option(
    "--report",
    type=click.Path(path_type=Path, dir_okay=False),
    metavar="FILE",
    help="Where to write the HTML report.  [default: reports/ in Citewell's folder]",
)
@click.option(
    "--without-evidence",
    is_flag=True,
    help='Leave out the passages that bear each answer, so that "not found" is right.',
)
@options.force
@asking.flags
@options.kb
@options.as_json
def command(
    questions: Path,
    limit: int | None,
    report: Path | None,
    without_evidence: bool,
    force: bool,
    within: tuple[str, ...],
    reference: str | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """Score a set of questions with known answers: JSON Lines, or CSV.

    \b
    Example: citewell evaluate questions.jsonl --limit 100 --report report.html
    """
    labelled, library = read_labelled(questions)[:limit], Library()
    engine, request = asking.set_up(**flags)
    with library.open(reference) as kb, Bar() as bar:
        force |= report is None  # All that is in Citewell's own folder of reports is its own.
        report = _writable(report, library.reports / f"{questions.stem}.html")
        own_files.require_replaceable(report, force)
        request = replace(request, documents=kb.documents.find_all(within))
        outcomes = list(Examiner(engine, kb, request, without_evidence).examine(labelled, bar))
        title, identity = f"{questions.name} on {library.reference(kb.path)}", kb.identity
    # The metrics' libraries take seconds to import.
    from citewell.app.output.report import as_html, listed
    from citewell.core.evaluation.scores import score

    scores = score(outcomes)
    if as_json:
        say_json({**asdict(scores), "report": str(report)})
    else:
        say_table(["Measure", "Score"], listed(scores))
    shown = (outcome.answer for outcome in outcomes if outcome.failure)
    reports.write(report, as_html(title, request, scores, outcomes), identity, shown, force)
    (warn if as_json else say)(f"The report is {report}")


def _writable(chosen: Path | None, default: Path) -> Path:
    """Return the report's path. It is checked now, since the work may take an hour."""
    if chosen is None:
        default.parent.mkdir(0o700, parents=True, exist_ok=True)
        return default
    if chosen.suffix.lower() not in (".html", ".htm") or not chosen.absolute().parent.is_dir():
        raise RequestError(
            f"The report can't be written to {chosen}. Name an .html file in a folder that exists."
        )
    return chosen.absolute()
