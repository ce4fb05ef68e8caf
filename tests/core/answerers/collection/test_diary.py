def test_yesterday_is_yesterdays_entry_and_the_answer_says_which_day(shelf, ask):
    shelf.put("2026-03-10.md", "The soup is leek.")
    shelf.put("2024-03-10.md", "The soup is tomato.")
    whole, asked = (
        ask("What did I do yesterday?"),
        ask("What did I write about the soup yesterday?"),
    )
    assert whole.text == "The soup is leek."
    assert [each.passage.document for each in asked.citations] == ["2026-03-10.md"]
    assert "10 March 2026" in whole.notices[0]
    assert "10 March 2026" in asked.notices[-1]


def test_an_old_entry_is_no_answer_about_last_week_though_its_file_is_new(shelf, ask):
    shelf.put("2024-03-09.md", "I sow lettuce.")
    answer = ask("What did I sow last week?")
    assert (answer.found, answer.notices) == (
        False,
        ("Nothing is dated 2 March 2026 to 8 March 2026.",),
    )


def test_headings_and_lines_date_the_entries_of_one_file(shelf, ask):
    shelf.put("journal.md", "# 3 March 2026\n\nPainted the shed.\n\n# 10 March 2026\n\nMowed.")
    shelf.put("log.md", "- 2026-03-04 Oiled the gate.\n- 2026-02-04 Swept.")
    assert ask("what did i do last week").text.splitlines() == [
        "3 March 2026", "Painted the shed.", "- 2026-03-04 Oiled the gate.",
    ]  # fmt: skip


def test_a_situation_that_mentions_yesterday_is_an_ordinary_question(shelf, ask):
    shelf.put("rules.md", "The fee is ten pounds.")
    shelf.put("2026-03-10.md", "Lost a key.")
    assert ask("I lost my key yesterday, how much is the fee?").text == "ten pounds"


def test_the_last_time_is_the_newest_entry_that_says_it_happened(shelf, ask):
    shelf.put("2025-01-05.md", "I did oil the gate.")
    shelf.put("2025-06-07.md", "Weeded. I did oil the gate.")
    shelf.put("2025-09-01.md", "Remember to oil the gate.")
    shelf.put("2027-01-01.md", "I did oil the gate.")
    assert ask("When did I last oil the gate?").text == "7 June 2025"
    assert ask("When did I first oil the gate?").text == "5 January 2025"
