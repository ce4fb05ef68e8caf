import pytest

from tests.core.text.reading import chunks_of, lines_of
from tests.fakes.files import write

ROWS = ["Name: José; Rent: 950,50", "Name: Zoë; Rent: 80"]


@pytest.mark.parametrize(
    "content",
    [
        'Name,Rent\nJosé,"950,50"\nZoë,80',
        "Name;Rent\r\nJosé;950,50\r\n;\r\n\r\nZoë;80\r\n".encode("cp1252"),
        "Name\tRent\rJosé\t950,50\rZoë\t80\r".encode("utf-16"),
        "\ufeffsep=|\nName|Rent\nJosé|950,50\nZoë|80\n",
        'Name, Rent,\nJosé, "950,50",\nZoë, 80,\n',
    ],
    ids=["commas", "European Excel", "Unicode text", "hint", "padded"],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    assert lines_of(write(tmp_path / "a.csv", content)) == ROWS


def test_a_title_above_the_header_titles_the_rows(tmp_path):
    (chunk,) = chunks_of(write(tmp_path / "a.csv", "Rents, May\n\nName;Rent\nJosé;950,50\nZoë;80"))
    assert (chunk.title, chunk.text.split("\n")[1:]) == ("Rents, May", ROWS)


def test_a_stray_quote_does_not_swallow_the_rows_after_it(tmp_path):
    path = write(tmp_path / "a.tsv", 'Item\tCount\n"Big nail\t4\nBolt\t9\n')
    assert lines_of(path) == ['Item: "Big nail; Count: 4', "Item: Bolt; Count: 9"]
