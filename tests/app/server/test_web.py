"""A real server on the loopback address, with fake models."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from citewell.app.server import replies, service
from citewell.core.engine import Engine
from citewell.core.ingest import batch, embedding
from citewell.core.models.loader import Loader
from tests.fakes.shelf import corpus

GATE = {"question": "What is the gate?"}


@pytest.fixture
def client(house, serve):
    return serve()


def refused(response, status):
    assert response.status_code == status, response.text
    return response.json()["error"]


def test_it_answers_searches_and_lists_in_the_shapes_that_it_describes(client):
    answer = replies.Answer(**client.post("/v1/ask", json=GATE).json())
    assert (answer.answer, answer.citations[0].document) == ("dark red", "gate.txt")
    found = replies.Matches(**client.post("/v1/search", json={"query": "rent", "k": 1}).json())
    assert [each.document for each in found.passages] == ["rent.md"]
    listed = replies.Documents(**client.get("/v1/documents", params={"kb": "default"}).json())
    assert {each.name for each in listed.documents} == {"gate.txt", "rent.md"}
    assert client.get("/v1/knowledge-bases").json() == {"knowledge_bases": ["default"]}


def test_the_description_needs_no_token_and_names_the_fields(client):
    described = client.get("/openapi.json", headers={"Authorization": ""}).json()
    assert described["paths"]["/v1/ask"]["post"]["security"] == [{"HTTPBearer": []}]
    fields = described["components"]["schemas"]["AskOrStream"]["properties"]
    assert {"question", "kb", "in", "effort", "stream"} <= set(fields)


def test_a_stream_gives_the_passages_first_and_the_answer_last(client):
    body = {"question": "Why the gate?", "task": "explain", "stream": True}
    events = [json.loads(line) for line in client.post("/v1/ask", json=body).text.splitlines()]
    assert [each["event"] for each in events][:2] == ["passages", "quick"]
    assert events[-1]["event"] == "answer"
    assert (
        "".join(each["text"] for each in events if each["event"] == "text") == events[-1]["answer"]
    )


def test_a_stream_that_fails_has_a_status_if_it_can_and_otherwise_a_last_line(client, house):
    body = {**GATE, "stream": True}
    assert "no document" in refused(client.post("/v1/ask", json={**body, "in": "absent"}), 400)
    house.put("many.jsonl", corpus(*(f"The gate {n}." for n in range(20))))
    lines = client.post("/v1/ask", json={**body, "k": 20, "beams": 16}).text.splitlines()
    assert json.loads(lines[-1])["event"] == "error"
    assert "too much work" in lines[-1]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": ""}, 401),
        ({"Authorization": "Bearer another-token-altogether"}, 401),
        ({"Authorization": "Bearer é".encode()}, 401),
        ({"Host": "example.test"}, 403),
        ({"Host": "localhost.example.test"}, 403),
        ({"Origin": "http://example.test"}, 403),
        ({"Origin": "http://localhost:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_a_stranger_is_refused_before_any_work(client, reader, headers, status):
    assert refused(client.post("/v1/ask", json=GATE, headers=headers), status)
    assert refused(client.get("/v1/documents", headers=headers), status)
    assert reader.reads == 0


def test_a_large_request_is_refused_whether_or_not_it_declares_its_length(client):
    body = json.dumps({"question": "a" * 100_000}).encode()
    for content in (body, iter([body])):
        assert "100,000 bytes" in refused(client.post("/v1/ask", content=content), 413)


def test_a_mistake_gets_its_cause(client):
    for body, cause in [
        (b"", "one JSON object"),
        (b"{", "one JSON object"),
        (b"[1]", "one JSON object"),
        (b'{"question": "caf\xe9"}', "one JSON object"),
        (b"{}", "question: Field required"),
        (b'{"question": " "}', "empty"),
        (b'{"question": "a", "k": 0}', "k: "),
        (b'{"question": "a", "effort": "hard"}', "'quick' or 'careful'"),
        (b'{"question": "a", "save": true}', "no field 'save'"),
        (b'{"question": "a", "without": [99999999999999999999]}', "without.0: "),
        (b'{"question": "a", "kb": "absent"}', "no knowledge base 'absent'"),
        (b'{"question": "a", "kb": "../up"}', "can't name a knowledge base"),
    ]:
        assert cause in refused(client.post("/v1/ask", content=body), 400)
    assert "openapi.json" in refused(client.get("/v1/ask"), 405)


def test_a_body_sent_as_curl_sends_it_is_taken_as_json(client):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert client.post("/v1/ask", content=json.dumps(GATE), headers=form).json()["found"]


def test_a_request_cannot_start_a_download(house, serve, engine, monkeypatch):
    monkeypatch.setattr(type(engine.loader), "_plan", Loader._plan)
    asked = {**GATE, "model": "flan-t5-small", "task": "answer"}
    error = refused(serve().post("/v1/ask", json=asked), 409)
    assert "can't start a download. Run 'citewell models download flan-t5-small'" in error


def test_nothing_is_saved_and_no_knowledge_base_stays_in_use(library, serve):
    with library.open("notes", create=True) as kb:
        kb.edits.add_note("Gate", "The gate is dark red.")
    assert serve().post("/v1/ask", json={**GATE, "kb": "notes"}).json()["answer"] == "dark red"
    assert not list(library.home.rglob("*.history"))
    assert library.rename("notes", "others").exists()


@pytest.mark.parametrize("stream", [False, True])
def test_the_work_stops_when_its_client_leaves(client, reader, until, stream):
    reader.may_read.clear()
    with pytest.raises(httpx2.ReadTimeout):
        client.post("/v1/ask", json={**GATE, "stream": stream}, timeout=0.3)
    until(lambda: not client.service.in_hand)
    assert client.post("/v1/search", json=GATE).json()["passages"]  # The reader is still held up.


def test_past_the_queues_limit_a_request_is_refused_at_once(client, reader, until, monkeypatch):
    monkeypatch.setattr(service, "MAX_IN_HAND", 3)
    reader.may_read.clear()
    with ThreadPoolExecutor(3) as threads:
        waiting = [threads.submit(client.post, "/v1/ask", json=GATE) for _ in range(3)]
        until(lambda: len(client.service.in_hand) == 3)
        extra = client.post("/v1/ask", json=GATE)
        reader.may_read.set()
    assert "Try again" in refused(extra, 503)
    assert extra.headers["Retry-After"]
    assert [each.result().json()["answer"] for each in waiting] == ["dark red"] * 3


def test_whoever_waits_is_told_when_the_server_stops(client, reader, until):
    reader.may_read.clear()
    with ThreadPoolExecutor(2) as threads:
        waiting = [threads.submit(client.post, "/v1/ask", json=GATE) for _ in range(2)]
        until(lambda: len(client.service.in_hand) == 2)
        client.server.should_exit = True
    assert all("stopping" in refused(each.result(), 503) for each in waiting)


def test_a_bug_is_an_error_for_that_request_alone(client, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(Engine, "ask", lambda *arguments: 1 / 0)
        assert "went wrong" in refused(client.post("/v1/ask", json=GATE), 500)
    assert client.post("/v1/ask", json=GATE).json()["found"]


def test_twenty_requests_during_an_import_each_get_their_own_answer(client, house, library):
    house.put("doors.jsonl", corpus(*(f"The door{n} is colour{n}." for n in range(20))))
    has_begun, is_over, imported = threading.Event(), threading.Event(), []

    def keep_importing():
        with library.open() as kb:
            while not is_over.is_set():
                lines = (f"Filler {len(imported)} {n}." for n in range(70))
                path = house.write(f"more{len(imported)}.jsonl", corpus(*lines))
                imported.extend(batch.add(kb, [path]))
                has_begun.set()
                embedding.embed_pending(kb, house.engine.loader)

    def ask(n):
        body = {"question": f"What is the door{n}?", "stream": n % 2 == 0}
        return json.loads(client.post("/v1/ask", json=body).text.splitlines()[-1])

    with ThreadPoolExecutor(21) as threads:
        importing = threads.submit(keep_importing)
        assert has_begun.wait(30)
        try:
            answers = list(threads.map(ask, range(20)))
        finally:
            is_over.set()
    importing.result()
    assert [(a["asked"], a["answer"], a["citations"][0]["text"]) for a in answers] == [
        (f"What is the door{n}?", f"colour{n}", f"The door{n} is colour{n}.") for n in range(20)
    ]
    assert {each.status for each in imported} == {"added"}


def test_it_lists_tables_and_calculates_only_within_what_it_serves(house, serve):
    house.put("bills.csv", "Firm,Amount\nAqua,40\nVolt,65\n")
    asked = {"table": "bills.csv", "query": {"operation": "total", "measure": "Amount"}}
    client = serve()
    assert [each["name"] for each in client.get("/v1/tables").json()["tables"]] == ["bills.csv"]
    assert replies.Calculated(**client.post("/v1/calculate", json=asked).json()).answer == "105"
    unfit = {**asked, "query": {"operation": "total", "measure": "Firm"}}
    assert "Firm is a label" in refused(client.post("/v1/calculate", json=unfit), 400)
    limited = serve(within=("gate.txt",))
    assert limited.get("/v1/tables").json() == {"tables": []}
    assert "no table called" in refused(limited.post("/v1/calculate", json=asked), 400)
