import pytest

from citewell.core.tables import joining
from tests.fakes.tables import BANK, table

HEADER, *ROWS = BANK


def sizes(**files):
    tables = [table(HEADER, *rows, name=f"{name}.csv") for name, rows in files.items()]
    return sorted(len(each.rows) for each in joining.across_files(tables))


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"bank_2": ROWS[3:], "bank_1": ROWS[:3]}, [8]),
        ({"bank_1": ROWS[:5], "bank_2": ROWS[5:]}, [8]),
        ({"bank_1": ROWS[:6], "bank_2": ROWS[3:]}, [8]),
        ({"bank": ROWS, "bank_1": ROWS}, [8, 8]),
        ({"bank_1": ROWS, "bank_2": [row.replace("900", "950") for row in ROWS]}, [8, 8]),
        ({"ann": ROWS[:3], "raj": ROWS[3:]}, [3, 5]),
    ],
    ids=["in turn", "split in a day", "overlapping", "a copy", "a version", "two people"],
)
def test_files_are_one_table_only_if_they_continue_each_other(files, expected):
    assert sizes(**files) == expected
