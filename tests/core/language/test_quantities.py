import pytest

from citewell.core.language import quantities
from citewell.core.tables.table import Row, Table


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["$(1,204.5)", "−3", "12-", "1 000"], [-1204.5, -3, -12, 1000]),
        (["1.234", "12,5 €"], [1234, 12.5]),
        (["1,234", "12.5%", "n/a"], [1234, 12.5, None]),
        (["1'200.50", "1,00,000", "208 km (129 mi)"], [1200.5, 100000, 208]),
        (["03/04/2026", "12/31/2026"], ["2026-03-04", "2026-12-31"]),
        (["3 Apr 2026", "May 1, 2026", "31.12.2026"], ["2026-04-03", "2026-05-01", "2026-12-31"]),
        (["Sept 2026", "Dec. 2026", "MARCH 2027"], ["2026-09", "2026-12", "2027-03"]),
        (["Marketing 2024", "Junior 2019"], ["Marketing 2024", "Junior 2019"]),
        (["00417", "00033"], ["00417", "00033"]),
    ],
)
def test_a_columns_cells_settle_together_how_they_are_read(cells, values):
    (column,) = Table(("A",), [Row(1, (cell,), (), 0, 0) for cell in cells]).columns
    assert list(column.values) == values


def test_a_date_that_lost_its_format_is_still_a_date():
    (column,) = Table(("Due date",), [Row(1, ("46023",), (), 0, 0)]).columns
    assert list(column.values) == ["2026-01-01"]


@pytest.mark.parametrize(
    ("text", "scale"),
    [("(in thousands)", "thousand"), ("£m", "million"), ("$’000", "thousand"), ("4 million", "")],
)
def test_a_scale_is_declared_and_not_merely_mentioned(text, scale):
    assert quantities.scale(text) == scale
