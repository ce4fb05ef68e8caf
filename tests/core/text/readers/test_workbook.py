from datetime import date

from xlsxwriter import Workbook

from tests.core.text.reading import chunks_of


def test_every_sheet_is_read_with_values_as_people_see_them(tmp_path):
    with Workbook(tmp_path / "a.xlsx", {"default_date_format": "yyyy-mm-dd"}) as workbook:
        rent = workbook.add_worksheet("Rent")
        rent.write_row("B3", ["Due", "Amount", "Rate", "Total"])
        rent.write_row("B4", [date(2027, 3, 31), 950, 0.1 + 0.2])
        rent.write_formula("E4", "=C4*2", value=1900)
        workbook.add_worksheet("Empty")
        workbook.add_worksheet("Notes").write("A1", "Paid by post.")
    assert [(c.title, c.headings, c.text) for c in chunks_of(tmp_path / "a.xlsx")] == [
        ("", ("Rent",), "Rent\nDue: 2027-03-31; Amount: 950; Rate: 0.3; Total: 1900"),
        ("", ("Notes",), "Notes\nPaid by post."),
    ]
