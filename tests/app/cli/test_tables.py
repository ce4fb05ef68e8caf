import json
import shlex

import pytest

from tests.fakes.shelf import holding
from tests.fakes.tables import BANK

pytestmark = pytest.mark.usefixtures("no_child_parser")

TALLY = "Date,Site,Zeppelins\n2026-01-01,Quay,40\n2026-02-01,Quay,25\n"
TOTAL = json.dumps({"operation": "total", "measure": "Zeppelins"})


@pytest.fixture(autouse=True)
def documents(run, folder):
    (folder / "bank.csv").write_text("\n".join(BANK).replace("|", ","))
    (folder / "tally.csv").write_text(TALLY)
    run("add", ".")


def test_tables_are_listed_with_each_columns_type_and_role(run):
    assert [each["name"] for each in run("tables", "list", "--json")] == ["bank.csv", "tally.csv"]
    columns = {
        each["name"]: each for each in run("tables", "show", "bank.csv", "--json")["columns"]
    }
    assert (columns["Balance"]["type"], columns["Balance"]["role"]) == ("number", "level")
    assert columns["Money out"]["made_from"] == ["Amount"]
    assert "no table called “x.csv”" in run("tables", "show", "x.csv", status=1)


def test_an_answers_query_can_be_run_again_with_no_model(run):
    working = run("ask", "How much did I spend in January?", "--json")["calculation"]
    query = json.dumps(working["query"])
    said = run("calculate", working["table"], "--query", query)
    assert said.startswith("Money out, January 2026: 1,005.30\n")
    assert run("calculate", "bank.csv", "--query", query, "--json")["calculation"] == working


def test_a_corrected_role_is_kept_through_a_change_to_the_file_and_can_be_undone(run, folder):
    def total():
        return run("calculate", "tally.csv", "--query", TOTAL, "--json")["answer"]

    assert total() == "65"
    assert "level (corrected)" in run("tables", "set", "tally.csv", "zeppelins", "--role", "level")
    assert total() == "25"
    run("passages", "undo")
    assert total() == "65"
    run("tables", "set", "tally.csv", "Zeppelins", "--role", "level")
    (folder / "tally.csv").write_text(f"{TALLY}2026-03-01,Quay,7\n")
    run("sync")
    assert total() == "7"


def test_a_role_that_a_column_cannot_have_is_refused(run):
    refused = run("tables", "set", "bank.csv", "Payee", "--role", "amount", status=1)
    assert "Payee holds no numbers" in refused
    refused = run("tables", "set", "bank.csv", "Money out", "--role", "level", status=1)
    assert "worked out from Amount" in refused


@pytest.mark.parametrize("is_removed", [True, False])
def test_a_corrected_role_is_there_when_its_document_returns(run, folder, is_removed):
    run("tables", "set", "tally.csv", "Zeppelins", "--role", "level")
    if is_removed:
        run("remove", "tally.csv")
    else:
        (folder / "tally.csv").unlink()
        run("sync")
        (folder / "tally.csv").write_text(TALLY)
    run("add", str(folder / "tally.csv"))
    assert run("calculate", "tally.csv", "--query", TOTAL, "--json")["answer"] == "25"


@pytest.mark.parametrize("has_left", [True, False])
def test_erasing_a_document_erases_its_roles(run, home, has_left):
    run("tables", "set", "tally.csv", "Zeppelins", "--role", "level")
    if has_left:
        run("remove", "tally.csv")
    run("remove", "tally.csv", "--permanently")
    assert holding(home, "Zeppelins") == []


def test_when_it_is_unsure_it_gives_a_command_to_check_and_no_figure(run):
    said = run("ask", "How much did I spend on treats in January?", "--in", "bank.csv")
    assert ("“treats”" in said, "1,005.30" in said) == (True, False)
    (command,) = (line for line in said.splitlines() if "citewell calculate" in line)
    assert "1,005.30" in run(*shlex.split(command)[1:])
