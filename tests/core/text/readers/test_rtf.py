import pytest

from tests.core.text.reading import chunks_of, lines_of
from tests.fakes.files import write


def test_footnotes_come_after_their_paragraph_and_deletions_are_dropped(tmp_path):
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


BOX = r"{\field{\*\fldinst FORMCHECKBOX {\*\formfield{\fftype1\ffres%d\ffdefres0}}}{\fldrslt}}"


@pytest.mark.parametrize(
    ("rtf", "lines"),
    [
        (r"Is \strike 80\strike0 95 \v 1\plain now", ["Is 95 now"]),
        (r"50 {\field{\*\fldinst SYMBOL 109 \\f " '"Symbol"' r"}{\fldrslt m}}g", ["50 μg"]),
        (BOX % 25 + "Adult" + BOX % 1 + "Family", ["Family (not selected: Adult)"]),
        (r"{\field{\*\fldinst HYPERLINK x}{\fldrslt See 4}}", ["See 4"]),
        (r"Lunch{\*\atnauthor Ann}{\*\annotation At two.}", ["Lunch", "Comment by Ann: At two."]),
        (r"{\listtext\f1\'b7\tab}Keys\par{\listtext 2.\tab}Card", ["- Keys", "2. Card"]),
        (r"{\f2\'a3\'f3d\'9f} \uc2\u8364\'80\'805 \{x\}", ["Łódź €5 {x}"]),
        (r"\intbl A\cell{\listtext\pard 1. }B\par C\cell\row", ["A: 1. B C"]),
        (r"A{\pict\bin3 }}}}B", ["AB"]),
    ],
)
def test_text_reads_as_a_word_processor_shows_it(tmp_path, rtf, lines):
    fonts = r"{\fonttbl{\f1\fcharset2 Symbol;}{\f2\fcharset238 Arial;}}"
    assert lines_of(write(tmp_path / "a.rtf", rf"{{\rtf1\ansi{fonts}{rtf}}}")) == lines


@pytest.mark.parametrize(
    ("opening", "body", "text"),
    [
        (r"\ansicpg1251{\fonttbl{\f0\fcharset0 A;}}", r"\f0 Caf\'e9 \'a346", "Café £46"),
        (r"\ansicpg1252\deff1{\fonttbl{\f1\fcharset204 A;}}", r"\plain \'c4\'e0", "Да"),
        (r"\ansicpg1251\deff0{\fonttbl{\f0\fcharset1 A;}}", r"\'c4\'e0", "Да"),
        (r"{\fonttbl{\f0\cpg1253 A;}{\f1 B;}}", r"\f0 \'e1\f1 \'e1", "αá"),
        (r"\mac ", r"Caf\'8e", "Café"),
    ],
)
def test_text_is_in_the_code_page_of_its_font(tmp_path, opening, body, text):
    assert lines_of(write(tmp_path / "a.rtf", rf"{{\rtf1{opening}{body}}}")) == [text]
