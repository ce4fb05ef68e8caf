from citewell.core.text.chunking import chunks
from citewell.core.text.tables import sheet_blocks, table_blocks


def sheet(*lines):
    return [block.text for block in sheet_blocks(line.split(",") for line in lines)]


def test_each_value_stands_beside_its_columns_name():
    assert sheet("Item,Stock,Shelf", "Hinge,,B4", "Bolt,9,") == [
        "Item: Hinge; Shelf: B4",
        "Item: Bolt; Stock: 9",
    ]


def test_lines_above_the_header_are_not_taken_for_it():
    assert sheet("Stock list,,", "Exported,Monday,", ",,", "Item,Stock,Shelf", "Hinge,4,B4") == [
        "Stock list",
        "Exported Monday",
        "Item: Hinge; Stock: 4; Shelf: B4",
    ]


def test_a_first_row_of_data_is_not_a_header():
    assert sheet("Hinge,4,2.10", "Bolt,9,0.30") == ["Hinge; 4; 2.10", "Bolt; 9; 0.30"]


def test_years_can_be_column_names():
    assert sheet(",2023,2024", "Rent,10,12") == ["Rent; 2023: 10; 2024: 12"]


def test_a_header_of_two_rows_is_stacked():
    assert sheet("Item,Shelf,Bin,Price,", ",,,net,gross", "Hinge,B,7,2,3") == [
        "Item: Hinge; Shelf: B; Bin: 7; Price net: 2; Price gross: 3"
    ]


def test_a_row_of_units_joins_the_header():
    assert sheet("Item,Mass", ",kg", "Hinge,2") == ["Item: Hinge; Mass kg: 2"]
    assert sheet("Item,Count", ",-", "Hinge,2") == ["Item: Hinge; Count: 2"]


def test_a_second_table_on_the_sheet_has_its_own_header():
    assert sheet("Item,Stock", "Hinge,4", ",", "Staff,", "Name,Age", "Ann,44") == [
        "Item: Hinge; Stock: 4",
        "Staff",
        "Name: Ann; Age: 44",
    ]


def test_an_empty_row_alone_does_not_start_a_table():
    assert sheet("Item,Stock", "Hinge,4", ",", "Bolt,n/a")[-1] == "Item: Bolt; Stock: n/a"


def test_the_name_of_an_empty_column_is_not_lost():
    assert sheet("Item,Stock,Remarks", "Hinge,4,") == ["Item: Hinge; Stock: 4", "Remarks"]


def test_two_columns_in_a_document_are_labels_and_values():
    rows = [["Tenant:", "Ann Roe"], ["Landlord", "Tom Fay"]]
    assert [block.text for block in table_blocks(rows)] == ["Tenant: Ann Roe", "Landlord: Tom Fay"]


def test_a_first_row_of_words_that_is_like_the_rest_is_no_header():
    rest = ("Tom Fay,Legal,Paris", "Eve Orr,Audit,Rome")
    assert sheet("Ann Roe,Sales,Leeds", *rest)[0] == "Ann Roe; Sales; Leeds"
    assert sheet("Lisbon,Open", "Porto,Open", "Faro,Shut")[0] == "Lisbon: Open"
    for first in ("Full Name", "Person"):
        assert (
            sheet(f"{first},Team,City", *rest)[0] == f"{first}: Tom Fay; Team: Legal; City: Paris"
        )


def test_each_table_stands_under_the_title_and_its_own_caption():
    lines = ["Results,", "2026,", "Item,Sold", "Bolt,4", ",", "2025,", "Item,Sold", "Bolt,9"]
    blocks = sheet_blocks(line.split(",") for line in lines)
    assert [chunk.headings for chunk in chunks(blocks)] == [
        ("Results", "2026"),
        ("Results", "2025"),
    ]
