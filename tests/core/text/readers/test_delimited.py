import pytest

from citewell.core.errors import UnreadableFileError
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


@pytest.mark.parametrize("later", ["Bolt,9", 'Bolt,"9"'])
def test_an_unclosed_quote_is_refused_by_its_line(tmp_path, later):
    path = write(tmp_path / "a.csv", f'Item,Count\n"Two\nlines",1\n"Big nail,4\n{later}\nPeg,2\n')
    with pytest.raises(UnreadableFileError, match=r"^Line 4 opens a quote"):
        lines_of(path)
