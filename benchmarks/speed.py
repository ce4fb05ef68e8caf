"""Answering and importing, side by side with other ways to run the same weights.

    python benchmarks/speed.py DATA

Every pipeline gets the same questions, the same five passages and their scores, one beam and all
the cores. They take turns on each question, and nothing is remembered from one turn to the next.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory
from typing import Any

import ctranslate2
import torch
import transformers
from sentence_transformers import SentenceTransformer
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm

from citewell.core.engine import Engine
from citewell.core.generation import prompts
from citewell.core.ingest import batch
from citewell.core.ingest.embedding import embed_pending
from citewell.core.models import catalog, download
from citewell.core.progress import SILENT
from citewell.core.records.answers import Citation
from citewell.core.records.documents import with_heading
from citewell.core.records.questions import Decoding, Precision, Request
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.store.passages import Selection
from citewell.core.system.native import cores
from sets import Sets, engine, table

OURS = "Citewell, Thorough"
ONE_PROMPT = "CTranslate2 int8, one prompt"
IMPORTED = 200


class Rivals:
    def __init__(self, work: Path) -> None:
        folder = download.fetch(catalog.find_generator(), SILENT)
        self.model: Any = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder).eval()
        self._tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder)
        self.model.config.bos_token_id = None
        # The passages are given, so the question encoder is never run.
        unused: Any = transformers.DPRQuestionEncoder(
            transformers.DPRConfig(hidden_size=8, num_hidden_layers=1, num_attention_heads=1)
        )
        config = transformers.RagConfig.from_question_encoder_generator_configs(
            unused.config, self.model.config, n_docs=Request.k
        )
        kinds: list[Any] = [
            transformers.RagSequenceForGeneration,
            transformers.RagTokenForGeneration,
        ]
        self.sequence, self.token = (kind(config, unused, self.model).eval() for kind in kinds)
        if not (converted := work / "ctranslate2").exists():
            ctranslate2.converters.TransformersConverter(str(folder)).convert(
                str(converted), quantization="int8"
            )
        self._translator = ctranslate2.Translator(str(converted), intra_threads=cores())

    def prompt(self, question: str, passage: str) -> list[int]:
        told = prompts.instruction(
            engine().loader.generator(None, SILENT), "fact", question, [passage]
        )
        return list(self._tokenizer.encode(f"{told.prompt.before} {passage} {told.prompt.after}"))

    @torch.inference_mode()
    def generate(self, rag: Any, question: str, passages: Sequence[Citation]) -> None:
        rows = [torch.tensor(self.prompt(question, prompts.as_read(each))) for each in passages]
        contexts = pad_sequence(rows, batch_first=True)
        rag.generate(
            context_input_ids=contexts, context_attention_mask=(contexts != 0).long(),
            doc_scores=torch.tensor([[each.score for each in passages]]), num_beams=1,
            max_length=66, decoder_start_token_id=0, eos_token_id=1, pad_token_id=0,
        )  # fmt: skip

    def one_prompt(self, question: str, passages: Sequence[Citation]) -> None:
        ids = self.prompt(question, " ".join(map(prompts.as_read, passages)))
        pieces = self._tokenizer.convert_ids_to_tokens(ids)
        self._translator.translate_batch(
            [pieces], beam_size=1, max_decoding_length=65, max_input_length=0
        )

    def operations(self, question: str, passages: Sequence[Citation]) -> int:
        """The multiplications and additions that reading these passages takes, at the least."""
        weights = [p for n, p in self.model.encoder.block.named_parameters() if p.dim() == 2]
        for block in self.model.decoder.block:
            weights += [block.layer[1].EncDecAttention.k.weight] * 2
        tokens = sum(len(self.prompt(question, prompts.as_read(each))) for each in passages)
        return int(2 * tokens * sum(weight.numel() for weight in weights))


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def multiply_rates(work: Path) -> tuple[float, float]:
    """Operations a second, in float32 and in int8, at the generator's largest shape."""
    from citewell.core.models.runtimes.int8.graph import FLOAT, Graph
    from citewell.core.models.runtimes.int8.sessions import open_session

    x, weight = torch.randn(800, 768), torch.randn(4096, 768)
    with (work / "rate.weights").open("wb") as weights:
        graph = Graph(weights)
        graph.save(work / "rate.onnx", [graph.linear(graph.input("x", FLOAT, 2), weight)])
    session = open_session(work / "rate.onnx", cores())
    runs = (lambda: x @ weight.T), (lambda: session.run(None, {"x": x.numpy()}))
    plain, tuned = (2 * len(x) * weight.numel() / min(map(timed, [run] * 20)) for run in runs)
    return plain, tuned


