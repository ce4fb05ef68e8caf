"""What is made of a writer's reply, sound or not."""

import pytest

from citewell.core.tables import sql, writing
from citewell.core.tables.table import Row, Table


def table(*lines, scale=""):
    header, *rows = (tuple(line.split("|")) for line in lines)
    return Table(header, [Row(1, cells, (), 0, 0) for cells in rows], scale=scale)


TEAMS = table(
    "Place|Team|Founded|Prize",
    "1st|Zoë's XI (ENG)|3 May 1990|£1,000",
    "2nd|Porto|14 June 1985|£250.50",
    "3rd|Leeds (ENG)|2 May 2001|£100",
)
REPORT = table("|2026|2025", "Goods|$1,200|$1,000", "Services|300|(50)", scale="million")


def queried(reply, question="Which?"):
    return writing.by_query(TEAMS, question, lambda *_: reply)


def worked(reply, question="What?", sentences=()):
    return writing.by_arithmetic(REPORT, question, sentences, lambda *_: reply)


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ('```sql\nSELECT SUM("Prize") FROM t;\n```\nThis adds them.', "£1,350.50"),
        ("SELECT Team FROM t WHERE Place = '2nd'", "Porto"),
        ("SELECT Place FROM t WHERE Team = 'leeds'", "3rd"),
        ("SELECT Prize FROM t WHERE Team LIKE '%Zoe''s%'", "£1,000"),
        ("SELECT Founded FROM t WHERE Founded < 1990", "14 June 1985"),
        ("SELECT COUNT(*) FROM t WHERE Founded LIKE '%May%'", "2"),
        ("SELECT COUNT(*) * 100 / (SELECT COUNT(*) FROM t) FROM t WHERE Prize > 200", "66.67%"),
        ("SELECT Team, Prize FROM t ORDER BY Prize LIMIT 2", "Leeds (ENG): £100; Porto: £250.50"),
    ],
)
def test_a_query_is_mended_and_run_and_its_result_is_spelt_as_in_the_table(reply, expected):
    assert queried(reply).figure.text == expected


@pytest.mark.parametrize(
    ("question", "wrong", "right"),
    [
        ("Who won least?", "MIN(Prize)", "Team"),
        ("Was it Porto or Leeds?", "Prize", "Team"),
        ("How many teams are there?", "Prize", "COUNT(*)"),
    ],
)
def test_a_result_of_another_sort_than_was_asked_for_is_not_used(question, wrong, right):
    query = "SELECT {} FROM t WHERE Prize = 100"
    assert queried(query.format(wrong), question).figure is None
    assert queried(query.format(right), question).figure


def test_code_says_what_a_query_does():
    figure = queried(
        "SELECT Team FROM t WHERE Team LIKE '%ENG%' ORDER BY Prize DESC LIMIT 1"
    ).figure
    assert figure.operation == "Team where Team has “ENG”, taking the one with the largest Prize"
    assert list(figure.cells) == [0, 2]


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "I don't know.",
        "DELETE FROM t",
        "SELECT Team FROM t; DROP TABLE t",
        "ATTACH ':memory:' AS other",
        "PRAGMA table_info(t)",
        "SELECT sql FROM sqlite_master",
        "SELECT load_extension('a')",
        "SELECT zeroblob(1000000000)",
        "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n) SELECT count(*) FROM n",
        "SELECT a.Team FROM t a, t b, t c, t d",
        'SELECT "Coach" FROM t',
        "SELECT AVG(Team) FROM t",
        "SELECT 42",
        "SELECT Team FROM t WHERE Team = 'Oslo'",
    ],
)
def test_a_query_that_does_more_than_read_the_table_or_finds_nothing_gives_no_figure(reply):
    attempt = queried(reply)
    assert (attempt.figure, attempt.fault[:18]) == (None, "The writer's query")


def test_a_slow_query_is_stopped(monkeypatch):
    monkeypatch.setattr(sql, "MOST_SECONDS", 0.05)
    joined = ", ".join(f"t t{n}" for n in range(30))
    assert "ran for over" in queried(f"SELECT count(*) FROM {joined}").fault


def test_the_writer_is_shown_the_values_that_the_question_names():
    messages = []
    writing.by_query(TEAMS, "When was Leeds founded?", lambda _, m: messages.append(m) or "")
    assert "\"Team\" text: 'Leeds (ENG)'" in messages[0]
    assert "\"Founded\" date: '1990-05-03'" in messages[0]


@pytest.mark.parametrize(
    ("reply", "question", "expected"),
    [
        ("300 - (-50)", "The change?", "350 million"),
        ("($1,200 + $1,000) / 2 = 1100", "The average?", "$1,100 million"),
        ("300 / 1200", "The ratio?", "0.25"),
        ("300 / 1200", "What percentage?", "25%"),
    ],
)
def test_arithmetic_is_worked_out_by_code_in_the_tables_unit(reply, question, expected):
    assert worked(reply, question).figure.text == expected


def test_arithmetic_is_told_in_the_names_of_its_cells():
    figure = worked("(300 - (-50)) / 1200 * 100").figure
    assert figure.operation == "([Services, 2026] − [Services, 2025]) ÷ [Goods, 2026] × 100"
    assert {row: [c.name for c in marked] for row, marked in figure.cells.items()} == {
        1: ["2026", "2025"],
        0: ["2026"],
    }


def test_a_number_may_come_from_a_sentence_that_was_shown():
    sentence = writing.Sentence("Refunds were 75.", (7, 0, 16))
    assert worked("300 - 75", sentences=[sentence]).figure.quoted == [(7, 0, 16)]


@pytest.mark.parametrize(
    "reply",
    ["300 - 75", "350", "2 + 2", "300 / 0", "300 ** 1200", "__import__('os')", "", "(" * 300],
)
def test_invented_numbers_and_anything_but_arithmetic_give_no_figure(reply):
    assert worked(reply).figure is None
