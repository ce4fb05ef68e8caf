import asyncio

from mcp import Client

from citewell.app.server import tools


def test_a_grid_comes_a_page_at_a_time(house, serve):
    client = serve()
    first = client.post("/v1/grid", json={"questions": ["gate"], "limit": 1}).json()
    rest = client.post(
        "/v1/grid", json={"questions": "rent", "offset": first["next_offset"]}
    ).json()
    rows = first["grid"]["rows"] + rest["grid"]["rows"]
    assert [(row["document"], row["cells"][0]["answer"]) for row in rows] == [
        ("gate.txt", "dark red"), ("rent.md", "940 pounds"),
    ]  # fmt: skip
    assert (first["total"], rest["next_offset"]) == (2, None)
    assert client.post("/v1/grid", json={"questions": []}).status_code == 400


def test_a_document_that_is_not_served_is_not_counted_asked_or_compared(house, serve):
    client = serve(within=("gate.txt",))
    listed = client.post("/v1/ask", json={"question": "List all my documents"})
    grid = client.post("/v1/grid", json={"questions": ["rent"]})
    assert listed.json()["answer"] == "1 document:\ngate.txt"
    assert ("rent.md" in grid.text, "940" in grid.text) == (False, False)
    assert client.post("/v1/changes", json={"old": "gate.txt", "new": "rent.md"}).status_code == 403


def test_an_assistant_gets_the_changes(house, service_for):
    house.put("rent-2.md", "The rent is 990 pounds.")

    async def call():
        async with Client(tools.server(service_for())) as client:
            return await client.call_tool("changes", {"old": "rent.md", "new": "rent-2.md"})

    (change,) = asyncio.run(call()).structured_content["changes"]
    assert (change["kind"], change["after"]) == ("figure", "The rent is 990 pounds.")
