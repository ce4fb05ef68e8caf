import io
from datetime import date
from pathlib import Path
from zipfile import ZipFile

import pytest
import xlwt
from xlsxwriter import Workbook

from tests.core.text.reading import chunks_of, lines_of, notices_of
from tests.fakes.files import write, write_zip
from tests.fakes.styled import write_opendocument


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


SHOWN = [
    (0.075, "0.0%", "7.5%"),
    (12400.5, '"£"#,##0.00', "£12,400.50"),
    (417, "00000", "00417"),
    (1.5, "[h]:mm", "36:00"),
    (46477, "d mmmm yyyy", "31 March 2027"),
    (46477, '[$-411]ggge"年"m"月"d"日"', "2027-03-31"),
    (-3, "0;[Red]0", "-3"),
    (-862.75, "#,##0.00 [$EUR];[Red]#,##0.00 [$EUR]", "-862.75 EUR"),
    (-5, '"CHF" 0".--";[Red]"CHF" 0".--"', "-CHF 5.--"),
    (-5, '"R$" 0.00;[Red]"R$" 0.00', "-R$ 5.00"),
    (-5, '0 "kg (net)";[Red]0 "kg (net)"', "-5 kg (net)"),
    (-5, "0;[Red](0)", "(5)"),
    (-5, "0;[Red]0-", "5-"),
    (-5, '0 "CR";[Red]0 "DR"', "5 DR"),
    (1e20, "yyyy", "1e+20"),
    (1234567890123, "General", "1234567890123"),
]
ROWS = [f"Region: South; Value: {text}" for _, _, text in SHOWN]


def write_xlsx(path):
    with Workbook(path) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, ["Region", "Value"])
        sheet.merge_range(1, 0, len(SHOWN), 0, "South")
        for row, (value, code, _) in enumerate(SHOWN, start=1):
            sheet.write(row, 1, value, workbook.add_format({"num_format": code}))
    return path


def test_cells_read_as_they_are_displayed_under_their_merged_label(tmp_path):
    assert lines_of(write_xlsx(tmp_path / "a.xlsx")) == ROWS


def test_strict_open_xml_reads_the_same(tmp_path):
    old, new = (
        b"schemas.openxmlformats.org/spreadsheetml/2006",
        b"purl.oclc.org/ooxml/spreadsheetml",
    )
    with ZipFile(write_xlsx(tmp_path / "a.xlsx")) as zipped:
        parts = {name: zipped.read(name).replace(old, new) for name in zipped.namelist()}
    assert lines_of(write_zip(tmp_path / "b.xlsx", parts)) == ROWS


def test_the_binary_format_reads_the_same(tmp_path):
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("Sheet1")
    sheet.write(0, 0, "Region")
    sheet.write(0, 1, "Value")
    sheet.write_merge(1, len(SHOWN), 0, 0, "South")
    for row, (value, code, _) in enumerate(SHOWN, start=1):
        sheet.write(row, 1, value, xlwt.easyxf(num_format_str=code))
    sheet.write(1, 2, 80, xlwt.easyxf("font: struck_out on"))
    last = len(SHOWN) + 1
    sheet.write_rich_text(last, 0, ["10", ("6", xlwt.easyfont("escapement superscript"))])
    sheet.row(last).set_cell_error(1, "#DIV/0!")
    workbook.save(tmp_path / "a.xls")
    assert lines_of(tmp_path / "a.xls") == [*ROWS, "Region: 10⁶; Value: #DIV/0!"]


def test_an_opendocument_sheet_reads_as_it_is_displayed(tmp_path):
    rows = [
        "<table-cell><p>Region</p></table-cell><table-cell><p>Rate</p></table-cell>",
        '<table-cell number-rows-spanned="2"><p>South</p></table-cell>'
        '<table-cell value="0.075"><p>7.5%</p></table-cell>'
        '<table-cell style-name="Old"><p>9%</p></table-cell>',
        '<covered-table-cell/><table-cell value="4">'
        "<annotation><p>Ask.</p></annotation></table-cell>",
    ]
    body = "".join(f"<table-row>{cells}</table-row>" for cells in rows)
    body += '<table-row number-rows-repeated="999999"><table-cell number-columns-repeated="9999"/>'
    styles = '<style name="Old"><text-properties text-line-through-type="single"/></style>'
    table = f'<table name="Sheet1">{body}</table-row></table>'
    assert lines_of(write_opendocument(tmp_path / "a.ods", table, styles)) == [
        *("Region: South; Rate: 7.5%", "Region: South; Rate: 4", "Comment: (4) Ask.")
    ]


