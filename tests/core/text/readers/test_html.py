import pytest

from tests.core.text.reading import chunks_of, lines_of, notices_of
from tests.fakes.files import write


def test_navigation_is_left_out_and_content_kept(tmp_path):
    page = """<title>Lunch | The Mill</title><script>track()</script>
    <header><a href="/">Home</a></header><nav>Browse</nav>
    <div class="sidebar"><a href="/old">Old posts</a></div><div id="cookie-banner">Accept?</div>
    <h1>Lunch</h1><div class="menu">Soup is <b>four</b> euros.<br>Bread is free.</div>
    <p hidden>Draft</p><footer>All rights reserved</footer>"""
    (chunk,) = chunks_of(write(tmp_path / "a.html", page))
    assert (chunk.title, chunk.text) == ("Lunch", "Lunch\nSoup is four euros.\nBread is free.")


def test_spanning_cells_keep_the_others_under_their_names(tmp_path):
    page = """<table><tr><th>Room<th>Item<th>Count<tr><td rowspan=2>Hall<td>Lamp<td>2
    <tr><td><p>Red<p>rug<td>1<tr><td colspan=2>Total<td>3</table>"""
    assert lines_of(write(tmp_path / "a.html", page)) == [
        "Room: Hall; Item: Lamp; Count: 2",
        "Room: Hall; Item: Red rug; Count: 1",
        "Room: Total; Count: 3",
    ]


def test_a_table_that_only_lays_out_the_page_is_read_as_text(tmp_path):
    page = "<table><tr><td><h1>News</h1><p>We moved.<td>Call us.<td>Now.<tr><td>Bye.</table>"
    assert lines_of(write(tmp_path / "a.html", page)) == [
        *("News", "We moved.", "Call us.", "Now.", "Bye.")
    ]


def test_a_declared_encoding_is_honoured(tmp_path):
    page = '<meta charset="iso-8859-2"><p>Łódź'.encode("iso-8859-2")
    assert lines_of(write(tmp_path / "a.html", page)) == ["Łódź"]


def test_thousands_of_unclosed_tags_are_read(tmp_path):
    assert lines_of(write(tmp_path / "a.html", "<div>" * 3000 + "Deep.")) == ["Deep."]


@pytest.mark.parametrize(
    ("page", "lines"),
    [
        ("<style>.a{text-decoration:line-through}</style><i class=a>80</i>95", ["95"]),
        ("<style>.a{vertical-align:super}</style>10<i class=a>6</i>", ["10⁶"]),
        ("<style>#b{display:block} .a{display:none}</style><p class=a>1<p class=a id=b>2", ["2"]),
        ("<style>@media print{p{display:none}} ::x{display:none}</style><p>1", ["1"]),
        ('<i style="VISIBILITY : hidden">80</i>95', ["95"]),
        ('<i style="font-size:0">80</i><p style="font-size:0"><b>95</b>', ["95"]),
        ('48<sup><a href="#n">2</a></sup> wells', ["48[2] wells"]),
        ("<math><msup><mn>10</mn><mn>6</mn></msup></math>", ["10⁶"]),
        ("<math><mn>3</mn><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", ["3 (1)/(2)"]),
        ("<h2><button>Cats</button></h2>No.<button>Buy</button>", ["Cats", "No."]),
        ("<button aria-controls=a>Cats</button><p id=a hidden>No.", ["Cats", "No."]),
        ("<details><summary>Cats</summary>No.</details>", ["Cats", "No."]),
        ("<input type=radio>Basic<input type=radio checked>Full", ["Full (not selected: Basic)"]),
        ("Name<input value=Ann>Age<input placeholder=44>", ["Name Ann Age"]),
        ("Size<select><option>S<option selected>M</select>", ["Size M"]),
        ("<ol type=a><li><s>Old</s><li>New<li value=9>Last</ol>", ["b. New", "i. Last"]),
        ("<ul><li><p>Run</p><pre>a\nb</pre></ul>", ["- Run", "a", "b"]),
    ],
)
def test_a_page_reads_as_a_browser_shows_it(tmp_path, page, lines):
    assert lines_of(write(tmp_path / "a.html", page)) == lines


@pytest.mark.parametrize("tag", ["<title/>", '<script src="a.js"/>', "<s/>", "<textarea />"])
def test_a_self_closed_tag_swallows_nothing(tmp_path, tag):
    page = f"<html><head>{tag}</head><body><p>It floods <![CDATA[at 4 < 5]]>.</p></body></html>"
    assert lines_of(write(tmp_path / "a.xhtml", page)) == ["It floods at 4 < 5."]


def test_the_report_names_what_was_left_out(tmp_path):
    path = write(tmp_path / "a.html", "<p>Rent<img src=a.png><iframe></iframe><p hidden>Draft")
    assert notices_of(path) == ["Left out: embedded objects, hidden text, pictures."]


@pytest.mark.parametrize(
    "sheet",
    [
        ".was { text-decoration: line-through !important }",
        '@import url("more.css"); @import "site.css";',
        "@layer base { @media screen { .was { text-decoration-line: line-through } } }",
    ],
)
def test_a_style_sheet_that_is_saved_beside_the_page_counts(tmp_path, sheet):
    (folder := tmp_path / "a files").mkdir()
    write(folder / "site.css", f"{sheet} sup {{ vertical-align: baseline; top: -.5em }}")
    write(folder / "more.css", ".was { display: none }")
    page = '<link rel="Stylesheet" href="./a%20files/site.css?v=2">'
    page += "<p><i class=was>80</i>95 for 10<sup>6</sup>"
    assert lines_of(write(tmp_path / "a.html", page)) == ["95 for 10⁶"]


def test_a_missing_style_sheet_is_reported_and_no_absolute_address_is_followed(tmp_path):
    sheet = write(tmp_path / "site.css", "p { display: none }")
    links = "".join(f'<link rel=stylesheet href="{at}">' for at in (sheet, sheet.as_uri(), "x.css"))
    path = write(tmp_path / "a.html", f"{links}<p>Rent")
    assert lines_of(path) == ["Rent"]
    assert notices_of(path) == ["Left out: a style sheet that wasn't found."]


def test_a_list_counts_in_the_series_that_its_style_gives(tmp_path):
    page = '<ol style="list-style-type: decimal-leading-zero"><li>Sign<li>Pay</ol>'
    assert lines_of(write(tmp_path / "a.html", page)) == ["01. Sign", "02. Pay"]
