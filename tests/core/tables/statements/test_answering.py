import pytest

from citewell.core.tables.statements import answering
from tests.fakes.tables import table

ACCOUNTS = table("|2024|2025", "Revenue|500|600", "Costs|200|300")


@pytest.mark.parametrize(("limit", "year"), [("exactly 500", "2024"), ("over 500", "2025")])
def test_the_year_in_which_a_line_meets_a_limit_is_found(limit, year):
    found = answering.attempt(ACCOUNTS, f"In which year was revenue {limit}?", frozenset())
    assert found.figure.text == year
