"""Choosing what runs a model: a GPU if there is one, else the 8-bit graphs, else plain torch.

Each runtime is imported only once it is chosen, since torch and transformers take seconds.
"""

import json
from collections.abc import Callable
from dataclasses import replace
from importlib import metadata
from pathlib import Path
from typing import Any, TypeVar

from citewell.core.errors import ModelError
from citewell.core.models import catalog, download, trained
from citewell.core.models.catalog import EncoderSpec, GeneratorSpec, ModelSpec
from citewell.core.models.protocols import Encoder, Generator, QueryEncoder
from citewell.core.models.runtimes.int8 import conversion
from citewell.core.progress import Progress
from citewell.core.records.questions import Precision
from citewell.core.system.native import preload_torch

Model = TypeVar("Model")


def encoder(spec: EncoderSpec, precision: Precision, progress: Progress) -> Encoder:
    folder, config = _fetch(spec, progress)
    if config.get("is_encoder_decoder"):
        raise ModelError(f"{spec.name} is a generator, not an encoder. See 'citewell models list'.")

    if config.get("model_type") == "dpr":
        from citewell.core.models.runtimes.float32.dpr import DprEncoder

        return DprEncoder(spec, folder, published_queries(spec, progress), _device())

    def tuned() -> Encoder:
        from citewell.core.models.runtimes.int8 import bert

        return bert.load(spec, folder, progress)

    def plain(device: str) -> Encoder:
        preload_torch()
        from citewell.core.models.runtimes.float32 import pooling

        return pooling.load(spec, folder, device)

    # The knowledge base chose the encoder, so one without 8-bit graphs is no mistake.
    return _choose(precision, tuned, plain) if conversion.supports(config) else plain(_device())


def generator(spec: GeneratorSpec, precision: Precision, progress: Progress) -> Generator:
    folder, config = _fetch(spec, progress)
    preload_torch()

    def tuned() -> Generator:
        from citewell.core.models.runtimes.int8 import t5

        return t5.load(spec, folder, progress)

    def plain(device: str) -> Generator:
        from citewell.core.models.runtimes.float32 import causal, seq2seq

        is_seq2seq = config.get("is_encoder_decoder") or config.get("model_type") == "rag"
        load = seq2seq.load if is_seq2seq else causal.load
        return load(spec, folder, device)

    if config.get("is_encoder_decoder") and conversion.supports(config):
        return _choose(precision, tuned, plain)
    if precision == "int8":
        raise ModelError(
            f"{spec.name} can't run in int8, which is for the T5 family. Use --precision auto."
        )
    return plain(_device())


def query_encoder(
    spec: EncoderSpec, folder: Path, precision: Precision, progress: Progress
) -> QueryEncoder:
    """The query encoder in `folder`, which is fed as the passage encoder `spec` feeds its own."""
    if _fetch(spec, progress)[1].get("model_type") != "dpr":
        return encoder(replace(spec, source=str(folder)), precision, progress)
    from citewell.core.models.runtimes.float32.dpr import DprQuestions

    return DprQuestions(folder, _device())


def own_queries(
    model: GeneratorSpec, spec: EncoderSpec, fingerprint: str, progress: Progress
) -> Path | None:
    """Where the query encoder is that a generator comes with, if it has one.

    Raises ModelError unless the generator was made for the passage encoder `spec`.
    """
    if manifest := model.manifest:
        if manifest.fingerprint != fingerprint:
            raise _mismatch(model, manifest.encoder, spec)
        return Path(model.name, trained.QUERY_ENCODER) if manifest.has_query_encoder else None
    if model in catalog.generators() and model.style != "rag":  # Nothing need be downloaded.
        return None
    folder, config = _fetch(model, progress)
    if config.get("model_type") != "rag":
        return None
    passages = _fetch(spec, progress)[1]
    width = config["question_encoder"].get("hidden_size")
    if (passages.get("model_type"), passages.get("hidden_size")) != ("dpr", width):
        raise _mismatch(model, "dpr", spec)
    return folder


def _mismatch(model: GeneratorSpec, needed: str, spec: EncoderSpec) -> ModelError:
    other = "another version of it" if needed == spec.name else spec.name
    return ModelError(
        f"{model.name} was trained with the passage encoder {needed}, and this knowledge base was "
        f"embedded with {other}. Choose another model, or run 'citewell kb encoder {needed}'."
    )


def published_queries(spec: EncoderSpec, progress: Progress) -> Path:
    """Where a passage encoder's own query encoder is. DPR's has a name that differs in a word."""
    folder, config = _fetch(spec, progress)
    if config.get("model_type") != "dpr":
        return folder
    head, word, tail = spec.source.rpartition("ctx_encoder")
    if not word:
        raise ModelError(
            f"{spec.name} is half of DPR. Name the passage encoder, with ctx_encoder in its name, "
            "and keep the other beside it, with question_encoder in that place."
        )
    source = f"{head}question_encoder{tail}"
    return download.fetch(ModelSpec(source, source), progress)


def _choose(
    precision: Precision, tuned: Callable[[], Model], plain: Callable[[str], Model]
) -> Model:
    if precision == "float32" or (precision == "auto" and _device() != "cpu"):
        return plain(_device())
    try:
        return tuned()
    except OSError as error:
        raise ModelError(
            f"The model's 8-bit copy can't be saved in {conversion.root()} "
            f"({error.strerror or error}). Free some space, or set HF_ASSETS_CACHE to another "
            "folder, or use --precision float32."
        ) from error


def _device() -> str:
    if metadata.version("torch").endswith("+cpu"):
        return "cpu"
    preload_torch()
    import torch

    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def _fetch(spec: ModelSpec, progress: Progress) -> tuple[Path, dict[str, Any]]:
    folder = download.fetch(spec, progress)
    progress.report(f"Loading {spec.name}")
    try:
        return folder, dict(json.loads((folder / "config.json").read_bytes()))
    except (ValueError, TypeError) as error:
        raise ModelError(
            f"{folder / 'config.json'} is damaged. Delete that folder, and get the model again."
        ) from error
