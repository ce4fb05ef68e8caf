"""The list of documents, their overviews, and what the window brings up about them."""

import pytest
from PySide6.QtCore import Qt

from citewell.app.gui.evidence.passage_card import PassageCard

pytestmark = pytest.mark.usefixtures("no_child_parser")

GUIDE = """# Quay guide

## Outside

The gate is dark red and was painted again last spring.

### Roof

Since last spring the roof is slate.
"""


@pytest.fixture
def filed(user, folder):
    for name in ("home", "work", "work/old"):
        (folder / name).mkdir()
    (folder / "home/g.md").write_text(GUIDE)
    (folder / "work/fees.txt").write_text("The fee is sixty.")
    (folder / "work/old/rent.txt").write_text("The rent is low.")
    user.drop(folder)
    user.settle()


def listed(user):
    model = user.window.sidebar.model
    return [model.index(row).data() for row in range(model.rowCount())]


def test_documents_are_shown_by_name_in_folders_and_filtered(user, filed, qtmodeltester):
    assert listed(user) == ["home", "g.md", "work", "fees.txt", "work / old", "rent.txt"]
    qtmodeltester.check(user.window.sidebar.model)
    user.press("Ctrl+D", "Home", "Left")
    assert listed(user)[:2] == ["home", "work"]
    user.window.sidebar.filter.setText("QUAY")
    assert (listed(user), user.sees("Documents (1 of 3)")) == (["home", "g.md"], True)


def test_a_document_has_the_same_name_in_the_list_and_in_answers(user, filed):
    user.ask("What is the gate?")
    assert user.cards()[0].source.text() == f"[1]  {listed(user)[1]}"
    assert [user.window.sidebar.model.rows[row].title for row in (1, 3)] == ["Quay guide", ""]


def test_long_names_keep_the_words_that_tell_them_apart(user):
    for party in ("Acme", "Zenith"):
        for year in (2024, 2025):
            user.add(
                f"Master services agreement {party} renewal {year} signed copy.txt",
                f"{party}{year}",
            )
    rows = user.window.sidebar.model.rows
    assert [each.shortened(lambda text: len(text) <= 24) for each in rows] == [
        f"Master …{party} …{year} signed copy.txt"
        for party in ("Acme", "Zenith")
        for year in (2024, 2025)
    ]
    assert rows[0].shortened(lambda text: True) == rows[0].document.name


def test_ticking_a_folder_ticks_all_within_it(user, filed):
    model = user.window.sidebar.model
    model.setData(model.index(2), Qt.CheckState.Checked.value, Qt.ItemDataRole.CheckStateRole)
    cited = user.ask("What is the rent?").citations
    assert {each.passage.document for each in cited} == {"fees.txt", "rent.txt"}


def test_an_overview_has_an_outline_a_summary_and_questions_that_are_answered(user, filed):
    user.press("Ctrl+D", "Home", "Down", "Return")
    dialog = user.dialog()
    assert [dialog.model.cells(row)[0] for row in range(2)] == ["Outside", "    Roof"]
    assert user.sees("The gate is dark red", dialog)
    assert not user.offers("What does it say about “Outside”?")  # Its text never says so.
    user.click("What does it say about “Roof”?")
    assert ("slate" in user.answer().text, user.sees("Only in g.md")) == (True, True)
    assert user.window.asking.request.documents is None


def test_search_marks_the_words_in_the_forms_found(user):
    user.add("a.txt", "Two gates stand by the gateway.")
    user.choose("View", "Search")
    user.window.search_page.query.setText("gate")
    user.click("Search", user.window.search_page)
    (card,) = user.visible(PassageCard)
    assert (card.body.text().count("<span"), ">gates</span>" in card.body.text()) == (1, True)


def test_a_file_that_changes_under_an_edit_is_brought_up_until_it_is_settled(user, filed, folder):
    user.ask("What is the fee?")
    user.click("Edit", user.unfold())
    user.dialog().text.setPlainText("The fee is seventy.")
    user.click("Save")
    (folder / "work/fees.txt").write_text("The fee is eighty.")
    user.window.importing.sync(asked=False)
    user.settle()
    assert user.sees("1 passage that you edited changed in the file too")
    user.click("Review")
    user.click("Keep mine")
    assert not user.sees("that you edited")


def test_documents_in_another_language_are_offered_the_multilingual_encoder(user):
    user.add("a.txt", "The gate is red, and it was painted by the tenant in the spring.")
    assert not user.sees("isn't in English")
    for n in range(3):
        user.add(
            f"{n}.txt", f"Le loyer de la maison {n} est de 900 euros, et il est dû dans le mois."
        )
    user.click("Use it…")
    user.click("Change Encoder", user.dialog())
    assert user.session.kb.vectors.encoder().name == "multilingual"
    assert not user.sees("isn't in English")
