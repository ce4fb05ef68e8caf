import json

import pytest

from citewell.core.errors import UnreadableFileError
from tests.core.text.reading import chunks_of, lines_of, notices_of
from tests.fakes.files import write

STOCK = {
    "a.json": '{"item": [{"name": "Bolt", "price": 1.250, "shelf": {"row": "B"}, "sold": null},'
    ' {"price": 20000000000000000001, "name": "Café"}]}',
    "typed.json": '// Stock\n{"item": [{"name": "Bolt", "price": 1.250, "shelf": {"row": "B"},},'
    ' /* new */ {"price": 20000000000000000001, "name": "Caf\\u00e9"},]}',
    "a.xml": '<s xmlns="urn:x"><item name="Bolt"><price>1.250</price><shelf row="B"/><sold/></item>'
    "<item><name>Caf&#233;</name><price><![CDATA[20000000000000000001]]></price></item></s>",
}


@pytest.mark.parametrize("name", STOCK)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_of_records_is_a_table_with_its_figures_as_typed(tmp_path, name, encoding):
    path = write(tmp_path / name, STOCK[name].encode(encoding))
    assert lines_of(path) == [
        *("item", "name: Bolt; price: 1.250; shelf row: B"),
        "name: Café; price: 20000000000000000001",
    ]
    assert chunks_of(path)[0].rows[0].names == ("name", "price", "shelf row")


def test_a_list_inside_a_record_stands_under_the_name_of_that_record(tmp_path):
    def order(name, count):
        return {"paid": True, "name": name, "lines": [{"part": "Brass hinge", "count": count}] * 2}

    path = write(tmp_path / "a.json", json.dumps([order("Ann", 3), order("Tom", 4)]))
    (last,) = [chunk for chunk in chunks_of(path) if "count: 4" in chunk.text]
    assert last.headings == ("Tom", "lines")
    assert "paid: true" in lines_of(path)


@pytest.mark.parametrize(
    ("name", "content", "lines"),
    [
        (
            "a.json",
            '{"a": 1, "a": 2, "url": "http://x/*y*/,]"}',
            ["a: 1", "a: 2", "url: http://x/*y*/,]"],
        ),
        ("a.json", '{"n": 1}\n{"n": 2}', ["n: 1", "n: 2"]),
        (
            "a.json",
            '[["Item", "Stock"], ["Bolt", 9], ["Nut", 4]]',
            ["Item: Bolt; Stock: 9", "Item: Nut; Stock: 4"],
        ),
        (
            "a.json",
            '{"tags": ["a", "b"], "body": "<p>Now <s>8</s>9</p>"}',
            ["tags: a, b", "body: Now 9"],
        ),
        (
            "a.xml",
            "<d><p>It holds <del>9</del>10<sup>6</sup> cells<n>2</n>.</p></d>",
            ["It holds 10⁶ cells 2."],
        ),
        ("a.xml", '<d><fee currency="EUR">5</fee></d>', ["fee: 5", "fee currency: EUR"]),
        (
            "a.xml",
            '<?xml version="1.0" encoding="iso-8859-2"?><a><b>Łódź</b></a>'.encode("iso-8859-2"),
            ["b: Łódź"],
        ),
        ("a.xml", '<!DOCTYPE a [<!ENTITY us "Acme">]><a><b>&us;</b></a>', ["b: Acme"]),
    ],
)
def test_each_value_stands_beside_its_name(tmp_path, name, content, lines):
    assert lines_of(write(tmp_path / name, content)) == lines


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", '{\n"a": 1\n"b": 2}', "line 3, column 1"),
        ("a.xml", "<a>\n<b></a>", "line 2"),
        (
            "a.xml",
            '<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"/>',
            "as .docx or .xlsx",
        ),
        ("a.json", "[" * 100_000, "too deeply nested"),
    ],
    ids=range(4),
)
def test_a_fault_is_named_with_its_place(tmp_path, name, content, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        lines_of(write(tmp_path / name, content))


def test_xml_cannot_draw_in_another_file(tmp_path):
    other = write(tmp_path / "other.txt", "private").as_uri()
    path = write(tmp_path / "a.xml", f'<!DOCTYPE a [<!ENTITY x SYSTEM "{other}">]><a>&x;</a>')
    with pytest.raises(UnreadableFileError, match="isn't valid XML"):
        lines_of(path)


def test_secrets_and_encoded_data_are_left_out_and_reported(tmp_path):
    data = {"host": "db", "login": {"Password": "hunter2"}, "photo": "QUJD" * 200}
    path = write(tmp_path / "a.json", json.dumps(data))
    assert lines_of(path) == ["host: db", "login Password: [secret]"]
    assert notices_of(path) == ["Left out: encoded data, keys and passwords."]
