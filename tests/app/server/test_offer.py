from dataclasses import replace

import pytest
from pydantic import ValidationError

from citewell.app.cli import asking
from citewell.app.cli.main import cli
from citewell.app.server.fields import Ask
from citewell.app.server.offer import NotOfferedError, Offer
from citewell.core.records.questions import Decoding, Request, Turn
from citewell.core.system import servers

DEFAULTS = Request(question="", k=3, strictness="strict")
WRITER = "http://127.0.0.1:1/v1"  # Only ever compared.
ELSEWHERE = "http://writer.invalid/v1"  # The same.


def request(defaults=DEFAULTS, **fields):
    return Offer(defaults).request(Ask.model_validate({"question": "q", **fields}))


def test_a_field_overrides_its_flag_and_the_other_flags_stand():
    fields = {"effort": "careful", "always-answer": True, "k": None, "history": [{"question": "p"}]}
    assert request(**fields) == replace(
        DEFAULTS, question="q", effort="careful", always_answer=True, history=(Turn("p"),)
    )


def test_every_flag_that_shapes_an_answer_is_a_field():
    flags = {each.name for each in asking.flags(lambda: None).__click_params__}
    assert flags & {each.name for each in cli.commands["serve"].params} == flags
    assert flags - set(Ask.model_fields) == {
        "allow_remote_writer",
        "writer_key_env",
    }  # The person's.


def test_naming_a_writer_asks_for_a_careful_answer_as_on_the_command_line():
    assert request(writer="smollm3-3b").effort == "careful"
    assert request(writer="smollm3-3b", effort="quick").effort == "quick"
    assert request(replace(DEFAULTS, effort="careful")).effort == "careful"


def test_a_caller_cannot_name_an_address_even_one_that_the_person_once_agreed_to(home):
    servers.allow(home, ELSEWHERE)
    with pytest.raises(NotOfferedError, match="--writer"):
        request(writer=ELSEWHERE)
    with pytest.raises(ValidationError, match="allow_remote_writer"):
        request(writer=ELSEWHERE, allow_remote_writer=True)


@pytest.mark.parametrize(
    ("default", "fields", "chosen"),
    [
        (Decoding.FAST, {"variant": "sequence"}, Decoding.FAST),
        (Decoding.FAST, {"variant": "token", "decoding": "fast"}, Decoding.TOKEN),
        (Decoding.THOROUGH, {"decoding": "fast"}, Decoding.FAST),
        (Decoding.TOKEN, {}, Decoding.TOKEN),
        (Decoding.TOKEN, {"variant": "sequence"}, Decoding.THOROUGH),
    ],
)
def test_variant_and_decoding_combine_as_on_the_command_line(default, fields, chosen):
    assert request(replace(DEFAULTS, decoding=default), **fields).decoding is chosen


@pytest.mark.parametrize(
    "fields",
    [
        {"model": "maker/model"},
        {"model": "."},
        {"writer": "maker/model"},
        {"writer": WRITER},
        {"writer_model": "large"},
        {"precision": "float32"},
    ],
)
def test_what_the_person_did_not_choose_is_refused(fields):
    with pytest.raises(NotOfferedError, match=f"--{next(iter(fields)).replace('_', '-')}"):
        request(**fields)


def test_what_the_person_chose_and_the_presets_may_be_named():
    own = {"model": "my-model", "writer": WRITER, "writer_model": "large"}
    chosen = replace(DEFAULTS, effort="careful", **own)
    assert request(chosen, precision="auto", **own) == request(chosen)
    assert request(chosen, model="google/flan-t5-small").model == "flan-t5-small"


def test_a_knowledge_base_outside_the_library_is_served_only_if_the_person_named_it(
    library, folder
):
    inside, outside = library.create("work"), str(library.create(str(folder / "a.citewell")))
    assert Offer(DEFAULTS).reference(library, str(inside)) == "work"
    with pytest.raises(NotOfferedError):
        Offer(DEFAULTS).reference(library, outside)
    assert Offer(DEFAULTS, kb=outside).reference(library, outside) == outside


def test_with_kb_no_other_is_served_or_listed(library):
    library.create("work"), library.create("private")
    offer = Offer(DEFAULTS, kb="work")
    assert (offer.references(library), offer.reference(library, "WORK")) == (["work"], "work")
    with pytest.raises(NotOfferedError):
        offer.reference(library, "private")


def test_with_in_no_other_document_is_read_or_listed(house, serve):
    client = serve(within=("rent.md",))
    answer = client.post("/v1/ask", json={"question": "What is the gate?"}).json()
    assert [each["document"] for each in answer["citations"]] == ["rent.md"]
    assert [each["name"] for each in client.get("/v1/documents").json()["documents"]] == ["rent.md"]
    assert client.post("/v1/search", json={"question": "gate", "in": "gate.txt"}).status_code == 403


def test_a_document_that_is_not_served_cannot_be_told_from_one_that_does_not_exist(house, serve):
    house.put("private/rent.md", "The rent is a secret.")
    client = serve(within=(str(house.folder / "rent.md"),))

    def reply(*names):
        response = client.post("/v1/search", json={"question": "rent", "in": names})
        return response.status_code, response.json()

    private = house.folder / "private"
    for name in ("gate.txt", "#1", "#99", str(private), str(private / "rent.md")):
        assert reply(name) == reply("rent.md", name) == reply("nothing.txt")
    assert reply("nothing.txt")[0] == 403
    assert [each["text"] for each in reply("rent.md")[1]["passages"]] == ["The rent is 940 pounds."]


def test_a_served_name_that_becomes_ambiguous_reveals_no_path(house, serve):
    client = serve(within=("rent.md",))
    house.put("private/rent.md", "The rent is a secret.")
    response = client.get("/v1/documents")
    assert (response.status_code, "private" in response.text) == (400, False)


def test_no_word_of_a_document_that_is_not_served_mends_a_question(house, serve):
    house.put("plans.txt", "The merger starts in May.")
    question = {"question": "When does the mergger start?"}
    assert "merger " in serve().post("/v1/ask", json=question).text
    assert "merger " not in serve(within=("rent.md",)).post("/v1/ask", json=question).text


def test_the_original_of_an_edit_is_not_served(house, serve):
    house.kb.edits.edit(2, "The rent is private.")
    client, question = serve(), {"question": "What is the rent?"}
    for path, fields in (("search", {}), ("ask", {}), ("ask", {"stream": True})):
        said = client.post(f"/v1/{path}", json=question | fields).text
        assert ("private" in said, "940 pounds" in said) == (True, False)


def test_a_path_on_another_computer_is_not_looked_up():
    with pytest.raises(ValidationError, match="network share"):
        request(document=r"\\server\share\a.pdf")
