import random

import pytest

from tests.fakes.drawings import Drawing, rows_of

ALL = (0, 0), (-1, -1)
GRID = ("GRID", *ALL, 0.5, "black")
RULINGS = {
    "grid": [GRID],
    "no frame": [("INNERGRID", *ALL, 0.5, "black")],
    "rows only": [("LINEBELOW", *ALL, 0.5, "black"), ("LINEABOVE", *ALL, 0.5, "black")],
    "double lines": [("GRID", *ALL, 0.5, "black", None, None, None, 2, 1)],
    "shading": [("ROWBACKGROUNDS", *ALL, ["lightgrey", "white"])],
}
REPAIRS = [
    ["Priority", "Covers", "Target"],
    ["Emergency", "A burst pipe, or a\nsmell of gas in the\nhouse", "4 hours"],
    ["Urgent", "A broken boiler or\nWC, or a leak from\nthe roof", "3 days"],
    ["Routine", "A dripping tap or a\ncracked tile", "28 days"],
]
SALES = [
    ["Region", "Product", "Units"],
    ["North", "Kettles", "120"],
    ["", "Irons", "75"],
    ["", "Fans", "9"],
    ["South", "Kettles", "310"],
    ["", "Irons", "187"],
]


def named(table):
    rows = ([cell.replace("\n", " ") for cell in row] for row in table[1:])
    return [{name: cell for name, cell in zip(table[0], row, strict=True) if cell} for row in rows]


@pytest.mark.parametrize("align", ["TOP", "MIDDLE", "BOTTOM"])
@pytest.mark.parametrize("ruling", RULINGS)
def test_a_wrapped_cell_stays_between_its_rules(page, ruling, align):
    page.table(REPAIRS, [*RULINGS[ruling], ("VALIGN", *ALL, align)])
    assert page.read_rows() == named(REPAIRS)


@pytest.mark.parametrize("turn", [0, 90])
def test_cells_that_are_drawn_as_boxes_are_ruled_too(page, turn):
    page.translate(600 * bool(turn), 0)
    page.rotate(turn)
    for down, row in enumerate(REPAIRS):
        for across, cell in enumerate(row):
            x, y, lines = 72 + 120 * across, 500 - 44 * down, cell.split("\n")
            page.rect(x, y, 120, 44)
            for number, line in enumerate(lines):
                page.drawString(x + 4, y + 12 + 6 * len(lines) - 12 * number, line)
    assert page.read_rows() == named(REPAIRS)


def test_a_scanned_table_is_read_by_its_rules(tmp_path):
    page = Drawing(tmp_path / "a.pdf", pagesize=(400, 260))
    page.table(REPAIRS, [GRID, ("VALIGN", *ALL, "MIDDLE")], top=220)
    assert rows_of(page.scanned(angle=1.5)) == named(REPAIRS)


@pytest.mark.parametrize("align", ["TOP", "MIDDLE", "BOTTOM"])
@pytest.mark.parametrize("ruling", ["grid", "no frame", "rows only"])
def test_a_cell_that_spans_rows_is_in_each_of_them(page, ruling, align):
    spans = [("SPAN", (0, 1), (0, 3)), ("SPAN", (0, 4), (0, 5))]
    page.table(SALES, [*RULINGS[ruling], *spans, ("VALIGN", *ALL, align)], colWidths=90)
    assert [(row["Region"], row["Units"]) for row in page.read_rows()] == [
        *(("North", units) for units in ("120", "75", "9")),
        *(("South", units) for units in ("310", "187")),
    ]


def test_a_cell_that_is_only_blank_stays_blank(page):
    page.table(SALES, [GRID], colWidths=90)
    assert page.read_rows() == named(SALES)


def test_a_name_over_several_columns_is_part_of_each_ones_name(page):
    rows = [["Shop", "North", "", "South", ""], ["", "Sales", "Cost", "Sales", "Cost"]]
    spans = [("SPAN", (0, 0), (0, 1)), ("SPAN", (1, 0), (2, 0)), ("SPAN", (3, 0), (4, 0))]
    page.table([*rows, ["Mill", "1", "2", "3", "4"], ["Quay", "5", "6", "7", "9"]], [GRID, *spans])
    names = ["Shop", "North Sales", "North Cost", "South Sales", "South Cost"]
    assert page.read_rows()[0] == dict(zip(names, ["Mill", "1", "2", "3", "4"], strict=True))


