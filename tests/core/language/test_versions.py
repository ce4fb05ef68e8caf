from datetime import date

import pytest

from citewell.core.language import versions

TODAY = date(2026, 6, 1)


@pytest.mark.parametrize(
    ("one", "other", "is_one_series"),
    [
        ("travel-policy-2024", "Travel_Policy_v3_final", True),
        ("rota 3 May 2025", "rota 20260102", True),
        ("fees 2025-03", "fees 2031 draft", True),
        ("flat 1 lease 2023", "flat 2 lease 2025", False),
    ],
)
def test_dates_and_version_numbers_are_not_part_of_a_series_name(one, other, is_one_series):
    assert (versions.series(one) == versions.series(other)) == is_one_series


@pytest.mark.parametrize(
    "pending",
    [
        ("fees 2031", ""),
        ("fees 2026 draft", ""),
        ("fees", "Draft fees for 2026"),
        ("fees", "In force from 1 September 2026. They replace those of 2025."),
    ],
)
def test_a_draft_or_a_future_version_is_not_in_force(pending):
    documents = {1: ("fees 2024", ""), 2: ("fees 2025", ""), 3: pending}
    assert versions.out_of_force(documents, TODAY) == {1, 3}


def test_a_lease_that_ends_in_the_future_is_in_force():
    documents = {1: ("lease 2020", ""), 2: ("lease 2025", "It ends on 3 May 2030.")}
    assert versions.out_of_force(documents, TODAY) == {1}


def test_among_drafts_alone_the_latest_counts():
    assert versions.out_of_force({1: ("plan draft v1", ""), 2: ("plan draft v2", "")}, TODAY) == {1}
