"""Check an installed or packaged Citewell: import a PDF, ask about it, and train a little.

    .venv/bin/python packaging/smoke_test.py PROGRAM

The program runs outside the checkout, with a home of its own and nothing on the PATH.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from reportlab.pdfgen.canvas import Canvas


def main() -> None:
    program = Path(sys.argv[1]).absolute()
    with tempfile.TemporaryDirectory() as folder:
        environment = {**os.environ, "CITEWELL_HOME": folder, "PATH": ""}
        environment["HF_ASSETS_CACHE"] = folder  # So that the models are converted afresh.
        environment.pop("PYTHONPATH", None)

        def run(*arguments: str) -> Any:
            command = [str(program), *arguments, "--json"]
            return json.loads(subprocess.check_output(command, cwd=folder, env=environment))

        page = Canvas(str(Path(folder, "lease.pdf")))
        page.drawString(72, 720, "The lease of the flat ends on 31 March 2027.")
        page.save()
        run("add", "lease.pdf")
        answer = run("ask", "When does the lease end?")
        if (answer["answer"], answer["citations"][0]["page"]) != ("31 March 2027", 1):
            sys.exit(f"The answer is wrong: {answer}")
        pairs = (f"When does lease {number} end?,31 March 2027\n" for number in range(10))
        Path(folder, "pairs.csv").write_text("question,answer\n" + "".join(pairs))
        if not run("train", "pairs.csv", "--out=model", "--freeze=generator", "--epochs=1")[
            "steps"
        ]:
            sys.exit("Training took no step.")
    print(f"{program} works.")


if __name__ == "__main__":
    main()
