import pytest

from tests.core.text.reading import lines_of
from tests.fakes.drawings import Drawing

LEFT = [
    "Boats are moored on the north side of the harbour.",
    "Fees are paid at the office before the first of May.",
    "Keys are kept by the warden in the hut by the gate.",
]
RIGHT = [
    "Dogs are kept on a lead on all of the pontoons.",
    "Fuel is sold from the barge on Saturday mornings.",
    "Waste goes in the bins that stand behind the shed.",
]


@pytest.fixture
def spread(tmp_path):
    return Drawing(tmp_path / "a.pdf", pagesize=(640, 450))


def draw_across(spread, left, right):
    for number, pair in enumerate(zip(left, right, strict=True)):
        for x, line in zip((40, 360), pair, strict=True):
            spread.drawString(x, 400 - 14 * number, line)


@pytest.mark.parametrize("is_scan", [False, True])
def test_facing_pages_are_read_one_after_the_other(spread, is_scan):
    draw_across(spread, LEFT, RIGHT)
    lines = lines_of(spread.scanned()) if is_scan else spread.read_lines()
    assert " ".join(lines) == " ".join(LEFT + RIGHT)


def test_page_numbers_tell_facing_lists_from_a_table(spread):
    draw_across(spread, ["Flour", "Eggs", "Milk"], ["Rice", "Peas", "Salt"])
    spread.drawString(40, 30, "12")
    spread.drawString(590, 30, "13")
    assert " ".join(spread.read_lines()) == "Flour Eggs Milk Rice Peas Salt"


@pytest.mark.parametrize("left", [["Flour", "Eggs", "Milk"], LEFT])
def test_a_wide_table_with_a_gap_in_its_middle_keeps_its_rows(spread, left):
    draw_across(spread, left, ["12", "7", "30"])
    assert spread.read_lines() == [f"{left[0]} 12", f"{left[1]} 7", f"{left[2]} 30"]
