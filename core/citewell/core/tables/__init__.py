"""Tables as tables: typed columns, and the queries and arithmetic that are run on them."""
