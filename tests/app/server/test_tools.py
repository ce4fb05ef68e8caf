"""The MCP server, through the SDK's own client."""

import asyncio
import json
import os
import sys
import threading

import pytest
from mcp import Client, MCPError, StdioServerParameters, stdio_client

from citewell.app.server import slow_calls, tools
from tests.fakes.shelf import corpus

GATE = {"question": "What is the gate?"}


@pytest.fixture
def service(house, service_for):
    return service_for()


@pytest.fixture(params=["auto", "legacy"])
def talk(request, service):
    """Runs a conversation, in the latest protocol and in the earlier one."""

    async def run(conversation, wait):
        async with Client(tools.server(service, wait), mode=request.param) as client:
            return await conversation(client)

    return lambda conversation, wait=None: asyncio.run(run(conversation, wait))


def test_every_tool_says_that_it_only_reads(talk):
    listed = talk(lambda client: client.list_tools()).tools
    assert [each.name for each in listed] == [
        "ask",
        "search",
        "documents",
        "tables",
        "calculate",
        "grid",
        "changes",
        "knowledge_bases",
    ]
    assert all(each.annotations.read_only_hint for each in listed)
    assert listed[0].input_schema["required"] == ["question"]


def test_an_answer_comes_as_text_and_as_structure(talk):
    result = talk(lambda client: client.call_tool("ask", GATE))
    assert json.loads(result.content[0].text) == result.structured_content
    assert result.structured_content["answer"] == "dark red"


def test_a_mistake_is_an_error_that_the_assistant_can_read(talk):
    async def blunder(client):
        with pytest.raises(MCPError, match="The tools are ask"):
            await client.call_tool("remove")
        mistakes = {}, {**GATE, "model": "maker/model"}, {"question": "a" * 100_000}
        return [await client.call_tool("ask", each) for each in mistakes]

    for result, cause in zip(talk(blunder), ["required", "--model", "100,000"], strict=True):
        assert result.is_error
        assert cause in result.content[0].text


def test_a_slow_call_reports_progress_and_stops_when_it_is_cancelled(talk, reader, monkeypatch):
    monkeypatch.setattr(tools, "_PROGRESS_SECONDS", 0.01)
    reader.may_read.clear()

    async def give_up(client):
        heard = asyncio.Event()

        async def hear(*progress):
            if reader.reads:
                heard.set()

        asking = asyncio.create_task(client.call_tool("ask", GATE, progress_callback=hear))
        await asyncio.wait_for(heard.wait(), 30)
        asking.cancel()
        return await asyncio.wait_for(client.call_tool("search", GATE), 30)

    assert talk(give_up).structured_content["passages"][0]["document"] == "gate.txt"


async def collect(client, question):
    while True:
        result = await client.call_tool("ask", question)
        if not (result.is_error or result.structured_content.get("unfinished")):
            return result.structured_content


def test_a_slow_call_is_replied_to_in_time_and_its_work_is_not_done_twice(talk, reader, service):
    reader.may_read.clear()

    async def come_back(client):
        while not reader.reads:
            early = await client.call_tool("ask", GATE)
            assert (early.is_error, "same call again" in early.content[0].text) == (True, True)
        (job,) = service.in_hand
        await client.call_tool("ask", GATE)
        assert (service.in_hand, job.cancelled) == ([job], False)
        reader.may_read.set()
        return await asyncio.wait_for(collect(client, GATE), 30)

    assert talk(come_back, wait=0.02)["answer"] == "dark red"


def test_a_slow_careful_call_gets_the_quick_answer_meanwhile(talk, house, engine, monkeypatch):
    house.put("pool.txt", "The pool was closed because a pipe leaked.")
    why, may_write = (
        {"question": "Why was the pool closed?", "effort": "careful"},
        threading.Event(),
    )

    def write(*_):
        may_write.wait(30)
        yield "The pool was closed."

    monkeypatch.setattr(engine.loader.scripted, "write", write)

    async def come_back(client):
        while (early := await client.call_tool("ask", why)).is_error:
            pass
        may_write.set()
        return early.structured_content, await asyncio.wait_for(collect(client, why), 30)

    early, last = talk(come_back, wait=0.02)
    assert (early["unfinished"], early["writer"], last["writer"]) == (True, None, "Scribe")
    assert "pipe leaked" in early["answer"]


def test_work_that_nobody_comes_back_for_is_dropped(talk, reader, service, monkeypatch, until):
    monkeypatch.setattr(slow_calls, "_UNCOLLECTED_SECONDS", 0.01)
    reader.may_read.clear()

    async def leave(client):
        assert (await client.call_tool("ask", GATE)).is_error
        await asyncio.to_thread(until, lambda: not service.in_hand)

    talk(leave, wait=0.02)


def test_documents_come_a_page_at_a_time(talk, house):
    for number in range(50):
        house.kb.edits.add_note(f"Note {number}", "Some text.")

    async def pages(client):
        first = (await client.call_tool("documents")).structured_content
        rest = await client.call_tool("documents", {"offset": first["next_offset"]})
        return first, rest.structured_content

    first, rest = talk(pages)
    assert (len(first["documents"]), first["total"], rest["next_offset"]) == (50, 52, None)
    assert [each["name"] for each in first["documents"] + rest["documents"]] == house.names()


def test_twenty_calls_at_once_each_get_their_own_answer(talk, house):
    house.put("doors.jsonl", corpus(*(f"The door{n} is colour{n}." for n in range(20))))
    calls = [{"question": f"What is the door{n}?"} for n in range(20)]
    results = talk(lambda client: asyncio.gather(*(client.call_tool("ask", c) for c in calls)))
    assert [r.structured_content["answer"] for r in results] == [f"colour{n}" for n in range(20)]


def test_the_command_serves_on_standard_input_and_output(house, home, tmp_path):
    command = StdioServerParameters(
        command=sys.executable,
        args=["-m", "citewell.app", "mcp", "--retrieval", "keyword"],
        env={
            "CITEWELL_HOME": str(home),
            "HF_HOME": str(tmp_path / "hub"),
            "HF_HUB_OFFLINE": "1",
            "PYTHONPATH": os.environ.get("PYTHONPATH", ""),
        },
    )

    async def search():
        with (tmp_path / "errors").open("w") as errors:
            async with Client(stdio_client(command, errors)) as client:
                return await client.call_tool("search", {"query": "rent"})

    assert asyncio.run(search()).structured_content["passages"][0]["document"] == "rent.md"
    assert "isn't on this computer" in (tmp_path / "errors").read_text()
