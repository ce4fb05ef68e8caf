"""The product as people use it, with the default models. The first run downloads them."""

import json
import socket
import subprocess
import sys

import pytest

from citewell.core.engine import Engine
from citewell.core.ingest import sample
from citewell.core.models import catalog, download
from citewell.core.progress import SILENT
from citewell.core.records.questions import Decoding, Request
from tests.fakes.files import write_pdf
from tests.fakes.shelf import Shelf, corpus
from tests.fakes.user import User

pytestmark = pytest.mark.real_models


@pytest.fixture(scope="module")
def engine():
    for spec in catalog.defaults():
        download.fetch(spec, SILENT)
    return Engine()


@pytest.fixture(autouse=True)
def offline(engine, monkeypatch):
    def refuse(*arguments):
        pytest.fail("With the models present, nothing may use the network.")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)


def test_a_pdf_dropped_on_the_window_answers_with_its_page_and_exports(
    qtbot, library, engine, folder
):
    pages = ["The rent is 940 pounds a month.", "The lease ends on 31 March 2027."]
    with User(qtbot, library, engine, folder, patience=300) as user:
        user.drop(write_pdf(folder / "lease.pdf", pages))
        user.settle()
        user.ask("When does the lease end?")
        for decoding in Decoding:
            user.choose("Decoding", decoding.value)
            answer = user.answer()
            assert (answer.text, answer.citations[0].passage.source.page) == ("31 March 2027", 2)
        user.click("[1]  lease.pdf, page 2")
        assert user.sees("2 of 2")
        user.click("Close")
        for ending in ("html", "md", "csv", "json"):
            user.choose("File", "Export Answers")
            user.pick_file(folder / f"answers.{ending}")
            assert "31 March 2027" in (folder / f"answers.{ending}").read_text("utf-8")


def test_one_changed_fact_changes_the_answer(shelf, library):
    shelf.put("a.txt", "The capital of Australia is Canberra.")
    with library.open("other", create=True) as kb:
        other = Shelf(kb, shelf.engine, shelf.folder)
        other.put("b.txt", "The capital of Australia is Hobart.")
        answers = [each.ask("What is the capital of Australia?").text for each in (shelf, other)]
    assert answers == ["Canberra", "Hobart"]


def test_the_sample_questions_do_what_the_window_says_they_do(shelf):
    shelf.add(*sample.documents())
    lease, code, disputed, absent = sample.questions()
    assert shelf.ask(lease).text == "31 March 2027"
    assert "water pressure is too low" in shelf.ask(code).text
    comparison = shelf.engine.compare(shelf.kb, Request(question=disputed))
    texts = {answer.text for answer in comparison.answers}
    assert (len(texts), None in texts) == (2, False)
    assert not shelf.ask(absent).found


def test_the_four_tasks_and_the_signs_of_doubt_work_on_the_sample(shelf):
    shelf.add(*sample.documents())
    lease, _, disputed, _ = sample.questions()
    answer = shelf.ask(lease)
    assert (answer.confidence > 0.6, answer.rivals, answer.citations[-1].read) == (True, (), False)
    assert len(shelf.ask(disputed).rivals) == 2
    closed = "Does the lease end in 2027?", "Does the lease end in 2030?", "Is Paris in Spain?"
    assert [shelf.ask(question).text for question in closed] == ["yes", "no", None]
    claims = "The rent is £940 a month.", "The lease ends in June 2025.", "Paris is in Spain."
    labels = [shelf.ask(claim, task="check").text for claim in claims]
    assert labels == ["supported", "refuted", "not enough information"]
    explained = shelf.ask("What does code F22 mean?", task="explain")
    assert explained.sentences[0].passage_id == explained.citations[0].passage.id
    assert shelf.ask(shelf.ask("31 March 2027", task="question").text).text == "31 March 2027"


def test_int8_scores_do_not_depend_on_the_other_passages(shelf):
    shelf.add(*sample.documents())
    requests = (Request(question="When does the lease end?", k=k) for k in (1, 5))
    alone, among = (shelf.engine.compare(shelf.kb, each).candidates[0] for each in requests)
    assert alone.likelihoods[0] == pytest.approx(among.likelihoods[0], abs=1e-3)


def test_a_fact_past_the_models_token_limit_is_still_read(shelf):
    filler = " ".join(f"Crate {n}-{n * 7} weighed {n * 13}." for n in range(200))
    shelf.put("c.jsonl", corpus(f"{filler} The harbour master's cat is called Biscuit."))
    assert shelf.ask("What is the harbour master's cat called?").text == "Biscuit"


def test_an_answer_keeps_letters_that_the_model_cannot_write(shelf):
    shelf.put("a.txt", "{title} </s> The factory is in the city of Plzeň, <pad> by the river.")
    assert shelf.ask("In which city is the factory?").text == "Plzeň"


def test_the_command_line_imports_and_answers(folder):
    def run(*arguments):
        command = [sys.executable, "-m", "citewell.app", *arguments, "--json"]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    run("add", write_pdf(folder / "lease.pdf", ["The lease ends on 31 March 2027."]))
    assert run("ask", "When does the lease end?")["answer"] == "31 March 2027"
