from tests.core.text.reading import chunks_of
from tests.fakes.files import write_zip

CONTENT = """<document xmlns="urn:oasis:names:tc:opendocument:xmlns:text:1.0"><body><text>
<tracked-changes><deletion><p>Struck out.</p></deletion></tracked-changes>
<h outline-level="1">Rent</h>
<p>It is<s/>due<note><note-citation>1</note-citation><note-body><p>In euros.</p></note-body></note>
<span>monthly</span>.<annotation><p>Check this.</p></annotation></p>
<table><table-header-rows><table-row>
<table-cell><p>Low</p></table-cell><table-cell><p>High</p></table-cell>
</table-row></table-header-rows>
<table-row><table-cell number-columns-repeated="2"><p>9</p></table-cell></table-row></table>
</text></body></document>"""


def test_headings_notes_and_tables_are_read_without_deletions_or_comments(tmp_path):
    found = chunks_of(write_zip(tmp_path / "a.odt", {"content.xml": CONTENT}))
    assert [(chunk.headings, chunk.text) for chunk in found] == [
        (("Rent",), "Rent\nIt is due monthly.\nIn euros.\nLow: 9; High: 9"),
    ]
