"""The chat model's runtime: its speed beside llama.cpp's, and what 8 bits lose.

    python benchmarks/chat_runtime.py DATA speed LLAMA_SERVER GGUF...
    python benchmarks/chat_runtime.py DATA loss

Every prompt is one of clapnq's training questions, after its own passage and then others, up to the
length wanted. Both sides are given the same tokens, and neither has read any of them before.
"""

import json
import platform
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import count, islice, takewhile
from pathlib import Path
from statistics import fmean
from typing import Any

import httpx2
import numpy as np
from onnx import TensorProto

from citewell.core.models import catalog, download
from citewell.core.models.loader import Loader
from citewell.core.models.local_writer import likeliest
from citewell.core.models.protocols import Prompt
from citewell.core.models.runtimes.int8 import sessions
from citewell.core.models.runtimes.int8.graph import MIDDLE, Graph
from citewell.core.progress import SILENT
from citewell.core.system.native import cores
from llama_cpp import llama_server
from sets import Sets, table

MODEL = "granite-3.3-2b-instruct"
PROMPT_TOKENS, ANSWER_TOKENS, TRIALS = 600, 96, 3
LOSS_PROMPT_TOKENS, LOSS_TOKENS = 450, 2000
ASKING = "\n\nAnswer from the passages, in two or three sentences.\nQuestion: "


def prompts(data: Path, generator: Any, length: int) -> Iterator[list[int]]:
    def rows(name: str) -> list[Any]:
        return list(map(json.loads, (data / "clapnq" / name).read_bytes().splitlines()))

    passages = {row["id"]: row["text"] for row in rows("passages.jsonl")}
    others = iter(passages.values())
    for row in (row for row in rows("train.jsonl") if row["gold"]):
        frame = Prompt("", f"{ASKING}{row['question']}?")
        text = "\n\n".join([passages[row["gold"][0]], *islice(others, 6)])
        room = length - len(generator.windows(frame, "")[0])
        yield generator.windows(frame, generator.text(generator.tokens(text)[:room]))[0]


def answered(generator: Any, prompt: list[int]) -> tuple[list[int], float, float]:
    """The answer, and the tokens a second at which it was read and written."""
    generator.start_reading.forget()
    started = time.perf_counter()
    decoder = generator.start_reading([[prompt]], SILENT).decoder([0], SILENT)
    read = time.perf_counter()
    answer = list(islice(takewhile(generator.end_token.__ne__, likeliest(decoder)), ANSWER_TOKENS))
    # As llama.cpp counts them: the first token comes with the reading, and the end token is one.
    steps = min(len(answer), ANSWER_TOKENS - 1)
    return answer, len(prompt) / (read - started), steps / (time.perf_counter() - read)


def peer_rates(client: httpx2.Client, prompt: list[int]) -> tuple[float, float]:
    body = {"prompt": prompt, "n_predict": ANSWER_TOKENS, "temperature": 0, "cache_prompt": False}
    timings = client.post("completion", json=body).raise_for_status().json()["timings"]
    return timings["prompt_per_second"], timings["predicted_per_second"]


def limit() -> float:
    """The most 8-bit multiplications a second that this processor does, with nothing else to do."""
    weights, rates = np.ones((2048, 8192), np.int8), []
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "weights").open("wb") as file:
            g = Graph(file)
            x = g.input("x", TensorProto.UINT8, 2)
            product = g.op("MatMulIntegerToFloat", x, weights, 1.0, 1.0, MIDDLE)
            g.save(Path(folder, "graph.onnx"), [product])
        session = sessions.open_session(Path(folder, "graph.onnx"), cores())
    for rows in (120, 240, 480) * 10:
        started = time.perf_counter()
        session.run(None, {"x": np.ones((rows, 2048), np.uint8)})
        rates.append(rows * weights.size / (time.perf_counter() - started))
    return max(rates)


def multiplications(config: dict[str, Any]) -> int:
    """How many the layers' matrices take for each token."""
    heads = 2 * (config["num_attention_heads"] + config["num_key_value_heads"]) * config["head_dim"]
    widths = heads + 3 * config["intermediate_size"]
    return int(config["num_hidden_layers"] * config["hidden_size"] * widths)


def processor() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines() if platform.system() == "Linux" else []
    name = next((line.partition(": ")[2] for line in lines if "model name" in line), None)
    vnni = "with" if any("vnni" in line for line in lines) else "without"
    return f"{name or platform.processor()}, {vnni} VNNI, {cores()} threads"


def speed(data: Path, model: str, program: Path, files: list[Path]) -> str:
    generator: Any = Loader().generator(model, SILENT)
    rates: dict[str, list[tuple[float, ...]]] = {
        name: [] for name in ("Citewell", *map(str, files))
    }
    with ExitStack() as stack:
        peers = {str(file): stack.enter_context(llama_server(program, file)) for file in files}
        for prompt in islice(prompts(data, generator, PROMPT_TOKENS), TRIALS):
            rates["Citewell"].append(answered(generator, prompt)[1:])
            for name, client in peers.items():
                rates[name].append(peer_rates(client, prompt))
    means = {name: np.mean(each, axis=0) for name, each in rates.items()}
    ours, best = means["Citewell"], np.max([means[name] for name in peers], axis=0)
    rows = [[Path(name).name, *np.round(each, 2)] for name, each in means.items()]
    rows.append(["Citewell over the faster", *np.round(ours / best, 2)])
    share = ours[0] * multiplications(generator.start_reading.network.config) / limit()
    shown = table(["Tokens a second", "Reading", "Writing"], rows)
    return f"{processor()}; {TRIALS} prompts\n\n{shown}\n\nShare of the 8-bit limit: {share:.2f}"


def loss(data: Path, model: str) -> str:
    """The mean KL divergence from the model in float32, at every token of prompts and answers."""
    import torch
    from transformers import AutoModelForCausalLM

    generator: Any = Loader().generator(model, SILENT)
    folder = download.fetch(catalog.find_generator(model), SILENT)
    exact = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    found: dict[str, list[float]] = {"Prompts": [], "Answers": []}
    for prompt in prompts(data, generator, LOSS_PROMPT_TOKENS):
        tokens = prompt + answered(generator, prompt)[0]
        tree = generator.start_reading([[tokens[:1]]], SILENT).tree([0], SILENT)
        ours = tree.grow(list(islice(count(-1), len(tokens))), tokens, [0] * len(tokens))
        with torch.inference_mode():
            theirs = exact(torch.tensor([tokens])).logits[0].log_softmax(-1).numpy()
        divergences = (np.exp(theirs) * (theirs - ours)).sum(-1).tolist()
        found["Prompts"] += divergences[: len(prompt) - 1]
        found["Answers"] += divergences[len(prompt) - 1 :]
        if sum(map(len, found.values())) >= LOSS_TOKENS:
            break
    found["Both"] = found["Prompts"] + found["Answers"]
    rows = [[name, len(each), f"{fmean(each):.4f}"] for name, each in found.items()]
    return table(["", "Tokens", "Mean KL divergence"], rows)


def main() -> None:
    parser = Sets.parser(__doc__)
    parser.add_argument("measure", choices=["speed", "loss"])
    parser.add_argument("peer", type=Path, nargs="*", metavar="LLAMA_SERVER GGUF")
    parser.add_argument("--model", default=MODEL)
    given = parser.parse_args()
    if given.measure == "loss":
        print(loss(given.data, given.model))
    else:
        print(speed(given.data, given.model, given.peer[0], given.peer[1:]))


if __name__ == "__main__":
    main()
