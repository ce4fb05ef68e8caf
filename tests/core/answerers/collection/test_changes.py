import random
from collections import Counter

import pytest

from citewell.core.errors import RequestError
from citewell.core.records.questions import Request

OLD = "# Lease\n\n1. The rent is 900 pounds a month.\n2. Pets are fine.\n3. He mows the lawn."
NEW = (
    "# Lease\n\n1. Smoking is banned.\n2. He mows the lawn and the verge.\n"
    "3. The rent is 950 pounds a month."
)
WORDS = [
    a + b + c for a in ("ba", "de", "ki", "lo", "mu", "ra", "so") for b in "lmnrst" for c in "aeiou"
]


def changes(shelf, old, new, **options):
    return shelf.engine.changes(shelf.kb, Request(question="", task="auto", **options), old, new)


def pairs(answer):
    return [(each.before, each.after) for each in answer.body.changes]


@pytest.fixture
def leases(shelf):
    shelf.put("lease-2025.md", NEW)
    shelf.put("lease-2024.md", OLD)
    shelf.put("menu.md", "The soup is leek.")
    return shelf


@pytest.mark.parametrize(
    "question",
    [
        "What changed in the lease?",
        "what changed between the 2024 and 2025 lease",
        "old vs new lease, what changed",
        "diff lease-2025.md and lease-2024.md",
        "What changed?",
    ],
)
def test_two_versions_are_found_and_figures_come_first(leases, ask, question):
    answer = ask(question)
    assert answer.body.names == ("lease-2024.md", "lease-2025.md")
    assert [each.kind for each in answer.body.changes] == ["figure", "altered", "removed", "added"]
    assert (
        "“The rent is 900 pounds a month.” is now “The rent is 950 pounds a month.”"
        in answer.written
    )
    cited = {each.passage.id: each.passage.text for each in answer.citations}
    first = answer.body.changes[0]
    assert first.before in cited[first.passage_ids[0]]
    assert first.after in cited[first.passage_ids[1]]


def test_of_three_versions_the_newest_two_are_meant_unless_others_are_named(leases, ask):
    leases.put("lease-2026.md", NEW.replace("950", "990"))
    assert ask("What changed in the lease?").body.names == ("lease-2025.md", "lease-2026.md")
    named = ask("what changed between the 2024 and 2026 lease")
    assert named.body.names == ("lease-2024.md", "lease-2026.md")
    assert ask("what changed in the 2025 lease").body.names == ("lease-2024.md", "lease-2025.md")


def test_a_subject_narrows_the_changes(leases, ask):
    assert len(ask("What changed about the rent in the lease?").body.changes) == 1


def test_a_document_with_one_version_goes_the_ordinary_way(leases, ask):
    assert ask("What changed in the menu?").form != "changes"


def test_new_numbers_wrapping_and_quotation_marks_are_no_change(shelf):
    shelf.put("a.md", "1. It's  the tenant's duty.\n2. Bins go out\n   on Monday.")
    shelf.put("b.md", "4. It’s the tenant’s duty.\n5. Bins go out on Monday.")
    answer = changes(shelf, "a.md", "b.md")
    assert (pairs(answer), answer.text) == ([], "From a.md to b.md: no sentence differs.")


def test_figures_that_swap_places_are_reported(shelf):
    shelf.put("a.md", "Flat one.\n\nRent is 10.\n\nFlat two.\n\nRent is 20.")
    shelf.put("b.md", "Flat one.\n\nRent is 20.\n\nFlat two.\n\nRent is 10.")
    assert pairs(changes(shelf, "a.md", "b.md"))


def test_a_folder_is_no_version(leases):
    with pytest.raises(RequestError, match="holds 3 documents"):
        changes(leases, str(leases.folder), "menu.md")


def test_careful_sums_up_only_the_differences_and_drops_what_they_dont_bear_out(leases):
    writer = leases.engine.loader.scripted
    writer.replies = ["The rent is 950 pounds a month. The deposit rose to 3,000 pounds."]
    answer = changes(leases, "lease-2024.md", "lease-2025.md", effort="careful")
    assert answer.written.splitlines()[1] == "The rent is 950 pounds a month."
    assert ("3,000" in answer.written, "900 pounds" in answer.written) == (False, True)
    assert "Lease" not in writer.messages[0]
    assert (len(answer.body.changes), answer.writer) == (4, "Scribe")


@pytest.mark.parametrize("seed", range(12))
def test_exactly_the_planted_changes_are_reported(shelf, seed):
    chance = random.Random(seed)

    def sentence():
        said = [*chance.choices(WORDS, k=chance.randint(6, 18)), str(chance.randint(2, 9999))]
        return f"{' '.join(said).capitalize()}."

    def document(sentences):
        """Its paragraphs break in other places each time."""
        return "".join(each + chance.choice([" ", " ", "\n\n"]) for each in sentences)

    old = ["See the schedule." if chance.random() < 0.1 else sentence() for _ in range(300)]
    new, planted = [], Counter()
    for before in old:
        kind = chance.choices(["none", "figure", "altered", "removed", "added"], [30, 1, 1, 1, 1])[
            0
        ]
        words, after = before.split(), [before]
        if kind == "added":
            after.append(sentence())
            planted[kind, None, after[1]] += 1
        elif kind == "removed":
            after = []
            planted[kind, before, None] += 1
        elif kind != "none" and len(words) > 3:
            is_figure = kind == "figure"
            words[-1 if is_figure else 2] = (
                f"{chance.randint(10_000, 99_999)}." if is_figure else "not"
            )
            after = [" ".join(words)]
            planted[kind, before, after[0]] += 1
        new += after
    shelf.put("old.md", document(old))
    shelf.put("new.md", document(new))
    found = changes(shelf, "old.md", "new.md").body.changes
    assert Counter((each.kind, each.before, each.after) for each in found) == planted
