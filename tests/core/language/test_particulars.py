"""Figures, dates, acronyms, versions and lists of names."""

import pytest

from citewell.core.language import acronyms, amounts, dates, enumerations, versions, words


@pytest.mark.parametrize(
    ("given", "right", "is_alike"),
    [
        ("940 pounds", "490 pounds", False),
        ("31 March 2027", "31 March 2031", False),
        ("31 March 2027", "31 May 2027", False),
        ("£9.40", "£940", False),
        ("1.5%", "15%", False),
        ("not allowed", "allowed", False),
        ("31 March 2027", "March 2027", True),
        ("1,500 pounds", "1500 pounds", True),
        ("the dark red gate", "red gate", True),
    ],
)
def test_answers_are_alike_only_if_their_figures_are(given, right, is_alike):
    assert words.alike(given, right) == is_alike


def test_a_code_is_found_with_any_separators_but_not_inside_another():
    assert amounts.codes("Is KT-4171A from the 1990s, or COVID-19?") == ["kt4171a"]
    found = [amounts.has_code(t, "kt4171a") for t in ("kt 4171 a.", "KT-4171AB", "XKT-4171A")]
    assert found == [True, False, False]


@pytest.mark.parametrize(
    "spelt",
    ["13 March 2026", "March 13, 2026", "13th of Mar 2026", "2026-03-13", "20260313", "13.3.2026"],
)
def test_a_day_is_the_same_in_every_spelling(spelt):
    (day,) = dates.find(f"Lunch on {spelt}.")
    assert (day.year, day.month, day.day, day.spelt) == (2026, 3, 13, spelt)


def test_an_ambiguous_day_is_both_and_an_impossible_one_is_none():
    assert [(day.month, day.day) for day in dates.find("01/02/2026")] == [(2, 1), (1, 2)]
    assert dates.find("31 February 2026, or version 2026.13.40, in March 2026") == []


def test_an_acronym_is_defined_by_its_initials_on_either_side():
    text = "We give time off in lieu (TOIL). CPD (continuing professional development) too (UK)."
    assert acronyms.defined([text]) == {
        "TOIL": "time off in lieu",
        "CPD": "continuing professional development",
    }


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (("policy 2024", ""), ("policy 2026", "")),
        (("policy v2", ""), ("policy v10", "")),
        (("policy final", "In force from 3 May 2025."), ("policy", "In force from 1 June 2025.")),
        (("policy", "Version 2. It replaces version 1."), ("policy", "Version 3.")),
    ],
)
def test_the_older_version_is_superseded(old, new):
    assert versions.superseded({1: new, 2: old}) == {2}


def test_versions_that_do_not_say_which_is_later_both_stay():
    assert versions.superseded({1: ("policy 2024", ""), 2: ("policy", "")}) == set()


@pytest.mark.parametrize(
    ("question", "whole"),
    [("Who sang?", "Ann Lee, Bo (bass) and Cy Day"), ("Who sang with Ann Lee?", "Bo")],
)
def test_a_name_brings_the_list_that_it_is_in_unless_the_question_names_one(question, whole):
    text = "It was sung by Ann Lee, Bo (bass) and Cy Day in Leeds."
    start, end = enumerations.whole(text, (text.index("Bo"), text.index(" (")), question)
    assert text[start:end] == whole
