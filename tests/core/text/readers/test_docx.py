import docx
import pytest

from tests.core.text.reading import chunks_of, lines_of, notices_of
from tests.fakes.files import picture_of
from tests.fakes.styled import write_word


def test_styles_and_bold_lines_are_headings(tmp_path):
    document = docx.Document()
    document.add_heading("Mill Lease", 0)
    document.add_heading("Term", 1)
    document.add_paragraph("It runs for one year from May.")
    document.add_paragraph().add_run("Renewal").bold = True
    document.add_paragraph("It is renewed by notice in writing.")
    document.save(tmp_path / "a.docx")
    assert [(c.title, c.headings) for c in chunks_of(tmp_path / "a.docx")] == [
        ("Mill Lease", ("Mill Lease", "Term")),
        ("Mill Lease", ("Mill Lease", "Term", "Renewal")),
    ]


def test_a_cell_that_spans_rows_is_repeated_in_each(tmp_path):
    document = docx.Document()
    table = document.add_table(3, 3)
    for index, text in enumerate(["Room", "Item", "Count", "Hall", "Lamp", "2", "", "Rug", "1"]):
        table.cell(*divmod(index, 3)).text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    document.sections[0].header.paragraphs[0].text = "Acme Lettings"
    document.save(tmp_path / "a.docx")
    assert lines_of(tmp_path / "a.docx") == [
        "Room: Hall; Item: Lamp; Count: 2",
        "Room: Hall; Item: Rug; Count: 1",
        "Acme Lettings",
    ]


def test_tracked_changes_are_accepted_and_field_codes_left_out(tmp_path):
    body = (
        "<p><r><t>Rent is </t></r><del><r><delText>900</delText></r></del>"
        "<ins><r><t>950</t></r></ins><moveFrom><r><t>moved</t></r></moveFrom>"
        "<r><instrText>PAGEREF x</instrText></r></p>"
    )
    assert lines_of(write_word(tmp_path / "a.docx", body)) == ["Rent is 950"]


def test_a_footnote_follows_its_paragraph(tmp_path):
    body = '<p><r><t>Rent</t><footnoteReference id="2"/><t> is due.</t></r></p>'
    body += "<p><r><t>End.</t></r></p>"
    notes = '<footnote id="2"><p><r><t>In euros.</t></r></p></footnote>'
    path = write_word(tmp_path / "a.docx", body, footnotes=notes)
    assert lines_of(path) == ["Rent is due.", "In euros.", "End."]


def test_clauses_get_the_numbers_that_word_shows(tmp_path):
    rules = [
        ("decimal", "%1."),
        ("decimal", "%1.%2"),
        ("lowerLetter", "(%3)"),
        ("upperRoman", "%4"),
    ]
    levels = "".join(
        f'<lvl ilvl="{level}"><numFmt val="{style}"/><lvlText val="{text}"/></lvl>'
        for level, (style, text) in enumerate(rules)
    )
    numbering = (
        f'<abstractNum abstractNumId="0">{levels}</abstractNum>'
        '<num numId="1"><abstractNumId val="0"/></num><num numId="2"><abstractNumId val="0"/>'
        '<lvlOverride ilvl="0"><startOverride val="1"/></lvlOverride></num>'
    )
    body = "".join(
        f'<p><pPr><numPr><ilvl val="{level}"/><numId val="{name}"/></numPr></pPr>'
        "<r><t>x</t></r></p>"
        for name, level in [*((1, level) for level in (0, 1, 1, 2, 2, 3, 3, 0, 1)), (2, 0), (2, 0)]
    )
    lines = lines_of(write_word(tmp_path / "a.docx", body, numbering=numbering))
    assert " ".join(line.split()[0] for line in lines) == "1. 1.1 1.2 (a) (b) I II 2. 2.1 1. 2."


def test_a_table_of_contents_is_a_listing(tmp_path):
    body = '<p><pPr><pStyle val="T"/></pPr><r><t>Term</t></r></p><p><r><t>One year.</t></r></p>'
    styles = '<style styleId="T"><name val="toc 1"/></style>'
    found = chunks_of(write_word(tmp_path / "a.docx", body, styles=styles))
    assert [(chunk.text, chunk.listing) for chunk in found] == [
        ("Term", True),
        ("One year.", False),
    ]


def run(text, settings=""):
    return f"<r><rPr>{settings}</rPr><t>{text}</t></r>"


def field(data):
    return f'<r><fldChar fldCharType="begin"><ffData>{data}</ffData></fldChar></r>'


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (run("50 ") + '<r><sym font="Symbol" char="F06D"/></r>' + run("g"), "50 μg"),
        ('<r><sym font="Wingdings" char="F0FE"/></r>' + run("Yes"), "[selected] Yes"),
        (run("80", '<rStyle val="Old"/>') + run("95"), "95"),
        (run("80", '<rStyle val="Old"/><strike val="0"/>'), "80"),
        (run("10") + run("6", '<position val="8"/>'), "10⁶"),
        (run("Due:") + f"<sdt><sdtPr><showingPlcHdr/></sdtPr>{run('Click here.')}</sdt>", "Due:"),
        (
            field('<checkBox><default val="1"/><checked val="0"/></checkBox>')
            + run("Adult")
            + field('<checkBox><default val="0"/><checked/></checkBox>')
            + run("Family"),
            "Family (not selected: Adult)",
        ),
        (field('<ddList><result val="1"/><listEntry val="A"/><listEntry val="B"/></ddList>'), "B"),
        (f"<oMath><sSup><e>{run('10')}</e><sup>{run('6')}</sup></sSup></oMath>", "10⁶"),
        (
            f"<oMath>{run('3')}<f><num>{run('1')}</num><den>{run('2')}</den></f></oMath>",
            "3 (1)/(2)",
        ),
        (f"<AlternateContent><Choice/><Fallback>{run('42')}</Fallback></AlternateContent>", "42"),
    ],
)
def test_a_paragraph_reads_as_word_shows_it(tmp_path, content, text):
    styles = '<style styleId="Old"><basedOn val="Gone"/></style>'
    styles += '<style styleId="Gone"><rPr><strike/></rPr></style>'
    assert lines_of(write_word(tmp_path / "a.docx", f"<p>{content}</p>", styles=styles)) == [text]


