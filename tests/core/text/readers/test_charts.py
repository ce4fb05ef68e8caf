from datetime import date

import docx
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from pptx import Presentation
from pptx.chart.data import CategoryChartData, XyChartData
from pptx.enum.chart import XL_CHART_TYPE
from xlsxwriter import Workbook

from tests.core.text.reading import chunks_of, lines_of, notices_of
from tests.fakes.files import write_zip


def write_slide(path, data, kind=XL_CHART_TYPE.COLUMN_CLUSTERED, title=""):
    deck = Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    chart = shapes.add_chart(kind, 0, 0, 9, 9, data).chart
    if title:
        chart.chart_title.text_frame.text = title
        chart.value_axis.axis_title.text_frame.text = "thousands"
        chart.category_axis.axis_title.text_frame.text = "Route"
    deck.save(path)
    return path


def write_report(path, chart):
    document = docx.Document()
    part = Part(PackURI("/word/chart.xml"), "text/xml", chart.encode(), document.part.package)
    key = document.part.relate_to(part, "x/chart")
    drawing = f'<drawing xmlns:r="r"><chart r:id="{key}"/></drawing>'
    document.add_paragraph("Before.").runs[0]._r.append(parse_xml(drawing))
    document.add_paragraph("After.")
    document.save(path)
    return path


def test_a_chart_is_a_table_under_its_title_and_a_gap_moves_no_figure(tmp_path):
    data = CategoryChartData(number_format="#,##0")
    data.categories = ["North", "South"]
    data.add_series("2024", [None, 1200])
    data.add_series("2025", [-5, 958])
    path = write_slide(tmp_path / "a.pptx", data, title="Passengers")
    assert lines_of(path) == [
        "Chart: Passengers (thousands)",
        "Route: North; 2025: -5",
        "Route: South; 2024: 1,200; 2025: 958",
    ]
    assert chunks_of(path)[-1].rows[-1].stored == (None, 1200, 958)
    assert notices_of(path) == []


def test_dates_shares_and_grouped_labels_read_as_they_are_drawn(tmp_path):
    dated, grouped = CategoryChartData(number_format="0.0%"), CategoryChartData()
    dated.categories = [date(2027, 3, 31)]
    dated.add_series("Rate", [0.075])
    assert lines_of(write_slide(tmp_path / "a.pptx", dated)) == ["Category: 2027-03-31; Rate: 7.5%"]
    for year in ("2024", "2025"):
        group = grouped.add_category(year)
        for half in ("H1", "H2"):
            group.add_sub_category(half)
    grouped.add_series("Sales", [1, 2, 3, 4])
    assert lines_of(write_slide(tmp_path / "a.pptx", grouped))[1:3] == [
        *("Category: 2024 H2; Sales: 2", "Category: 2025 H1; Sales: 3")
    ]


def test_each_series_of_a_scatter_chart_keeps_its_own_points(tmp_path):
    data = XyChartData()
    data.add_series("Oak").add_data_point(1.5, 20)
    data.add_series("Ash").add_data_point(4, 30)
    path = write_slide(tmp_path / "a.pptx", data, XL_CHART_TYPE.XY_SCATTER)
    assert lines_of(path) == ["Category: 1.5; Oak: 20", "Category: 4; Ash: 30"]


def test_a_chart_of_the_newer_kind_stands_in_its_place_in_a_word_document(tmp_path):
    chart = (
        '<chartSpace><chartData><data id="0"><strDim><lvl><pt idx="0">Rent</pt></lvl></strDim>'
        '<numDim><lvl formatCode="0.00"><pt idx="0">-9.5</pt></lvl></numDim></data></chartData>'
        '<chart><series><tx><v>Cash</v></tx><dataId val="0"/></series></chart></chartSpace>'
    )
    path = write_report(tmp_path / "a.docx", chart)
    assert lines_of(path) == ["Before.", "Category: Rent; Cash: -9.50", "After."]


def test_a_chart_that_keeps_no_figures_is_reported(tmp_path):
    assert notices_of(write_report(tmp_path / "a.docx", "<chartSpace/>")) == ["Left out: charts."]


def test_a_chart_of_a_workbook_does_not_repeat_its_cells(tmp_path):
    with Workbook(tmp_path / "a.xlsx") as workbook:
        workbook.add_worksheet().write_row(0, 0, ["Bolts", 9])
        chart = workbook.add_chart({"type": "bar"})
        chart.add_series({"values": "=Sheet1!B1:B1"})
        chart.set_title({"name": "Stock"})
        workbook.add_chartsheet("Plot").set_chart(chart)
    assert lines_of(tmp_path / "a.xlsx") == ["Bolts: 9", "Plot", "Chart: Stock"]


def test_an_opendocument_chart_gives_its_table(tmp_path):
    rows = "".join(
        f"<table-row>{''.join(f'<table-cell><p>{at}</p></table-cell>' for at in row)}</table-row>"
        for row in (("", "Sales"), ("North", "958"))
    )
    chart = f"<chart><chart><title><p>Ferries</p></title><table>{rows}</table></chart></chart>"
    frame = '<frame><object href="./Object 1"/><image href="./Copies/Object 1"/></frame>'
    members = {"content.xml": f"<a><body><p>{frame}</p></body></a>"}
    path = write_zip(tmp_path / "a.odt", members | {"Object 1/content.xml": f"<a>{chart}</a>"})
    assert (lines_of(path), notices_of(path)) == (
        ["Chart: Ferries", "Category: North; Sales: 958"],
        [],
    )
