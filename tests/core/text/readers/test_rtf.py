from tests.core.text.reading import chunks_of, lines_of
from tests.fakes.files import write


def test_footnotes_come_after_the_text_and_deletions_are_dropped(tmp_path):
    rtf = (
        r"{\rtf1\ansi {\pard\outlinelevel0 Caf\'e9\par}"
        r"Rent{\*\footnote In {\b euros}.} is {\deleted 900}950 \u-10179?\u-8704?\par}"
    )
    (chunk,) = chunks_of(write(tmp_path / "a.rtf", rtf))
    assert (chunk.title, chunk.text) == ("Café", "Café\nRent is 950 😀\nIn euros.")


def test_table_rows_carry_their_column_names(tmp_path):
    rtf = (
        r"{\rtf1\trowd\intbl Room\cell Item\cell Count\cell\row"
        r"\trowd\intbl Hall\cell Red\par rug\cell 1\cell\row\pard After.}"
    )
    assert lines_of(write(tmp_path / "a.rtf", rtf)) == [
        "Room: Hall; Item: Red rug; Count: 1",
        "After.",
    ]