def test_comments_and_bullets_are_read_and_pictures_reported(tmp_path):
    document = docx.Document()
    item = document.add_paragraph("Lunch for ninety", "List Bullet")
    document.add_comment(item.runs, "The kitchen closes at two.", author="Ann")
    picture_of().save(tmp_path / "a.png")
    document.add_picture(str(tmp_path / "a.png"))
    document.save(path := tmp_path / "a.docx")
    assert lines_of(path) == ["- Lunch for ninety", "Comment by Ann: The kitchen closes at two."]
    assert notices_of(path) == ["Left out: pictures."]


def test_embedded_chunks_are_read_in_place_or_reported(tmp_path):
    files = {
        "a.html": "<p>Seven years.</p>",
        "b.mht": "MIME-Version: 1.0\nContent-Type: text/html\n\n<p>In full.</p>",
        "c.docx": "broken",
    }
    body = "".join(f'<altChunk r:id="{name}"/>' for name in files) + f"<p>{run('End.')}</p>"
    path = write_word(tmp_path / "a.docx", body, files)
    assert lines_of(path) == ["Seven years.", "In full.", "End."]
    assert notices_of(path)[0].startswith("The part c.docx wasn't read.")


def level(depth, text, kind="decimal", more=""):
    return f'<lvl ilvl="{depth}">{more}<numFmt val="{kind}"/><lvlText val="{text}"/></lvl>'


def labels_of(path, levels, depths, numbering="", styles="", name=1):
    numbering += f'<abstractNum abstractNumId="0">{levels}</abstractNum>'
    numbering += '<num numId="1"><abstractNumId val="0"/></num>'
    item = '<p><pPr><numPr><ilvl val="{}"/><numId val="{}"/></numPr></pPr><r><t>x</t></r></p>'
    body = "".join(item.format(depth, name) for depth in depths)
    lines = lines_of(write_word(path / "a.docx", body, numbering=numbering, styles=styles))
    return [line.removesuffix("x").strip() for line in lines]


@pytest.mark.parametrize(
    ("levels", "labels"),
    [
        (level(0, "%1") + level(1, "%1.%2", "decimalZero"), "1 1.01 1.02 2 2.01"),
        (level(0, "%1", "upperRoman") + level(1, "%1.%2", "decimalZero", "<isLgl/>"),
         "I 1.01 1.02 II 2.01"),
        (level(0, "%1", "upperLetter") + level(1, "%2.", more='<lvlRestart val="0"/>'),
         "A 1. 2. B 3."),
        (level(0, "Part%1", "none") + level(1, "%1%2."), "Part 1. 2. Part 1."),
        (level(0, "%1", "ordinalText") + level(1, "%2", "ordinal"), "First 1st 2nd Second 1st"),
    ],
)  # fmt: skip
def test_clauses_follow_their_series_and_their_rule_for_starting_again(tmp_path, levels, labels):
    assert labels_of(tmp_path, levels, [0, 1, 1, 0, 1]) == labels.split()


def test_a_list_takes_its_numbers_from_its_list_style(tmp_path):
    borrower = '<abstractNum abstractNumId="5"><numStyleLink val="Terms"/></abstractNum>'
    borrower += '<num numId="2"><abstractNumId val="5"/></num>'
    style = '<style styleId="Terms"><pPr><numPr><numId val="1"/></numPr></pPr></style>'
    levels = level(0, "%1.") + level(1, "%1.%2")
    assert labels_of(tmp_path, levels, [0, 1, 0], borrower, style, name=2) == ["1.", "1.1", "2."]


def test_a_list_can_be_made_to_start_at_nought(tmp_path):
    own = '<num numId="2"><abstractNumId val="0"/>'
    own += '<lvlOverride ilvl="0"><startOverride val="0"/></lvlOverride></num>'
    assert labels_of(tmp_path, level(0, "%1."), [0, 0], own, name=2) == ["0.", "1."]


def test_a_style_is_at_the_level_that_names_it(tmp_path):
    levels = level(0, "%1.") + level(1, "%1.%2", more='<pStyle val="Sub"/>')
    numbering = f'<abstractNum abstractNumId="0">{levels}</abstractNum>'
    numbering += '<num numId="1"><abstractNumId val="0"/></num>'
    styles = '<style styleId="Sub"><pPr><numPr><numId val="1"/></numPr></pPr></style>'
    body = f'<p><pPr><pStyle val="Sub"/></pPr>{run("Rent")}</p>'
    path = write_word(tmp_path / "a.docx", body, numbering=numbering, styles=styles)
    assert lines_of(path) == ["1.1 Rent"]