def ask(kb: KnowledgeBase, request: Request, precision: Precision = "auto", **changes: Any) -> None:
    """Retrieval is included, though the rivals get theirs for nothing."""
    loader = engine(precision).loader
    generator: Any = loader.generator(None, SILENT)
    if generator.is_lazy:
        generator.start_reading.forget()
    Engine(loader).ask(kb, replace(request, **changes))


def answering(sets: Sets, rivals: Rivals, name: str, count: int, slow: int) -> str:
    """The slow pipelines get only the first `slow` questions, and ratios are by question."""
    kb, (plain_rate, tuned_rate) = sets.kb(name), multiply_rates(sets.work)
    times: dict[str, list[float]] = {}
    for number, labelled in enumerate(tqdm(sets.questions(name)[:count], name)):
        request = Request(question=labelled.question, always_answer=True)
        given = request.question, engine().search(kb, request)
        pipelines: dict[str, Callable[[], object]] = {
            OURS: partial(ask, kb, request),
            "Citewell, Thorough, nothing skipped": partial(ask, kb, request, read_all=True),
            "Citewell, Token": partial(ask, kb, request, decoding=Decoding.TOKEN),
            "Citewell, Token, nothing skipped": partial(
                ask, kb, request, decoding=Decoding.TOKEN, read_all=True
            ),
            ONE_PROMPT: partial(rivals.one_prompt, *given),
        }
        if number < slow:
            pipelines |= {
                "Citewell, Thorough, float32": partial(ask, kb, request, "float32"),
                "RagSequenceForGeneration": partial(rivals.generate, rivals.sequence, *given),
                "RagTokenForGeneration": partial(rivals.generate, rivals.token, *given),
            }
        for pipeline, run in pipelines.items():
            if number == 0 and "Generation" not in pipeline:
                run()  # Loads its models.
            times.setdefault(pipeline, []).append(timed(run))
        for kind, rate in (("int8", tuned_rate), ("float32", plain_rate)):
            limit = f"Limit for reading all five: {kind} at {rate / 1e9:.0f} G/s"
            times.setdefault(limit, []).append(rivals.operations(*given) / rate)

    def ratio(seconds: list[float], ours: str) -> str:
        return f"{median(a / b for a, b in zip(seconds, times[ours], strict=False)):.2f}"

    rows = [
        [
            pipeline,
            len(t),
            f"{median(t):.2f}",
            f"{fmean(t):.2f}",
            ratio(t, OURS),
            ratio(t, "Citewell, Token"),
        ]
        for pipeline, t in times.items()
    ]
    return table([name, "Questions", "Median, s", "Mean, s", "÷ Thorough", "÷ Token"], rows)


def importing(sets: Sets) -> str:
    """Citewell's time is the whole import, and sentence-transformers' is the embedding alone."""
    theirs = SentenceTransformer(str(download.fetch(catalog.find_encoder(), SILENT)))
    lines = (sets.data / "nq" / "passages.jsonl").read_bytes().splitlines(keepends=True)
    theirs.encode(["passage: warming up"] * 32)
    rates = []
    for turn in range(3):
        with TemporaryDirectory() as scratch:
            corpus = Path(scratch, "corpus.jsonl")
            corpus.write_bytes(b"".join(lines[turn * IMPORTED : (turn + 1) * IMPORTED]))
            with KnowledgeBase(corpus.with_suffix(".citewell"), create=True) as kb:
                ours = timed(partial(list, batch.add(kb, [corpus])))
                ours += timed(partial(embed_pending, kb, engine().loader))
                texts = [with_heading(p.source, p.text) for p in kb.passages.each(Selection())]
        rival = timed(partial(theirs.encode, [f"passage: {text}" for text in texts]))
        rates.append((IMPORTED / ours, IMPORTED / rival, rival / ours))
    row = [f"{median(column):.2f}" for column in zip(*rates, strict=True)]
    return table(["Citewell, passages/s", "sentence-transformers", "Ratio"], [row])


def main() -> None:
    arguments = Sets.parser(__doc__).parse_args()
    sets = Sets(arguments.data, arguments.work)
    sets.kb("nq")
    torch.set_num_threads(cores())
    rivals = Rivals(sets.work)
    print(answering(sets, rivals, "nq", 20, slow=6), end="\n\n", flush=True)
    print(answering(sets, rivals, "sleepqa", 40, slow=0), end="\n\n", flush=True)
    print(importing(sets))


if __name__ == "__main__":
    main()
