import click

from citewell.app.cli import options, tables
from citewell.app.cli.terminal import say, say_json
from citewell.app.output import working
from citewell.core.records import queries
from citewell.core.store.library import Library
from citewell.core.tables import querying


@click.command("calculate")
@tables.table_name
@click.option("--query", "text", required=True, metavar="JSON", help="The typed query.")
@options.within
@options.kb
@options.as_json
def command(
    name: str, text: str, within: tuple[str, ...], reference: str | None, as_json: bool
) -> None:
    """Run a typed query on a table, with no model.

    \b
    Example: citewell calculate bank.csv --query '{"operation": "total", "measure": "Money out"}'
    """
    query = queries.from_json(text)
    with Library().open(reference) as kb:
        found = querying.calculated(tables.catalogue(kb, within).find(name), query)
    if as_json:
        say_json(working.calculated_fields(found))
    else:
        say("\n".join([working.headline(found), *working.lines(found.calculation), *found.notices]))
