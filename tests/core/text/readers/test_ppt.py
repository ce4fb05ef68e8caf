import struct

from tests.core.text.reading import chunks_of, lines_of, notices_of
from tests.fakes.compound_files import places, record, write_ppt

TITLE, BODY, OTHER = 0, 1, 4


def shape(text, role=OTHER, atoms=(), others=()):
    own = [record(0x0F9F, places([role])), record(0x0FA0, text.encode("utf-16-le")), *atoms]
    return record(0xF004, [*others, record(0xF00D, own)])


def test_each_slide_is_a_page_as_it_was_last_saved(tmp_path):
    slides = [[shape("Hire one.")], [shape("Go\rStop", BODY), shape("Plan £", TITLE)]]
    path = write_ppt(tmp_path / "a.ppt", slides, resaved=[shape("Hire two.")])
    assert [(chunk.page, chunk.headings, chunk.text) for chunk in chunks_of(path)] == [
        *((1, (), "Hire two."), (2, ("Plan £",), "Plan £\n- Go\n- Stop"))
    ]


def test_a_raised_figure_and_a_link_are_read(tmp_path):
    styles = record(0x0FA1, struct.pack("<I6xI4xIIhI4x", 9, 2, 1, 0x80000, 30, 6))
    click = [record(0x0FF2, [record(0x0FF3, places([0, 5]))]), record(0x0FDF, places([4, 8]))]
    address = record(0x0FBA, "https://a.org".encode("utf-16-le"), instance=1)
    link = record(0x0FD7, [record(0x0FD3, places([5])), address])
    path = write_ppt(tmp_path / "a.ppt", [[shape("106 form", atoms=[styles, *click])]], [link])
    assert lines_of(path) == ["10⁶ form", "Link to form: https://a.org"]


def test_numbered_paragraphs_count_up(tmp_path):
    scheme = record(0x0FAC, struct.pack("<IHHH8x", 0x3000000, 1, 9, 2))
    path = write_ppt(
        tmp_path / "a.ppt", [[shape("Go\rStop", BODY, others=[record(0x138B, scheme)])]]
    )
    assert lines_of(path) == ["b) Go", "c) Stop"]


def test_the_boxes_of_a_table_are_put_in_rows_by_their_places(tmp_path):
    cells = [("Room", 0, 0, 1), ("Item", 1, 0, 1), ("Count", 2, 0, 1), ("Hall", 0, 1, 2)]
    cells += [("2", 2, 1, 1), ("Rug", 1, 2, 1), ("1", 2, 2, 1)]
    boxes = [
        shape(text, others=[record(0xF00F, places([x * 9, y * 9, x * 9 + 9, (y + rows) * 9]))])
        for text, x, y, rows in reversed(cells)
    ]
    mark = record(0xF004, [record(0xF122, struct.pack("<HI", 0x039F, 1), instance=1)])
    assert lines_of(write_ppt(tmp_path / "a.ppt", [[record(0xF003, [mark, *boxes])]])) == [
        *("Room: Hall; Count: 2", "Room: Hall; Item: Rug; Count: 1")
    ]


def test_a_hidden_shape_is_left_out_and_reported(tmp_path):
    hidden = record(0xF00B, struct.pack("<HI", 0x03BF, 0x20002), instance=1)
    path = write_ppt(tmp_path / "a.ppt", [[shape("Old", others=[hidden]), shape("New")]])
    assert (lines_of(path), notices_of(path)) == (["New"], ["Left out: hidden text."])
