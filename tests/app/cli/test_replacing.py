"""No export or report replaces a file that Citewell didn't write, unless the person says so."""

import pytest

TOTAL = "What is the total amount for Aqua?"
BILLS = "Firm,Amount\nAqua,40\nVolt,65\nAqua,42\n"
WRITES = {
    "rows": ("bills.csv", "ask", TOTAL, "--export-rows"),
    "answers": ("notes.md", "ask", TOTAL, "--export"),
    "history": ("data.json", "history", "list", "--export"),
    "report": ("page.html", "evaluate", "questions.csv", "--report"),
}


@pytest.fixture(params=WRITES)
def write(request, run, shelf, no_child_parser):
    """Runs a command that writes its `target`."""
    shelf.put("source/bills.csv", BILLS)
    shelf.write("questions.csv", f"question,answer\n{TOTAL},82\n")
    name, *command = WRITES[request.param]

    def write(*flags, status=0):
        return run(*command, write.target, *flags, status=status)

    write.target = shelf.folder / "source" / name
    return write


def test_a_persons_file_stays_unless_it_is_forced(write):
    write.target.write_text(BILLS)
    refusal = write(status=1)
    assert (refusal.startswith("Error"), "--force" in refusal) == (True, True)
    assert write.target.read_text() == BILLS
    write("--force")
    assert write.target.read_text("utf-8") != BILLS


def test_citewells_own_file_is_replaced_until_the_person_changes_it(write):
    write.target.unlink(missing_ok=True)
    write(), write()
    changed = write.target.read_bytes() + b"My remark."
    write.target.write_bytes(changed)
    write(status=1)
    assert write.target.read_bytes() == changed


def test_two_exports_cannot_share_a_file(run):
    asking = "ask", TOTAL, "--export", "a.csv", "--export-rows", "./a.csv"
    assert "the same file" in run(*asking, status=2)
