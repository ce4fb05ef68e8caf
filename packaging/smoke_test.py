"""Check an installed or packaged Citewell, by running each part that loads libraries of its own.

    .venv/bin/python packaging/smoke_test.py PROGRAM

The program runs outside the checkout, with a home of its own and nothing on the PATH.
"""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx2
import pyarrow.parquet
from mcp import Client, StdioServerParameters
from PIL import Image, ImageDraw
from reportlab.pdfgen.canvas import Canvas

QUESTION, ANSWER = "When does the lease end?", "31 March 2027"
# The usual writer is 5 GB. This one takes the same way through the code.
CAREFUL = "--effort=careful", "--writer=SmolLM2-135M-Instruct"


@dataclass(frozen=True)
class Program:
    path: str
    folder: Path

    @property
    def environment(self) -> dict[str, str]:
        inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        places = ("CITEWELL_HOME", "HF_ASSETS_CACHE")  # So the models are converted afresh.
        return {**inherited, **dict.fromkeys(places, str(self.folder)), "PATH": ""}

    def run(self, *arguments: str) -> Any:
        command = [self.path, *arguments, "--json"]
        return json.loads(subprocess.check_output(command, cwd=self.folder, env=self.environment))


def reading(program: Program) -> None:
    page = Canvas(str(program.folder / "lease.pdf"))
    page.drawString(72, 720, f"The lease of the flat ends on {ANSWER}.")
    page.save()
    scan = Image.new("RGB", (900, 700), "white")
    ImageDraw.Draw(scan).text((60, 80), "The gate is dark red.", "black", font_size=40)
    scan.save(program.folder / "scan.png")
    corpus = pyarrow.table({"text": ["The bins go out on Monday."]})
    pyarrow.parquet.write_table(corpus, program.folder / "bins.parquet")
    program.run("add", "lease.pdf", "scan.png", "bins.parquet")
    texts = " ".join(each["text"] for each in program.run("passages", "list"))
    require(all(words in texts for words in (ANSWER, "dark red", "on Monday")), texts)


def answering(program: Program) -> None:
    answer = program.run("ask", QUESTION)
    require((answer["answer"], answer["citations"][0]["page"]) == (ANSWER, 1), answer)


def answering_carefully(program: Program) -> None:
    answer = program.run("ask", QUESTION, *CAREFUL)
    require(ANSWER in (answer["answer"] or "") and answer["effort"] == "careful", answer)
    written = program.run("ask", "Explain the lease.", "--always-answer", *CAREFUL)
    require(not any("without a writer" in notice for notice in written["notices"]), written)


def serving(program: Program) -> None:
    command = [program.path, "serve", "--port=0", "--json"]
    with subprocess.Popen(command, env=program.environment, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            at = json.loads(server.stdout.readline())
            headers = {"Authorization": f"Bearer {at['token']}"}
            with httpx2.Client(headers=headers, timeout=300, trust_env=False) as client:
                answer = client.post(f"{at['url']}/v1/ask", json={"question": QUESTION}).json()
        finally:
            server.terminate()
    require(answer.get("answer") == ANSWER, answer)


def assisting(program: Program) -> None:
    async def ask() -> Any:
        server = StdioServerParameters(command=program.path, args=["mcp"], env=program.environment)
        async with Client(server) as client:
            return await client.call_tool("ask", {"question": QUESTION})

    result = asyncio.run(ask())
    require(not result.is_error and result.structured_content["answer"] == ANSWER, result)


def training(program: Program) -> None:
    pairs = (f"When does lease {number} end?,{ANSWER}\n" for number in range(10))
    (program.folder / "pairs.csv").write_text("question,answer\n" + "".join(pairs))
    report = program.run("train", "pairs.csv", "--out=model", "--freeze=generator", "--epochs=1")
    require(report["steps"] > 0, report)


def require(is_right: bool, given: object) -> None:
    if not is_right:
        sys.exit(f"This is wrong: {given}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        program = Program(str(Path(sys.argv[1]).absolute()), Path(folder))
        for check in (reading, answering, answering_carefully, serving, assisting, training):
            check(program)
            print(f"{check.__name__.replace('_', ' ').capitalize()} works.", flush=True)


if __name__ == "__main__":
    main()
