import pytest

from citewell.core.history import erasure


@pytest.fixture
def vault(shelf):
    shelf.write("Menu.md", "![[Tart]]")
    shelf.write("Tart.md", "A sharp pudding. ![[Method]]")
    shelf.write("private/Method.md", "Bake for 25 minutes.")
    shelf.add(shelf.folder)
    assert mentions(shelf, "25 minutes") == 3
    return shelf


def mentions(shelf, words):
    return sum(words in text for text in shelf.texts())


def test_a_change_to_a_note_reaches_every_note_that_embeds_it(vault):
    vault.write("private/Method.md", "Bake for 40 minutes, or so.")
    vault.sync()
    assert (mentions(vault, "25 minutes"), mentions(vault, "40 minutes")) == (0, 3)


def test_a_note_that_is_deleted_leaves_those_that_embed_it(vault):
    (vault.folder / "private" / "Method.md").unlink()
    vault.sync()
    assert mentions(vault, "25 minutes") == 0


def test_a_note_that_is_excluded_leaves_those_that_embed_it(vault):
    vault.kb.files.watch(vault.folder, ["private"])
    vault.sync()
    assert mentions(vault, "25 minutes") == 0


def test_a_note_that_is_erased_leaves_those_that_embed_it(vault, library):
    found = erasure.find(vault.kb, ["Method.md"])
    erasure.erase(library, vault.kb, erasure.plan(library, vault.kb, found))
    vault.sync()
    assert mentions(vault, "25 minutes") == 0


def test_a_note_that_is_added_by_name_embeds_none_that_its_folder_excludes(vault):
    vault.kb.files.watch(vault.folder, ["private"])
    vault.sync()
    vault.write("Tart.md", "A sweet pudding. ![[Method]]")
    vault.add(vault.folder / "Tart.md")
    assert (mentions(vault, "sweet pudding"), mentions(vault, "25 minutes")) == (1, 0)


def test_a_note_with_the_long_ending_follows_what_it_embeds(vault):
    vault.write("Card.markdown", "For the shop. ![[Method]]")
    vault.sync()
    assert mentions(vault, "25 minutes") == 4
    (vault.folder / "private" / "Method.md").unlink()
    vault.sync()
    assert mentions(vault, "25 minutes") == 0
