import pytest
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph

FORM = "https://forms.example.org/claim-27"


def draw(page, markup, width=400):
    paragraph = Paragraph(markup, ParagraphStyle("plain", fontSize=10))
    paragraph.drawOn(page, 72, 600 - paragraph.wrap(width, 200)[1])


@pytest.mark.parametrize("width", [400, 100], ids=["one line", "wrapped"])
def test_a_links_address_follows_its_paragraph(page, width):
    draw(page, f'Fill in the <a href="{FORM}">expenses form</a>, and sign it.', width)
    page.drawString(72, 400, "Claims are paid monthly.")
    assert page.read_lines() == [
        "Fill in the expenses form, and sign it.",
        f"Link to expenses form: {FORM}",
        "Claims are paid monthly.",
    ]


@pytest.mark.parametrize("width", [400, 100], ids=["one line", "wrapped"])
def test_an_address_that_is_printed_is_not_given_again(page, width):
    draw(page, f'<a href="{FORM}">{FORM}</a>', width)
    assert "".join(page.read_lines()).replace(" ", "") == FORM


def test_a_link_within_the_document_adds_nothing(page):
    draw(page, '<a name="top"/>Go to <a href="#top">the top</a>.')
    assert page.read_lines() == ["Go to the top."]


def test_a_link_in_a_table_follows_the_table_and_names_its_row(page):
    rows = [["Claim", "Limit", "Form"], ["Travel", "40", "Open"], ["Meals", "25", "None"]]
    page.table(rows, [], colWidths=90)
    page.linkURL(FORM, (255, 664, 290, 682))
    assert page.read_lines()[3:] == [f"Link to Open (Travel): {FORM}"]