def test_errors_comments_and_hidden_sheets_are_read_and_the_rest_reported(tmp_path):
    with Workbook(path := tmp_path / "a.xlsx") as workbook:
        workbook.add_worksheet("Empty")
        sheet = workbook.add_worksheet("Sums")
        sheet.hide()
        sheet.write_row(0, 0, ["Item", "Rate", "Secret"])
        sheet.write("A2", "Van")
        sheet.write_formula("B2", "=1/0", value="#DIV/0!")
        sheet.write("C2", 9, workbook.add_format({"num_format": ";;;"}))
        sheet.write_comment("B2", "Ask the bank.", {"author": "Ann"})
        chart = workbook.add_chart({"type": "bar"})
        chart.add_series({"values": "=Sums!B2:B2"})
        sheet.insert_chart("F2", chart)
    assert lines_of(path) == [
        *("Sums", "Item: Van; Rate: #DIV/0!", "Secret"),
        "Comment by Ann: (Van, #DIV/0!) Ask the bank.",
    ]
    assert notices_of(path) == ["Left out: hidden text."]


@pytest.mark.parametrize("cell", ["XFD5000", "XFD1048576"])
def test_a_stray_cell_far_away_is_just_one_more_row(tmp_path, cell):
    with Workbook(tmp_path / "a.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, ["Item", "Stock"])
        sheet.write_row(1, 0, ["Bolt", 9])
        sheet.write(cell, "stray")
    assert lines_of(tmp_path / "a.xlsx") == ["Item: Bolt; Stock: 9", "stray"]


def test_an_opendocument_sheet_keeps_a_red_sign_and_reports_an_uncalculated_formula(tmp_path):
    cells = (
        '<table-cell><p>Balance</p></table-cell><table-cell value="-8.5"><p>8,50 EUR</p>'
        '</table-cell><table-cell formula="of:=[.B1]*2" value="0"/>'
    )
    table = f'<table name="Sheet1"><table-row>{cells}</table-row></table>'
    path = write_opendocument(tmp_path / "a.ods", table)
    assert lines_of(path) == ["Balance: -8,50 EUR"]
    assert notices_of(path) == ["Left out: formulas with no saved result."]


def write_order(path, cost, saved=0):
    with Workbook(path) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, ["Item", "Count", "Cost"])
        sheet.write_row(1, 0, ["Bench", 12])
        sheet.write_formula("C2", cost, workbook.add_format({"num_format": "0.00"}), saved)
    return path


@pytest.mark.parametrize("saved", [0, "", 99])
def test_formulas_that_a_program_left_uncalculated_are_calculated(tmp_path, saved):
    path = write_order(tmp_path / "a.xlsx", "=IF(B2>5,SUM(B:B)*22,1)", saved)
    assert lines_of(path) == ["Item: Bench; Count: 12; Cost: 264.00"]
    assert lines_of(Path("attached.xlsx"), content=path.read_bytes()) == lines_of(path)
    assert "Citewell calculated them" in notices_of(path)[0]


def test_a_formula_that_really_gives_nought_needs_no_notice(tmp_path):
    path = write_order(tmp_path / "a.xlsx", "=B2-12")
    assert (lines_of(path), notices_of(path)) == (["Item: Bench; Count: 12; Cost: 0.00"], [])


@pytest.mark.parametrize("cost", ["=OURS(B2)", "=IFERROR(OURS(B2),0)", "=[1]Prices!A1", "=C2+1"])
def test_a_formula_that_cannot_be_calculated_is_left_out_and_reported(tmp_path, cost):
    path = write_order(tmp_path / "a.xlsx", cost)
    assert lines_of(path) == ["Item: Bench; Count: 12", "Cost"]
    assert notices_of(path) == ["Left out: formulas with no saved result."]
    assert lines_of(write_order(path, cost, saved=7)) == ["Item: Bench; Count: 12; Cost: 7.00"]


def test_an_array_formula_and_a_long_chain_of_references_are_calculated(tmp_path):
    with Workbook(tmp_path / "a.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, ["Left", "Twice"])
        sheet.write_column(1, 0, [*(f"=A{row}+1" for row in range(3, 5003)), 0])
        sheet.write_array_formula("B2:B3", "{=A2:A3*2}")
    assert lines_of(tmp_path / "a.xlsx")[:2] == [
        *("Left: 5000; Twice: 10000", "Left: 4999; Twice: 9998")
    ]


@pytest.mark.parametrize("is_nought", [False, True])
def test_the_binary_format_reports_its_uncalculated_formulas(tmp_path, is_nought):
    workbook, saved = xlwt.Workbook(), io.BytesIO()
    sheet = workbook.add_sheet("Sheet1")
    for column, value in enumerate(["Bench", 12, xlwt.Formula("B1*22")]):
        sheet.write(0, column, value)
    workbook.save(saved)
    empty = (0xFFFF_0000_0000_0003).to_bytes(8, "little") + b"\0\0"
    assert empty in saved.getvalue()
    data = saved.getvalue().replace(empty, bytes(8) + b"\2\0" if is_nought else empty)
    path = write(tmp_path / "a.xls", data)
    assert lines_of(path) == ["Bench: 12"]
    assert notices_of(path) == ["Left out: formulas with no saved result."]
