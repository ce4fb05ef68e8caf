from tests.core.text.reading import chunks_of, lines_of
from tests.fakes.files import write_zip
from tests.fakes.styled import write_opendocument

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


def test_headings_notes_comments_and_tables_are_read_without_deletions(tmp_path):
    found = chunks_of(write_zip(tmp_path / "a.odt", {"content.xml": CONTENT}))
    assert [(chunk.headings, chunk.text) for chunk in found] == [
        (("Rent",), "Rent\nIt is due monthly.\nIn euros.\nComment: Check this.\nLow: 9; High: 9"),
    ]


def test_lists_have_their_markers_and_numbers(tmp_path):
    styles = """<list-style name="L"><list-level-style-number level="1" num-format="1"
    num-suffix="."/><list-level-style-number level="2" num-format="a" display-levels="2"/>
    <list-level-style-bullet level="3"/></list-style>"""
    inner = (
        "<list><list-item><p>B</p><list><list-item><p>C</p></list-item></list></list-item></list>"
    )
    body = f'<list style-name="L"><list-item><p>A</p>{inner}</list-item></list>'
    for attributes in ('continue-numbering="true"', ""):
        body += f'<list style-name="L" {attributes}><list-item><p>D</p></list-item></list>'
    path = write_opendocument(tmp_path / "a.odt", body, styles)
    assert lines_of(path) == ["1. A", "1.a B", "- C", "2. D", "1. D"]


def test_a_form_gives_its_ticks_but_no_prompts_or_hidden_sections(tmp_path):
    body = """<forms><checkbox id="a"/><checkbox id="b" current-state="checked"/></forms>
    <p><control control="a"/>Adult<control control="b"/>Family</p>
    <p>Due: <placeholder>Click here</placeholder></p><section display="none"><p>80</p></section>"""
    path = write_opendocument(tmp_path / "a.odt", body)
    assert lines_of(path) == ["Family (not selected: Adult)", "Due:"]


def test_a_list_keeps_its_leading_zero_and_goes_on_from_the_list_that_it_names(tmp_path):
    rule = '<list-level-style-number level="1" num-format="01, 02, 03, ..." num-suffix="."/>'
    item = "<list-item><p>x</p></list-item>"
    body = f'<list style-name="L" id="first">{item * 2}</list><list style-name="L">{item}</list>'
    body += f'<list style-name="L" continue-list="first">{item}</list>'
    path = write_opendocument(tmp_path / "a.odt", body, f'<list-style name="L">{rule}</list-style>')
    assert lines_of(path) == ["01. x", "02. x", "01. x", "03. x"]
