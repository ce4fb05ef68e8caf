import pytest
from pptx import Presentation
from xlsxwriter import Workbook

from citewell.core.text.links import link_block
from tests.core.text.reading import lines_of, notices_of
from tests.fakes.files import write, write_zip
from tests.fakes.styled import write_opendocument, write_word

ADDRESS = "https://forms.example.org/claim"
HTML = f'<p>Use the <a href="{ADDRESS}">expenses <b>form</b></a> monthly.</p>'


def run(text):
    return f"<r><t>{text}</t></r>"


def word_link(path):
    body = f'<p>{run("Use the ")}<hyperlink r:id="L">{run("expenses ")}{run("form")}</hyperlink>'
    link = '<Relationships><Relationship Id="L" Type="x/{}" Target="{}"/></Relationships>'
    members = {
        "_rels/.rels": link.format("officeDocument", "d.xml"),
        "_rels/d.xml.rels": link.format("hyperlink", ADDRESS),
        "d.xml": f'<body xmlns:r="r">{body}{run(" monthly.")}</p></body>',
    }
    write_zip(path, members)


def word_field(path):
    begin, separate, end = (
        f'<r><fldChar fldCharType="{kind}"/></r>' for kind in ("begin", "separate", "end")
    )
    code = f'<r><instrText> HYPERLINK </instrText><instrText>"{ADDRESS}" \\h</instrText></r>'
    field = f"{begin}{code}{separate}{run('expenses form')}{end}"
    write_word(path, f"<p>{run('Use the ')}{field}{run(' monthly.')}</p>")


def slide(path):
    deck = Presentation()
    frame = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(0, 0, 9, 9).text_frame
    for text in ("Use the ", "expenses form", " monthly."):
        frame.paragraphs[0].add_run().text = text
    frame.paragraphs[0].runs[1].hyperlink.address = ADDRESS
    deck.save(path)


WRITERS = {
    "a.docx": word_link,
    "field.docx": word_field,
    "a.pptx": slide,
    "a.html": lambda path: write(path, HTML),
    "a.eml": lambda path: write(path, f"Content-Type: text/html\n\n{HTML}"),
    "a.md": lambda path: write(path, f"Use the [expenses form]({ADDRESS}) monthly."),
    "a.odt": lambda path: write_opendocument(path, HTML),
    "a.rtf": lambda path: write(
        path,
        rf'{{\rtf1 Use the {{\field{{\*\fldinst HYPERLINK "{ADDRESS}"}}'
        r"{\fldrslt\plain expenses form}} monthly.}",
    ),
}


@pytest.mark.parametrize("name", WRITERS)
def test_an_address_follows_its_paragraph(tmp_path, name):
    WRITERS[name](tmp_path / name)
    assert lines_of(tmp_path / name) == [
        *("Use the expenses form monthly.", f"Link to expenses form: {ADDRESS}")
    ]


def test_a_link_in_a_table_follows_the_whole_table_and_names_its_row(tmp_path):
    rows = f'<tr><td>Travel<td><a href="{ADDRESS}">open</a>' + "<tr><td>Leave<td>none" * 40
    lines = lines_of(write(tmp_path / "a.html", f"<table><tr><th>Kind<th>Form{rows}</table>End."))
    assert lines[-3:] == ["Kind: Leave; Form: none", f"Link to open (Travel): {ADDRESS}", "End."]


def test_a_cell_gives_its_link_in_each_kind_of_workbook(tmp_path):
    for name in ("a.xlsx", "formula.xlsx"):
        with Workbook(tmp_path / name) as workbook:
            sheet = workbook.add_worksheet()
            sheet.write("A1", "Travel")
            if name == "a.xlsx":
                sheet.write_url("B1", ADDRESS, string="open")
            else:
                sheet.write_formula("B1", f'=HYPERLINK("{ADDRESS}","open")', value="open")
    cells = f'<table-cell><p>Travel</p></table-cell><table-cell><p><a href="{ADDRESS}">open</a></p>'
    table = f'<table name="Sheet1"><table-row>{cells}</table-cell></table-row></table>'
    write_opendocument(tmp_path / "a.ods", table)
    for name in ("a.xlsx", "formula.xlsx", "a.ods"):
        assert lines_of(tmp_path / name) == ["Travel: open", f"Link to open (Travel): {ADDRESS}"]


@pytest.mark.parametrize(
    ("words", "address", "text"),
    [
        ("example.org", "https://www.example.org/", ""),
        ("ann@example.org", "mailto:ann@example.org", ""),
        ("Ann", "mailto:ann@example.org?subject=Hello", "Link to Ann: ann@example.org"),
        ("top", "#top", ""),
        ("offer", f"https://example.org/{'x' * 500}", ""),
        (
            "form",
            "https://eur01.safelinks.protection.outlook.com/?url=https%3A%2F%2Fexample.org&data=1",
            "Link to form: https://example.org",
        ),
    ],
)
def test_only_an_address_that_adds_something_is_given(words, address, text):
    assert link_block(words, address).text == text


def test_a_struck_out_link_gives_no_address(tmp_path):
    assert lines_of(write(tmp_path / "a.md", f"Use ~~[this]({ADDRESS})~~ post.")) == ["Use post."]


def test_a_relative_address_is_completed_if_the_page_says_where_it_was(tmp_path):
    page = '<p>Use the <a href="claim">form</a>.'
    assert "links within the same site" in notices_of(write(tmp_path / "a.html", page))[0]
    path = write(tmp_path / "a.html", f'<base href="https://forms.example.org/">{page}')
    assert lines_of(path)[-1] == f"Link to form: {ADDRESS}"


def test_a_page_full_of_links_to_one_site_gives_only_the_others(tmp_path):
    page = '<a href="https://wiki.example/Duck">duck</a> ' * 41 + HTML
    lines = lines_of(write(tmp_path / "a.html", page))
    assert [line for line in lines if "://" in line] == [f"Link to expenses form: {ADDRESS}"]
