import csv
import json
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from citewell.app.output import exports
from citewell.app.output.exports import Row
from citewell.core.errors import RequestError
from citewell.core.records.answers import Step
from citewell.core.records.bodies import Calculated

HOSTILE = '<img src=x> ![a](b) *b* `c` &amp; | # {{ 7 * 7 }} "Zoë"'


@pytest.fixture
def answer(shelf):
    note = shelf.kb.edits.add_note("<b>n</b>", f"The gate is red.\n\n# {HOSTILE}")
    return shelf.ask(f"The gate {HOSTILE}?", documents=(note.document_id,))


@pytest.mark.parametrize("ending", [".html", ".md"])
def test_peoples_text_stays_text_in_a_page(answer, tmp_path, ending):
    exports.write(path := tmp_path / f"a{ending}", [Row(answer)])
    text = path.read_text("utf-8")
    page = LexborHTMLParser(MarkdownIt().render(text) if ending == ".md" else text)
    assert page.css("img, a, b, em, code, h1") == []
    assert (page.css_first("h2").text(), HOSTILE in page.css_first("blockquote").text()) == (
        answer.question,
        True,
    )


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "＝1"])
def test_a_cell_that_starts_like_a_formula_stays_text(answer, tmp_path, text):
    exports.write(tmp_path / "a.CSV", [Row(replace(answer, question=text, text=text), text)])
    with (tmp_path / "a.CSV").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert row["question"] == row["answer"] == row["document"] == f"'{text}"


def test_json_and_the_clipboard_carry_the_citation(answer, tmp_path):
    exports.write(tmp_path / "a.json", [Row(answer)])
    assert json.loads((tmp_path / "a.json").read_bytes())[0]["citations"][0]["quote"] == [12, 15]
    assert "\nred\n" in exports.as_text(Row(answer))
    assert "[1] <b>n</b> (posterior 100%)\n“The gate is red." in exports.as_text(Row(answer))


def test_a_short_answer_that_is_its_whole_sentence_is_still_copied(answer):
    whole = replace(answer, text=answer.written)
    assert f"\n{answer.written} [1]\n" in exports.as_text(Row(whole))


def test_steps_are_exported_with_the_passages_that_they_cite(answer):
    (cited,) = answer.citations
    earlier = replace(cited, passage=replace(cited.passage, id=99, text="Ann's."), posterior=0.0)
    step = Step("Whose is the farm?", "Ann", 99)
    text = exports.as_text(Row(replace(answer, citations=(cited, earlier), steps=(step,))))
    assert "\n1. Whose is the farm? Ann [2]\n" in text
    assert text.endswith("“Ann's.”")


def test_another_format_is_refused(answer, tmp_path):
    with pytest.raises(RequestError, match=r"\.md, \.html, \.csv or \.json"):
        exports.write(tmp_path / "a.citewell", [Row(answer)])


def test_a_calculations_rows_are_exported_whole_and_never_as_formulas(shelf, tmp_path):
    rows = [["Name", "Kind", "Price"], *([f"=A{n}", "Nut", f"-{n}.5"] for n in range(300))]
    shelf.put("parts.csv", "".join(",".join(row) + "\n" for row in rows))
    answer = shelf.ask("What is the total price?", task="auto")
    exports.write_rows(path := tmp_path / "rows.csv", answer)
    found = list(csv.reader(path.read_text("utf-8-sig").splitlines()))
    assert found == [rows[0], *([f"'{name}", *rest] for name, *rest in rows[1:])]
    assert 'Working: SELECT SUM("Price") FROM t' in exports.as_text(Row(answer))
    exports.write_rows(path, replace(answer, body=Calculated(replace(answer.calculation, rest=()))))
    assert "Only 200 of 300 rows" in path.read_text("utf-8-sig")


def test_an_answer_that_was_not_calculated_has_no_rows_to_export(answer, tmp_path):
    with pytest.raises(RequestError, match="wasn't calculated"):
        exports.write_rows(tmp_path / "rows.csv", answer)
