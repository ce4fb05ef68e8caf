"""Answers as text to paste, and as Markdown, HTML, CSV and JSON files."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from citewell import resources
from citewell.app.output import (
    destinations,
    forms,
    grid_files,
    phrases,
    templates,
    to_json,
    weights,
    working,
)
from citewell.app.output.printable import printable, printable_json, spreadsheet_cell
from citewell.core.errors import RequestError
from citewell.core.records.answers import Answer, Citation
from citewell.core.records.bodies import Catalogued, Changes, Declined, Tabulated
from citewell.core.records.documents import storable
from citewell.core.system import own_files

_NEGATIVE = re.compile(r"-[$€£]?\d[\d,.]*%?")  # It only looks like a formula.
_MARKDOWN = re.compile(r"[\\`*_\[\]<>#|~&$!]|(?<=^\d)\.|(?<=^\d\d)\.|^[-+=]|(?<=\w):(?=//)")
_NEWLINE = re.compile(r"\s*[\r\n]\s*")


@dataclass(frozen=True)
class Row:
    """An answer, as the exports and tables of answers show it."""

    answer: Answer
    document: str | None = None  # The one document that was asked, if each was asked in turn.

    @property
    def title(self) -> str:
        question = self.answer.question
        return f"{self.document}: {question}" if self.document else question

    @property
    def source(self) -> Citation | None:
        return self.answer.citations[0] if self.answer.found else None

    @property
    def sources(self) -> list[tuple[int, Citation]]:
        """The citations that the answer leaned on or points to, numbered as on screen."""
        if isinstance(self.answer.body, Catalogued | Changes):  # Their lines are enough.
            return []
        return [(n + 1, self.answer.citations[n]) for n in weights.leaned_on(self.answer)]

    @property
    def lines(self) -> list[str]:
        """The answer as text. A short answer has no sentence, since its passage follows."""
        answer = self.answer
        if not answer.found:
            is_declined = isinstance(answer.body, Declined | Tabulated)
            return [phrases.outcome(answer), *[forms.not_found(answer)] * is_declined]
        headline = phrases.headline(answer)
        return [headline] if headline and answer.form == "short" else forms.lines(answer)

    @property
    def notes(self) -> list[str]:
        answer = self.answer
        sides = (
            [f"{phrases.DISAGREEMENT} {'; '.join(phrases.sides(answer))}"] if answer.rivals else []
        )
        confidence = phrases.confidence(answer) if answer.found else ""
        worked = answer.calculation
        how = [working.summary(worked), f"Working: {worked.expression}"] if worked else []
        how += phrases.steps(answer)
        return list(filter(None, [*how, confidence, *forms.cautions(answer), *sides]))


def as_text(row: Row) -> str:
    quotes = (f"\n{_cited(n, c)}\n“{c.passage.text}”" for n, c in row.sources)
    return printable("\n".join([row.title, *row.lines, *row.notes, *quotes]))


def check(path: Path, force: bool = False) -> None:
    """Raise RequestError if `write` would refuse this path. Call it before asking."""
    destinations.check("Answers", path, list(_WRITERS), force)


def check_rows(path: Path, force: bool) -> None:
    """Raise RequestError if `write_rows` would refuse this path. Call it before asking."""
    destinations.check("Rows", path, [".csv"], force)


def write(path: Path, rows: Sequence[Row], force: bool = False) -> None:
    """Write answers in the format of the path's ending.

    Only with `force` does it replace a file that Citewell didn't write.
    """
    check(path, force)
    own_files.write(path, storable(_WRITERS[path.suffix.lower()](rows)).encode(), force)


def write_rows(path: Path, answer: Answer, force: bool = False) -> None:
    """Write the rows behind a calculation as CSV. A saved answer has only the first of many."""
    if not (worked := answer.calculation):
        raise RequestError("This answer wasn't calculated from a table, so it has no rows.")
    check_rows(path, force)
    rows = [row.cells for row in (*worked.rows, *worked.rest)]
    if len(rows) < worked.row_count:
        rows.append((f"Only {len(rows):,} of {worked.row_count:,} rows were saved. Ask again.",))
    text = io.StringIO()
    for cells in [worked.columns] * any(worked.columns) + rows:
        csv.writer(text).writerow(
            c if _NEGATIVE.fullmatch(c) else spreadsheet_cell(c) for c in cells
        )
    own_files.write(path, storable(text.getvalue()).encode("utf-8-sig"), force)


def fields(row: Row) -> to_json.Object:
    if row.document is None:
        return to_json.answer(row.answer)
    page = row.source.passage.source.page if row.source else None
    return {"document": row.document, "page": page, **to_json.answer(row.answer)}


def _cited(number: int, citation: Citation) -> str:
    weight = (
        "" if citation.posterior is None else f" (posterior {phrases.percent(citation.posterior)})"
    )
    return f"[{number}] {phrases.labelled_place(citation.passage)}{weight}"


def _markdown(rows: Sequence[Row]) -> str:
    def plain(text: str) -> str:
        return _MARKDOWN.sub(lambda mark: f"\\{mark[0]}", _NEWLINE.sub(" ", text.strip()))

    def blocks(row: Row) -> Iterator[str]:
        yield f"## {plain(row.title)}"
        yield from (
            f"**{plain(line)}**" for each in row.lines for line in each.split("\n") if line.strip()
        )
        yield from map(plain, row.notes)
        for number, citation in row.sources:
            yield f"{plain(_cited(number, citation))}\n> {plain(citation.passage.text)}"

    footer = f"---\n\n{phrases.POSTERIOR}\n"
    return printable("\n\n".join([*(block for row in rows for block in blocks(row)), footer]))


def _html(rows: Sequence[Row]) -> str:
    return templates.render(
        resources.FOLDER / "answers.html", rows=rows, cited=_cited, phrases=phrases
    )


def _csv(rows: Sequence[Row]) -> str:
    """Give CSV with a byte order mark, without which Excel misreads anything but ASCII."""
    if len(rows) == 1 and isinstance(body := rows[0].answer.body, Tabulated):
        return grid_files.as_csv(body.grid, forms.passages(rows[0].answer))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(
        ["question", "document", "found", "answer", "confidence", "page", "passage", "notes"]
    )
    for row in rows:
        answer, passage = row.answer, row.source.passage if row.source else None
        writer.writerow(
            [
                spreadsheet_cell(answer.question),
                spreadsheet_cell(row.document or (passage.document if passage else "")),
                "yes" if answer.found else "no",
                spreadsheet_cell("\n".join(each.text for each in answer.quiz) or answer.text or ""),
                "" if answer.confidence is None or not passage else f"{answer.confidence:.2f}",
                passage and passage.source.page,
                spreadsheet_cell(passage.text if passage else ""),
                spreadsheet_cell(" ".join(row.notes)),
            ]
        )
    return f"\ufeff{text.getvalue()}"


def _json(rows: Sequence[Row]) -> str:
    return printable_json(to_json.without_original_text(list(map(fields, rows))), indent=2) + "\n"


_WRITERS: dict[str, Callable[[Sequence[Row]], str]] = {
    ".md": _markdown,
    ".html": _html,
    ".csv": _csv,
    ".json": _json,
}