@pytest.mark.parametrize("count", [2, 5])
@pytest.mark.parametrize("amount", ["{}.50", "Up to {}"])
def test_rows_with_no_rule_between_them_stay_apart(page, count, amount):
    rows = [["Payee", "Kind", "Amount"]]
    rows += [[f"Shop {'ABCDE'[n]}", "Card", amount.format(n * n + 7)] for n in range(count)]
    lines = [("BOX", *ALL, 1, "black"), ("LINEAFTER", *ALL, 1, "black")]
    page.table(rows, [*lines, ("LINEBELOW", (0, 0), (-1, 0), 1, "black")], colWidths=90)
    assert page.read_rows() == named(rows)


def test_a_header_that_is_ruled_otherwise_still_names_the_body(page):
    lines = [("GRID", (0, 0), (-1, 1), 1, "black"), ("LINEBELOW", *ALL, 1, "black")]
    page.table([["Repairs", "", ""], *REPAIRS], [*lines, ("SPAN", (0, 0), (-1, 0))])
    assert page.read_rows() == named(REPAIRS)


def test_two_rows_of_words_between_two_rules_stay_apart(page):
    rows = [
        ["Name", "Town", "Role"],
        *([who, "Leeds", "Clerk"] for who in ["Ann", "Bob", "Cy", "Di", "Ed"]),
    ]
    lines = [("LINEBELOW", (0, row), (-1, row), 1, "black") for row in (0, 1, 3, 4)]
    page.table(rows, [*lines, ("LINEAFTER", *ALL, 1, "black")], colWidths=90)
    assert page.read_rows() == named(rows)


def test_a_rule_parts_cells_that_nearly_touch(page):
    rows = [["Date", "Firm", "Staff"], ["03/04/2026", "Leidos", "72"], ["05/04/2026", "Oak", "8"]]
    page.table(rows, [GRID, ("LEFTPADDING", *ALL, 2), ("RIGHTPADDING", *ALL, 2)])
    assert page.read_rows() == named(rows)


def test_tables_side_by_side_are_read_one_after_the_other(page):
    page.table(REPAIRS, [GRID], x=40)
    page.table(SALES, [GRID], x=330)
    assert page.read_rows() == named(REPAIRS) + named(SALES)


def test_a_title_across_a_table_leaves_its_header_in_force(page):
    rows = [REPAIRS[0], REPAIRS[1], ["Lesser faults", "", ""], *REPAIRS[2:]]
    page.table(rows, [GRID, ("SPAN", (0, 2), (-1, 2)), ("FONT", (0, 2), (0, 2), "Helvetica-Bold")])
    assert page.read_rows() == named(REPAIRS)
    assert "Lesser faults" in page.read_lines()


@pytest.mark.parametrize("align", ["LEFT", "RIGHT", "CENTER"])
@pytest.mark.parametrize("style", [[], [GRID]], ids=["plain", "ruled"])
def test_a_blank_corner_leaves_the_names_over_their_own_columns(page, style, align):
    rows = [["", "Hours", "Rate", "Cost"], ["Parts", "", "", "86"], ["Truing", "2", "30", "60"]]
    page.table(rows, [*style, ("ALIGN", (1, 0), (-1, -1), align)], colWidths=90)
    assert page.read_rows() == named(rows)
    assert page.read_lines()[1] == "Parts 86 (Cost: 86)"


@pytest.mark.parametrize("seed", range(25))
def test_no_arrangement_of_lines_loses_a_word(page, seed):
    chance, words = random.Random(seed), [f"Word{number}" for number in range(48)]
    for place, word in enumerate(words):
        page.drawString(75 + 70 * (place % 6), 705 - 20 * (place // 6) + chance.randint(0, 4), word)
    for _ in range(chance.randint(4, 40)):
        left, right = sorted(70 + 70 * chance.randint(0, 6) for _ in range(2))
        bottom, top = sorted(720 - 20 * chance.randint(0, 8) for _ in range(2))
        page.line(
            *chance.choice(
                [(left, top, right, top), (left, bottom, left, top), (70, top, 490, top)]
            )
        )
    read = " ".join(page.read_lines()).split()
    assert set(words) <= set(read)
