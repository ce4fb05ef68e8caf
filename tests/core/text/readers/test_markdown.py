import pytest

from citewell.core.text.readers import markdown as reader
from tests.core.text.reading import chunks_of, lines_of, sentences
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
        (
            'See [leave]({% page "/leave/" %}#pay) or [pay]({{ "/p" | url }}).',
            ["See leave or pay."],
        ),
        ("Type `[a]({% page %})`.", ["Type [a]({% page %})."]),
        ("3. Sign\n4. Pay", ["3. Sign", "4. Pay"]),
        ("* Keys\n  + Front\n* Card", ["- Keys", "- Front", "- Card"]),
        ("```\nif a < b:\n    go()\n```", ["if a < b:", "    go()"]),
        ("Rent.[^1]\n\n[^1]: Ibid.", ["Rent.[^1]", "[^1]: Ibid."]),
        ("---\nJust a rule above\n\n---\nText", ["Just a rule above", "Text"]),
        ("Room ~~12~~ 47.", ["Room 47."]),
        ("- [x] Sign\n- [ ] Pay", ["- [selected] Sign", "- [ ] Pay"]),
        ("Returns a List<String> for <your name>.", ["Returns a List<String> for <your name>."]),
    ],
)
def test_markup_is_read_as_it_is_shown(tmp_path, markdown, lines):
    assert lines_of(write(tmp_path / "a.md", markdown)) == lines


@pytest.mark.parametrize("tag", ["script", "style", "iframe", "title", "textarea", "select", "s"])
@pytest.mark.parametrize("mention", ["Use a <{0}> tag.", "<{0}> tags are read."])
def test_the_mention_of_a_tag_is_text_and_loses_nothing(tmp_path, tag, mention):
    path = write(tmp_path / "a.md", f"{mention.format(tag)}\n\nThe rent is 1200.")
    assert lines_of(path) == [mention.format(tag), "The rent is 1200."]


def test_nothing_is_lost_in_or_after_a_very_deep_list(tmp_path):
    items = "".join(f"{'  ' * depth}- Item {depth}\n" for depth in range(120))
    lines = lines_of(write(tmp_path / "a.md", f"{items}\nThe rent is 1200."))
    assert lines[-1] == "The rent is 1200."
    assert " ".join(lines).count("Item") == 120


@pytest.mark.parametrize(("marks", "title"), [("#", "Soup"), ("##", ""), ("###", "")])
def test_only_a_top_heading_is_a_title(tmp_path, marks, title):
    assert chunks_of(write(tmp_path / "a.md", f"{marks} Soup\nBoil it."))[0].title == title


def test_a_file_read_in_pieces_gives_what_it_gives_whole(tmp_path, monkeypatch):
    table = "| Item | Stock |\n|---|---|\n" + "".join(f"| Bolt | {n} |\n" for n in range(90))
    code = "```\n" + "".join(f"# step {n}\n" for n in range(90)) + "```"
    path = write(tmp_path / "a.md", "\n\n".join([*sentences(9), table, code, *sentences(9)]))
    whole = lines_of(path)
    monkeypatch.setattr(reader, "_PIECE_CHARACTERS", 300)
    assert lines_of(path) == whole
