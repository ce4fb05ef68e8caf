import pytest
from reportlab.graphics import renderPDF, shapes
from reportlab.graphics.charts.barcharts import HorizontalBarChart, VerticalBarChart
from reportlab.graphics.charts.linecharts import HorizontalLineChart

from tests.core.text.reading import lines_of
from tests.fakes.drawings import Drawing

TAKINGS = {"Cakes": [310], "Tombola": [540], "Plants": [420], "Books": [150]}
PAIRED = ["Cakes: 310", "Tombola: 540", "Plants: 420", "Books: 150"]


@pytest.mark.parametrize("marks", [(0, 200, 400, 600), range(0, 601, 100), ()])
def test_each_figure_goes_with_its_category_and_the_axis_is_left_out(page, marks):
    page.column_chart(TAKINGS, marks)
    assert page.read_lines() == PAIRED


def test_a_chart_with_no_figures_gives_no_values_and_says_so(page):
    page.column_chart(TAKINGS, has_figures=False)
    assert " ".join(page.read_lines()) == "Cakes Tombola Plants Books"
    assert page.read_notices() == ["Left out: values that a chart only draws."]


def test_several_series_are_given_in_their_order(page):
    page.column_chart({"Cakes": [310, 90], "Books": [150, 480]})
    assert page.read_lines() == ["Cakes: 310, 90", "Books: 150, 480"]


def test_charts_side_by_side_keep_their_own_figures(page):
    page.column_chart({"Cakes": [310], "Books": [150]})
    page.column_chart({"Teas": [95], "Raffle": [505]}, x=350)
    assert page.read_lines() == ["Cakes: 310", "Books: 150", "Teas: 95", "Raffle: 505"]


@pytest.mark.parametrize("form", ["%d", "£%d", "%d%%", "%d.0"])
@pytest.mark.parametrize("kind", [VerticalBarChart, HorizontalBarChart, HorizontalLineChart])
def test_a_librarys_charts_are_read_alike(page, kind, form):
    chart, holder = kind(), shapes.Drawing(400, 250)
    chart.width, chart.height, chart.data = 320, 200, [[v for (v,) in TAKINGS.values()]]
    chart.categoryAxis.categoryNames = list(TAKINGS)
    chart.valueAxis.valueMin, chart.valueAxis.labelTextFormat = 0, form
    setattr(chart, "lineLabelFormat" if kind is HorizontalLineChart else "barLabelFormat", "%d")
    holder.add(chart)
    renderPDF.draw(holder, page, 100, 400)
    lines = (line.replace(":", "") for line in page.read_lines())
    assert sorted(lines) == sorted(line.replace(":", "") for line in PAIRED)


@pytest.mark.parametrize("turn", [90, -90])
def test_marks_that_are_set_on_their_sides_are_left_out(page, turn):
    page.drawString(100, 500, "Enquiries by topic, in the last year")
    for mark in range(0, 2001, 500):
        page.saveState()
        page.translate(100 + mark / 10, 400)
        page.rotate(turn)
        page.drawRightString(0, 0, f"{mark:,}")
        page.restoreState()
    assert page.read_lines() == ["Enquiries by topic, in the last year"]


def test_a_picture_of_a_chart_gives_no_axis_marks(tmp_path):
    page = Drawing(tmp_path / "a.pdf", pagesize=(400, 300))
    page.column_chart(TAKINGS, y=40)
    assert lines_of(page.scanned()) == PAIRED


@pytest.mark.parametrize("style", [[], [("GRID", (0, 0), (-1, -1), 1, "black")]])
@pytest.mark.parametrize(
    "rows",
    [
        [["Notice", "Refund"], ["A month", "100%"], ["A week", "50%"], ["A day", "0%"]],
        [["30", "7"], ["20", "4"], ["10", "3"], ["0", "9"]],
        [["30", "60"], ["20", "40"], ["10", "20"], ["0", "0"]],
        [["Children", "0", "1", "2", "3"], ["Grant", "15", "40", "55", "60"]],
    ],
)
def test_a_table_that_counts_evenly_is_no_axis(page, rows, style):
    page.table(rows, style, colWidths=80)
    assert [line.split(" (")[0] for line in page.read_lines()] == list(map(" ".join, rows))
