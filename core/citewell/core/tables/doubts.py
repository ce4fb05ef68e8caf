"""What to tell the person about a figure: remarks go beside it, and obstacles withhold it."""

from collections.abc import Iterator, Sequence

from citewell.core.language import money
from citewell.core.language.operations import words
from citewell.core.records.documents import counted
from citewell.core.records.queries import Filter, Query, flattened
from citewell.core.tables import filtering, layout
from citewell.core.tables.dataset import Dataset
from citewell.core.tables.fields import Field

_MOST_SEARCHED = 5_000  # Different names, among which look-alikes are looked for.


def filters_of(query: Query) -> list[Filter]:
    return flattened((*query.filters, *(query.versus.filters if query.versus else ())))


def obstacles(data: Dataset, query: Query, rows: Sequence[int]) -> Iterator[str]:
    """Say why the figure may be wrong, though the query is what was meant."""
    named = {str(v).casefold() for f in filters_of(query) if not f.negated for v in f.values}
    ragged = [(n, row) for n, row in enumerate(data.table.rows) if row.is_ragged]
    used = set(rows) if ragged else set()
    touched = [r for n, r in ragged if n in used or named & {c.casefold() for c in r.cells}]
    for row in touched[:1]:
        yield (
            f"The row “{', '.join(row.cells)[:80]}” has {len(row.cells)} cells, and the header "
            f"has {len(data.table.header)}, so its figures can't be trusted. In the file, put "
            "quotes around any value with a comma in it, and leave no cell out."
        )
    first = data.fields[0]
    is_tested = first.name in (query.group, *(each.column for each in filters_of(query)))
    if is_tested and first.role == "label" and layout.may_be_outline(first.column.cells):
        yield (
            f"{counted(first.column.cells.count(''), 'row')} have no {first.name}, and were taken "
            "to have none. If they belong to the label above them, repeat it in the file."
        )
    measure = data.field(query.measure) if query.measure else None
    if (
        measure
        and query.operation in ("total", "average")
        and _mixes_money_in_and_out(data, measure, rows)
    ):
        yield (
            f"{measure.name} holds money in and money out alike, without signs. Choose "
            f"{data.sides['in'].name} or {data.sides['out'].name}."
        )
    if (
        measure
        and query.operation == "total"
        and (way := _direction_column(data, query, measure, rows))
    ):
        yield (
            f"{measure.name} goes both ways in these rows, as {way.name} shows, so its total would "
            f"mislead. Ask about one value of {way.name}."
        )


def remarks(
    data: Dataset, query: Query, fields: Sequence[Field], rows: Sequence[int]
) -> Iterator[str]:
    """Say what was assumed or left out."""
    selected = rows if query.order or query.step else filtering.matching(data, query.filters)
    tested = {each.column for each in filters_of(query)}
    for field in fields:
        yield field.assumption
        # A date that can't be read might have passed the filter.
        looked_at = range(len(data.table.rows)) if field.name in tested else selected
        for column in field.columns if field.kind != "text" else ():
            yield from column.doubts(looked_at)
        if (
            field.kind == "date"
            and field.name in tested
            and (blank := field.column.cells.count(""))
        ):
            yield f"Left out: {counted(blank, 'row')} with no {field.name}."
    if ragged := sum(row.is_ragged for row in data.table.rows):
        yield f"This table has {counted(ragged, 'row')} whose cells don't line up with the header."
    if len(rows) > 1:
        yield from (
            _similar_names_notice(data.field(f.column), f)
            for f in filters_of(query)
            if f.test == "is"
        )


def _mixes_money_in_and_out(data: Dataset, measure: Field, rows: Sequence[int]) -> bool:
    if not data.sides or measure.sources or measure.column is not data.sides["in"].column:
        return False
    firsts = [next((r for r in rows if side.values[r]), None) for side in data.sides.values()]
    signs = [(measure.numbers[row] or 0) > 0 for row in firsts if row is not None]
    return len(signs) == 2 and signs[0] == signs[1]


def _direction_column(
    data: Dataset, query: Query, measure: Field, rows: Sequence[int]
) -> Field | None:
    """Find a column that says "Buy" of some of a quantity's rows, and "Sell" of others."""
    if measure.role != "amount" or measure.flow or measure is data.net:
        return None
    if measure.is_money and not measure.is_product:
        return None  # A fee is paid either way.
    for label in (
        f for f in data.having("label") if len(f.distinct) == 2 and f.name != query.group
    ):
        ways = {money.flow_named(words(text or "")) for text in {label.texts[row] for row in rows}}
        if ways >= {"in", "out"} and not any((measure.numbers[row] or 0) < 0 for row in rows):
            return label
    return None


def _similar_names_notice(field: Field, given: Filter) -> str:
    """Say which similar names a filter left out, such as "Acme Ltd" for "Acme"."""
    if field.role != "label" or given.negated or len(field.distinct) > _MOST_SEARCHED:
        return ""
    own = {str(value).casefold() for value in given.values}
    left = [
        f"“{text}”"
        for text in field.distinct
        if text.casefold() not in own and any(filtering.holds_words(text, value) for value in own)
    ]
    named = " or ".join(left[:3]) + " or the like" * (len(left) > 3)
    return f"Left out: rows where {field.name} is {named}." if left else ""
