"""The product as people use it, with the default models. The first run downloads them."""

import json
import socket
import subprocess
import sys

import pytest
from transformers import AutoModelForSequenceClassification

from citewell.core.engine import Engine
from citewell.core.ingest import sample
from citewell.core.models import catalog, download
from citewell.core.models.runtimes.float32 import pretrained
from citewell.core.progress import SILENT
from citewell.core.records.questions import Decoding, Request
from citewell.core.trust.checker import Checker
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
    assert shelf.ask(disputed, task="auto").rivals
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


def test_any_question_on_the_sample_gets_its_form_of_answer(shelf):
    shelf.add(*sample.documents())
    wanted = {
        "How do I top up the boiler pressure?": ("quote", "open the blue valve"),
        "pets": ("quote", "One cat or one small dog"),
        "How much is the depossit?": ("short", "£1,400"),
        "Which documents mention the boiler?": ("documents", "Lease.md"),
        "Summarise the lease": ("quote", "£940"),
        "Are pets allowed?": ("short", "yes"),
    }
    for question, (form, words) in wanted.items():
        answer = shelf.ask(question, task="auto")
        assert (answer.form, words in answer.text) == (form, True), question
    for question in ("How do I pay the council tax?", "Can I park a car?", "pension scheme"):
        assert not shelf.ask(question, task="auto").found, question


@pytest.mark.parametrize("task", ["auto", "answer"])
def test_a_role_that_the_text_never_mentions_is_not_given_to_whoever_is_there(shelf, task):
    shelf.put("a.txt", "Ann Lee is Norwick's Chief Executive.")
    asked = (f"Who is the {role} of Norwick?" for role in ("CEO", "treasurer"))
    assert [shelf.ask(question, task=task).text for question in asked] == ["Ann Lee", None]


def test_an_answer_in_several_parts_has_them_all_and_a_winner_stays_alone(shelf):
    shelf.put(
        "a.txt",
        "The wizard was voiced by Ann Lee in season one and, later, by Bo Day in season two.",
    )
    shelf.put("b.txt", "Norwick won the 2019 cup, beating Pellam in the final.")
    asked = "Who voiced the wizard?", "Who won the 2019 cup?"
    assert [shelf.ask(each, task="auto").text for each in asked] == ["Ann Lee, Bo Day", "Norwick"]


def test_the_reranker_in_int8_is_close_to_transformers(engine):
    question, texts = "How do I pay?", ["Pay by bank transfer each month.", "Cats purr."]
    folder = download.fetch(catalog.reranker(), SILENT)
    model, tokenizer = pretrained.load(AutoModelForSequenceClassification, folder, "a reranker")
    theirs = [model(**tokenizer(question, t, return_tensors="pt")).logits.item() for t in texts]
    ours = engine.loader.reranker(SILENT).relevance(question, texts)
    assert ours == pytest.approx(theirs, abs=0.3)


def test_the_checker_in_int8_is_close_to_transformers(engine):
    premise = "Rent is due monthly. " * 40 + "Tenants may keep one cat, but no dogs."
    claims = "You can have a cat.", "Dogs are welcome.", "The flat has a garden."
    folder = download.fetch(catalog.checker(), SILENT)
    model, tokenizer = pretrained.load(AutoModelForSequenceClassification, folder, "a checker")
    for claim in claims:
        theirs = model(**tokenizer(premise, claim, return_tensors="pt")).logits.softmax(-1)[0]
        ours = engine.loader.checker(SILENT).entailment(premise, claim)
        assert ours == pytest.approx(theirs[[0, 2]].tolist(), abs=0.15)


def test_the_checker_reads_past_its_token_limit_and_tells_a_refusal_from_a_denial(engine):
    model = engine.loader.checker(SILENT)
    long = "Rent is due monthly. " * 150 + "Tenants may keep one cat."
    assert model.entailment(long, "Tenants can have a cat.").supported > 0.5
    said = "The lease does not specify who pays for water.", "Tenants may not keep dogs."
    assert [Checker(lambda: model, SILENT).is_refusal(each, []) for each in said] == [True, False]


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
