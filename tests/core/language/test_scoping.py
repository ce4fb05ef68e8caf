from datetime import date

import pytest

from citewell.core.language import addresses, periods
from citewell.core.language.scoping import scope_of


@pytest.fixture(autouse=True)
def a_wednesday(monkeypatch):
    monkeypatch.setattr(periods, "today", lambda: date(2026, 3, 11))


@pytest.mark.parametrize(
    ("question", "days", "is_relative"),
    [
        ("what did I order yesterday?", "10 March 2026", True),
        ("what's on tomorrow", "12 March 2026", True),
        ("what did I sow last week", "2 March 2026 to 8 March 2026", True),
        ("anything next week?", "16 March 2026 to 22 March 2026", True),
        ("who rang last wednesday", "4 March 2026", True),
        ("who rang last Monday", "9 March 2026", True),
        ("what is due next Wednesday", "18 March 2026", True),
        ("what came 3 days ago", "8 March 2026", True),
        ("bills of last month", "February 2026", True),
        ("bills in 2025", "2025", False),
        ("bills from March to May 2025", "March 2025 to May 2025", False),
        ("bills from 29 February to 3 March 2026", "28 February 2026 to 3 March 2026", False),
        ("bills from 29 February to 3 March 2024", "29 February 2024 to 3 March 2024", False),
        ("were there between 0 and 5 March 2026 bills", "5 March 2026", False),
        ("bills in June", "June", False),
        ("bills before 2025", "up to 31 December 2024", False),
        ("bills since October", "1 October 2025 to 11 March 2026", False),
    ],
)
def test_a_question_gives_the_days_that_it_means(question, days, is_relative):
    scope = scope_of(question)
    assert (periods.in_words(scope.period), scope.is_relative) == (days, is_relative)


@pytest.mark.parametrize(
    "question",
    ["May I sublet?", "what happens on the next day", "part 0000-01", "the last week of term"],
)
def test_other_words_name_no_time(question):
    assert scope_of(question).period is None


@pytest.mark.parametrize(
    ("question", "kind", "numbers"),
    [
        ("What is on page 5?", "page", ("5", "5")),
        ("p.12 of the lease", "page", ("12", "12")),
        ("slide three", "page", ("3", "3")),
        ("pages 2-4", "page", ("2", "4")),
        ("read me the last slide", "page", ("last", "last")),
        ("What does clause 4.2(b) say?", "clause", ("4", "2", "b")),
        ("section 4.2 (b)(iii) please", "clause", ("4", "2", "b", "iii")),
        ("para 7a", "clause", ("7", "a")),
        ("Article IV", "clause", ("iv",)),
        ("§3.1", "clause", ("3", "1")),
        ("what's in appendix a", "clause", ("a",)),
        ("section two of the handbook.", "clause", ("2",)),
    ],
)
def test_an_address_is_read_exactly(question, kind, numbers):
    address = scope_of(question).address
    assert (address.kind, address.numbers) == (kind, numbers)


@pytest.mark.parametrize(
    "question",
    [
        "how many pages is it",
        "the section I read about pets",
        "is this clause a penalty?",
        "do clause 3 and clause 9 conflict",
        "pages 2 and 9",
        "the article 2020 mentions",
        "which part is broken",
    ],
)
def test_anything_else_is_no_address(question):
    assert scope_of(question).address is None


@pytest.mark.parametrize(
    ("line", "found"),
    [
        ("4.2 The Customer must not:", ("", ("4", "2"))),
        ("(b) keep animals", ("", ("b",))),
        ("7.Notices", ("", ("7",))),
        ("ARTICLE IV", ("", ("iv",))),
        ("Appendix B: Forms", ("appendix", ("b",))),
        ("12 people came.", None),
        ("A shed must be green.", None),
        ("2.5 metres is the limit.", None),
        ("Section 3 applies to all.", None),
    ],
)
def test_a_line_opens_with_its_number(line, found):
    assert addresses.opening(line) == found
