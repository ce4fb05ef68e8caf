import re

import pytest

from citewell.core.language import spelling, tokens

TEXT = """The Harlow lease ends in May. A sabbatical shouldn't be refused. Take hydroxyzine daily.
Sabbatical pay is kept in PostgreSQL. The subset is small."""


class Words:
    def forms_of(self, words):
        stems = set(map(tokens.stem, words))
        return [each for each in re.findall(r"\w+", TEXT) if tokens.stem(each) in stems]

    def has(self, word):
        return bool(self.forms_of([word]))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("how long is a sabatical", "how long is a sabbatical"), ("Sabaticals?", "Sabbaticals?")],
)
def test_a_slip_in_an_everyday_word_is_mended(typed, meant):
    assert spelling.mended(typed, Words()) == meant


@pytest.mark.parametrize(
    "typed",
    [
        "When does the Marlow lease end?",
        "when does the marlow lease end",
        "Marlow lease",
        "what shouldnt be refused",
        "dose of hydroxizine",
        "Is the sublet small?",
        "Who is Mr Sabatical?",
    ],
)
def test_no_name_or_real_word_is_changed_into_another(typed):
    assert spelling.mended(typed, Words()) == typed


@pytest.mark.parametrize(
    ("question", "found"),
    [
        ("dose of hydralazine", {"hydralazine": "hydroxyzine"}),
        ("when does the marlow lease end", {"marlow": "harlow"}),
        ("Is Marlow near Harlow?", {}),
        ("what is kept in postgres", {}),
        ("Is the sublet small?", {}),
    ],
)
def test_a_look_alike_is_a_different_name_or_rare_term(question, found):
    assert spelling.look_alikes(question, TEXT) == found


def test_absent_words_are_given_as_typed_and_without_stop_words():
    assert spelling.absent("Whose are the Leeds leases, and won't they renew?", Words()) == (
        "Leeds",
        "renew",
    )


@pytest.mark.parametrize(
    ("question", "names"),
    [
        ("Who is Ann Lee? Tell me.", ["Ann", "Lee"]),
        ("When Does The Lease End?", []),
        ("WHO SIGNED", []),
    ],
)
def test_capitals_mark_a_name_only_where_they_stand_out(question, names):
    assert spelling.capitalised(question) == names
