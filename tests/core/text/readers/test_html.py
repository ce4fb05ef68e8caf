from tests.core.text.reading import chunks_of, lines_of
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
