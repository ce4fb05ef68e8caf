import pytest

from tests.core.text.reading import chunks_of, lines_of
from tests.fakes.files import write


def test_front_matter_gives_the_title_and_keeps_its_other_fields(tmp_path):
    text = "---\nTitle: Mill\ntags: [rent, no]\n---\n# Term\nOne year.\n"
    (chunk,) = chunks_of(write(tmp_path / "a.md", text))
    assert (chunk.title, chunk.text) == ("Mill", "Term\nOne year.\ntags: rent, no")


@pytest.mark.parametrize(
    ("markdown", "lines"),
    [
        ("See [[Rent|the rent]], [[Term#End]], `[[x]]`.", ["See the rent, Term End, [[x]]."]),
        ("**Bold** [link](a.html) &amp; <b>tag</b><!-- aside -->", ["Bold link & tag"]),
        ("| A | B |\n|---|---|\n| 1 | 2 |", ["A: 1; B: 2"]),
        ("3. Sign\n4. Pay", ["3. Sign", "4. Pay"]),
        ("* Keys\n  + Front\n* Card", ["- Keys", "- Front", "- Card"]),
        ("```\nif a < b:\n    go()\n```", ["if a < b:", "    go()"]),
        ("Rent.[^1]\n\n[^1]: Ibid.", ["Rent.[^1]", "[^1]: Ibid."]),
        ("---\nJust a rule above\n\n---\nText", ["Just a rule above", "Text"]),
        ("Returns a List<String> for <your name>.", ["Returns a List<String> for <your name>."]),
    ],
)
def test_markup_is_read_as_it_is_shown(tmp_path, markdown, lines):
    assert lines_of(write(tmp_path / "a.md", markdown)) == lines
