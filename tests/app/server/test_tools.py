"""The MCP server, through the SDK's own client."""

import asyncio
import json
import os
import sys

import pytest
from mcp import Client, MCPError, StdioServerParameters, stdio_client

from citewell.app.server import tools
from tests.fakes.shelf import corpus

GATE = {"question": "What is the gate?"}


@pytest.fixture
def service(house, service_for):
    return service_for()


@pytest.fixture(params=["auto", "legacy"])
def talk(request, service):
    """Runs a conversation, in the latest protocol and in the earlier one."""

    async def run(conversation):
        async with Client(tools.server(service), mode=request.param) as client:
            return await conversation(client)

    return lambda conversation: asyncio.run(run(conversation))


def test_every_tool_says_that_it_only_reads(talk):
    listed = talk(lambda client: client.list_tools()).tools
    assert [each.name for each in listed] == ["ask", "search", "documents", "knowledge_bases"]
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
