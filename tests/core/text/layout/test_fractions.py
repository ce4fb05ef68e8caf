import pytest


def fraction(page, top, bottom, x, size=10, y=600):
    """Set as TeX does, with the bar at the height of a minus sign. Returns where it ends."""
    width = max(page.stringWidth(term, fontSize=size) for term in (top, bottom)) + 2
    page.setFontSize(size)
    page.drawCentredString(x + width / 2, y + 2.5 + 0.35 * size, top)
    page.rect(x, y + 2.3, width, 0.4, stroke=0, fill=1)
    page.drawCentredString(x + width / 2, y + 2.5 - 0.95 * size, bottom)
    page.setFontSize(10)
    return x + width


@pytest.mark.parametrize("size", [10, 7], ids=["displayed", "in a line"])
@pytest.mark.parametrize(
    ("before", "top", "bottom", "after", "read"),
    [
        (
            "Share =",
            "area of flat",
            "area of block",
            "",
            "Share = (area of flat) / (area of block)",
        ),
        ("Add 1", "3", "4", "cups of flour.", "Add 1 3/4 cups of flour."),
        ("", "a + b", "2", "is the mean.", "(a + b) / 2 is the mean."),
    ],
)
def test_a_stacked_fraction_keeps_its_bar(page, size, before, top, bottom, after, read):
    page.drawRightString(150, 600, before)
    page.drawString(fraction(page, top, bottom, 153, size) + 3, 600, after)
    assert page.read_lines() == [read]


def test_two_fractions_share_a_line(page):
    page.drawString(fraction(page, "1", "2", 100) + 3, 600, "+")
    page.drawString(fraction(page, "1", "3", 120) + 3, 600, "of it")
    assert page.read_lines() == ["1/2 + 1/3 of it"]


@pytest.mark.parametrize("labels", [("", ""), ("Tax", "Total")])
def test_the_rule_over_a_total_is_no_bar(page, labels):
    fraction(page, "120", "450", 150)
    page.drawRightString(140, 606, labels[0])
    page.drawRightString(140, 593, labels[1])
    assert "/" not in " ".join(page.read_lines())


def test_a_rule_under_two_column_names_is_no_bar(page):
    for x, upper, lower in ((100, "Revenue", "Medical"), (200, "Capital", "Family")):
        page.drawString(x, 606, upper)
        page.drawString(x, 593, lower)
    page.line(98, 602.5, 236, 602.5)
    page.drawString(245, 600, "Total")
    assert "/" not in " ".join(page.read_lines())
