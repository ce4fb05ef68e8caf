from typing import get_args

import click

from citewell.app.cli import options
from citewell.app.cli.terminal import say, say_json, say_json_list, say_table
from citewell.app.output import working
from citewell.core.records.calculations import ColumnSummary, TableSummary
from citewell.core.records.documents import counted
from citewell.core.records.queries import Role
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.store.library import Library
from citewell.core.tables import summaries
from citewell.core.tables.catalogue import Catalogue

_EXAMPLES = 3
_LONGEST_EXAMPLES = 50

table_name = click.argument("name", metavar="TABLE")


def catalogue(kb: KnowledgeBase, within: tuple[str, ...]) -> Catalogue:
    return Catalogue(kb, kb.documents.find_all(within))


@click.group("tables")
def command() -> None:
    """See the tables that figures are calculated from, and correct what their columns mean."""


@command.command("list")
@options.within
@options.kb
@options.as_json
def list_(within: tuple[str, ...], reference: str | None, as_json: bool) -> None:
    """List the tables, with their files.

    \b
    Example: citewell tables list
    """
    with Library().open(reference) as kb:
        tables = map(summaries.of, catalogue(kb, within).each())
        if as_json:
            say_json_list(map(working.table_fields, tables))
        else:
            rows = ((t.name, f"{t.rows:,}", len(t.columns), ", ".join(t.files)) for t in tables)
            say_table(["Table", "Rows", "Columns", "Files"], rows)


@command.command()
@table_name
@options.within
@options.kb
@options.as_json
def show(name: str, within: tuple[str, ...], reference: str | None, as_json: bool) -> None:
    """Show a table's columns, each with its type and its role.

    \b
    Example: citewell tables show bank.csv
    """
    with Library().open(reference) as kb:
        _say(summaries.of(catalogue(kb, within).find(name)), as_json)


@command.command("set")
@table_name
@click.argument("column")
@click.option(
    "--role",
    required=True,
    type=click.Choice(get_args(Role), case_sensitive=False),
    help="What the column means.",
)
@options.within
@options.kb
@options.as_json
def set_(
    name: str,
    column: str,
    role: Role,
    within: tuple[str, ...],
    reference: str | None,
    as_json: bool,
) -> None:
    """Correct a column's role. 'citewell passages undo' takes it back.

    \b
    Example: citewell tables set bank.csv Saldo --role level
    """
    with Library().open(reference) as kb:
        catalogue(kb, within).set_role(name, column, role)
        _say(summaries.of(catalogue(kb, within).find(name)), as_json)


def _say(table: TableSummary, as_json: bool) -> None:
    if as_json:
        say_json(working.table_fields(table))
        return
    say(f"{table.name}: {counted(table.rows, 'row')}, from {', '.join(table.files)}")
    rows = (
        (each.name, each.type, each.role + " (corrected)" * each.is_corrected, _about(each))
        for each in table.columns
    )
    say_table(["Column", "Type", "Role", "Holds"], rows)


def _about(column: ColumnSummary) -> str:
    if column.made_from:
        return f"Worked out from {' and '.join(column.made_from)}"
    return "; ".join(column.examples[:_EXAMPLES])[:_LONGEST_EXAMPLES]
