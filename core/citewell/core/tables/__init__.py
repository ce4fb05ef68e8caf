"""Tables as tables: typed columns, and the queries and arithmetic that are run on them.

A `Table` is the text of the cells, and a `Column` reads one column of them as numbers or dates. A
`Dataset` is a table that is ready to query, and a `Field` is one of its columns, with a role.
docs/tables.md explains the roles. These words are used throughout:

entry      A row that stands for something of its own, unlike a total.
measure    A column of amounts, levels or rates, which can be calculated with.
flow       The way that money moves: "in" or "out".
sides      A table's two columns of money in and money out.
ledger     A table whose entries are dated amounts of money.
statement  A table whose cells go by a row's label and a header, as a company's accounts do.
"""
