import pytest

from citewell.core.text.neighbours import OnDisk
from tests.core.text.reading import chunks_of, lines_of, notices_of
from tests.fakes.files import write

METHOD = """---
tags: baking
---
# Oven
Bake for ~~20~~ 25 minutes. ^bake
## Shelf
Use the middle one.
# Serving
- Cool it.
- Slice it. ^slice
"""


@pytest.fixture
def vault(tmp_path):
    for folder in (".obsidian", "methods", "recipes"):
        (tmp_path / folder).mkdir()
    write(tmp_path / "methods" / "Method B.md", METHOD)
    return tmp_path


@pytest.mark.parametrize(
    ("link", "lines"),
    [
        ("![[method b#Oven#Shelf]]", ["Shelf", "Use the middle one."]),
        ("![[methods/Method B.md#^slice|this]]", ["- Slice it."]),
        ("![[Method B#Serving]]", ["Serving", "- Cool it.", "- Slice it. ^slice"]),
        ("`![[Method B]]` and [[Method B]]", ["![[Method B]] and Method B"]),
    ],
)
def test_a_note_shows_the_part_of_another_that_it_embeds(vault, link, lines):
    assert lines_of(write(vault / "recipes" / "Tart.md", link)) == lines


def test_what_follows_an_embedded_note_stays_under_its_own_heading(vault):
    (chunk,) = chunks_of(write(vault / "Tart.md", "# Tart\n![[Method B]]\n\nServes six."))
    assert chunk.headings == ("Tart",)
    assert "Bake for 25 minutes." in chunk.text
    assert "baking" not in chunk.text


def test_the_note_in_the_same_folder_is_preferred_and_a_circle_ends(vault):
    write(vault / "recipes" / "Method B.md", "Fry it. ![[Tart]]")
    path = write(vault / "recipes" / "Tart.md", "Mix it. ![[Method B]]")
    assert lines_of(path) == ["Mix it.", "Fry it. Tart"]


def test_a_note_that_is_missing_or_kept_out_is_reported(vault):
    path = write(vault / "Tart.md", "![[Method B]]")
    kept_out = OnDisk(path, frozenset([vault / "methods"]))
    assert lines_of(path, neighbours=kept_out) == ["Method B"]
    assert notices_of(path, neighbours=kept_out) == ["Left out: embedded notes that weren't found."]


def test_notes_that_multiply_each_other_stop_at_the_limit(vault):
    for level in range(9):
        write(vault / f"{level}.md", f"![[{level + 1}]] " * 9)
    assert "embedded notes past the limit" in notices_of(vault / "0.md")[-1]
