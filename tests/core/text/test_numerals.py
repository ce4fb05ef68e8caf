import pytest

from citewell.core.text.numerals import numeral


@pytest.mark.parametrize(
    ("like", "written"),
    [
        ("001", "002 012 020 023"),
        ("A", "B L T W"),
        ("i", "ii xii xx xxiii"),
        ("1st", "2nd 12th 20th 23rd"),
        ("One", "Two Twelve Twenty Twenty-three"),
        ("First", "Second Twelfth Twentieth Twenty-third"),
        ("一", "二 十二 二十 二十三"),
        ("①", "② ⑫ ⑳ 23"),
        ("unknown", "2 12 20 23"),
    ],
)
def test_a_count_is_written_in_its_series(like, written):
    assert [numeral(count, like) for count in (2, 12, 20, 23)] == written.split()
