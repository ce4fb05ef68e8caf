"""Which query encoder goes with a generator, or with a passage encoder."""

from pathlib import Path

from citewell.core.errors import ModelError
from citewell.core.models import catalog, download, trained
from citewell.core.models.catalog import EncoderSpec, GeneratorSpec, ModelSpec
from citewell.core.progress import Progress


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
    folder, config = download.configured(model, progress)
    if config.get("model_type") != "rag":
        return None
    passages = download.configured(spec, progress)[1]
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
    folder, config = download.configured(spec, progress)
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
