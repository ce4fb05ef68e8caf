import struct

import pytest

from citewell.core.errors import UnreadableFileError
from tests.core.text.reading import chunks_of, lines_of, notices_of
from tests.fakes.compound_files import places, setting, wide, write_compound, write_doc
from tests.fakes.files import write, write_docx

IN_TABLE = setting(0x2416, 1)
FONTS = {15: struct.pack("<HHB", 1, 0, 53) + bytes(39) + "Symbol\0".encode("utf-16-le")}


@pytest.mark.parametrize(
    ("runs", "lines"),
    [
        (["Rent is ", "£240 для Иры."], ["Rent is £240 для Иры."]),
        ([("60", setting(0x0837, 0x81)), "75"], ["75"]),
        ([("800", setting(0x0800, 1)), ("0", setting(0x083C, 1)), "900"], ["900"]),
        (["10", ("6", setting(0x2A48, 1))], ["10⁶"]),
        (["50 ", ("m", setting(0x4A4F, 0, "H")), "g"], ["50 μg"]),
        ([("(", setting(0x6A09, 0xF0B3 << 16, "I")), "5"], ["≥5"]),
        (['\x13HYPERLINK "https://a.org"\x14form\x15.'], ["form.", "Link to form: https://a.org"]),
        (["\x13IF \x13PAGE\x141\x15 = 1 x\x14Yes\x15"], ["Yes"]),
    ],
)
def test_text_reads_as_word_shows_it(tmp_path, runs, lines):
    assert lines_of(write_doc(tmp_path / "a.doc", [*runs, "\r"], tables=FONTS)) == lines


def test_a_heading_and_a_footnote_take_their_places(tmp_path):
    body = [("Rent\r", b"", setting(0x2640, 0)), "It is due.\x02\r", "End.\r"]
    tables = {2: places([15, 99], b"\1\0"), 3: places([0, 11, 12])}
    (chunk,) = chunks_of(write_doc(tmp_path / "a.doc", body, ["\x02In euros.\r"], tables))
    assert (chunk.headings, chunk.text) == (("Rent",), "Rent\nIt is due.\nIn euros.\nEnd.")


def test_clauses_get_their_numbers(tmp_path):
    def level(series, pattern):
        return struct.pack("<iB23x", 1, series) + wide(pattern)

    levels = level(0, "\0.") + level(22, "\0.\1") * 8
    tables = {73: struct.pack("<HI24x", 1, 7) + levels, 74: struct.pack("<II16x", 1, 7)}
    body = [("x\r", b"", setting(0x460B, 1, "H") + setting(0x260A, at)) for at in (0, 1, 1, 0)]
    path = write_doc(tmp_path / "a.doc", body, tables=tables)
    assert lines_of(path) == ["1. x", "1.01 x", "1.02 x", "2. x"]


def test_empty_and_merged_cells_move_no_other(tmp_path):
    def row(cells, edges=(0, 900, 1800, 2700), first=0):
        layout = struct.pack(f"<B{len(edges)}hH18x", len(cells), *edges, first)
        end = IN_TABLE + setting(0x2417, 1) + setting(0xD608, len(layout) + 1, "H") + layout
        return [*((f"{cell}\x07", b"", IN_TABLE) for cell in cells), ("\x07", b"", end)]

    body = row(["Room", "Item", "Count"]) + row(["Hall", "", "2"], first=0x60)
    body += row(["", "Rug", "1"], first=0x20) + row(["Total", "3"], (0, 1800, 2700))
    assert lines_of(write_doc(tmp_path / "a.doc", body)) == [
        *("Room: Hall; Count: 2", "Room: Hall; Item: Rug; Count: 1", "Room: Total; Count: 3")
    ]


def test_a_ticked_box_is_told_from_an_empty_one(tmp_path):
    def box(place, label):
        own = setting(0x0806, 1) + setting(0x6A03, place, "I")
        return ["\x13FORMCHECKBOX", ("\x01", own), f"\x15{label} "]

    data = b"".join(struct.pack("<I64xiH10x", 84, -1, state << 2 | 1) for state in (0, 1))
    path = write_doc(tmp_path / "a.doc", [*box(0, "Adult"), *box(84, "Family"), "\r"], data=data)
    assert lines_of(path) == ["Family (not selected: Adult)"]


def test_an_embedded_object_is_reported(tmp_path):
    own = setting(0x080A, 1) + setting(0x6A03, 9, "I")
    path = write_doc(tmp_path / "a.doc", ["See", ("\x01", own), "\r"])
    assert notices_of(path) == ["Left out: embedded objects."]


def test_another_format_under_this_ending_is_read_as_what_it_is(tmp_path):
    assert lines_of(write_docx(tmp_path / "a.doc", ["Rent."])) == ["Rent."]
    assert lines_of(write(tmp_path / "b.doc", r"{\rtf1 Rent.}")) == ["Rent."]
    assert lines_of(write(tmp_path / "c.doc", "<html><p>Rent.")) == ["Rent."]


def test_a_password_and_an_older_version_are_named(tmp_path):
    with pytest.raises(UnreadableFileError, match="password"):
        lines_of(write_doc(tmp_path / "a.doc", ["x\r"], flags=0x100))
    older = {"WordDocument": struct.pack("<HH99x", 0xA5DC, 104)}
    with pytest.raises(UnreadableFileError, match="Word 95"):
        lines_of(write_compound(tmp_path / "a.doc", older))
