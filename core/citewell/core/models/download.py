"""Getting a model's files into the Hugging Face cache: the only use Citewell makes of a network.

huggingface_hub throws a partial file away when it is interrupted. So the bytes are fetched here,
with ranges, straight into the cache's blob folder, and the library then links them into place.
"""

import json
import re
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import httpx2
import huggingface_hub as hub
from huggingface_hub import constants, errors
from huggingface_hub.utils import (  # type: ignore[attr-defined]
    build_hf_headers,
    disable_progress_bars,
)

from citewell.core.errors import ModelError
from citewell.core.models import checksums
from citewell.core.models.catalog import ModelSpec
from citewell.core.models.locks import locked
from citewell.core.progress import Download, Progress

_TIMEOUT = 20.0  # Seconds of silence before a connection counts as lost.
_ATTEMPTS = 3  # In a row, with no new bytes.
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_MEGABYTE = 1_000_000
_ARRIVED_DAMAGED = "A model file arrived damaged and was discarded. Download it again."
_SHARD_INDEX = "model.safetensors.index.json"
_PICKLED = "pytorch_model.bin"  # Older checkpoints. torch loads its tensors alone, and no code.
_VOCABULARIES = ("tokenizer.json", "vocab.*", "*.model")
_RAG_TOKENIZERS = ("generator_tokenizer", "question_encoder_tokenizer")
_SETTINGS = (
    "*config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "merges.txt",
    "chat_template.jinja",
)
# Weights come last, so that their presence shows that the download finished.
_WANTED = (*_SETTINGS, *_VOCABULARIES, _SHARD_INDEX, "model.safetensors", "model-*.safetensors")


def local_folder(spec: ModelSpec) -> Path | None:
    """Where the model's files are, if they are all on this computer. Never uses the network."""
    folder = Path(spec.source)
    if not folder.is_absolute():
        try:
            config = hub.try_to_load_from_cache(spec.source, "config.json")
        except errors.HFValidationError:
            return None
        if not isinstance(config, str):
            return None
        folder = Path(config).parent
    return folder if _is_complete(folder) else None


def is_cached(name: str) -> bool:
    """Whether it is a hub name, and all there. No folder of that name is looked at."""
    return bool(_HUB_NAME.fullmatch(name) and local_folder(ModelSpec(name, name)))


def fetch(spec: ModelSpec, progress: Progress, *, thorough: bool = False) -> Path:
    """The model's folder, after downloading whatever is missing or damaged.

    A folder that the person named has no checksums, and is taken as it is.
    """
    found = local_folder(spec)
    if found and (Path(spec.source).is_absolute() or checksums.is_sound(found, thorough=thorough)):
        return found
    if Path(spec.source).is_dir():
        raise _incomplete(spec)
    if not _HUB_NAME.fullmatch(spec.source):
        raise _unknown(spec)
    try:
        _download(spec, progress)
    except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
        raise _unknown(spec) from error
    except (httpx2.HTTPError, errors.OfflineModeIsEnabled, ConnectionError) as error:
        if found:
            raise ModelError(
                f"The model {spec.name} is damaged, and Hugging Face can't be reached to mend it. "
                f"Connect to the internet, and run 'citewell models download {spec.name}'."
            ) from error
        size = f" ({spec.megabytes:,} MB)" if spec.megabytes else ""
        raise ModelError(
            f"The model {spec.name}{size} isn't on this computer, and Hugging Face can't be "
            "reached or refused to send it. Connect to the internet and try again: the download "
            "resumes where it stopped. Or name a folder that holds the model: a generator with "
            "--model, an encoder with 'citewell kb encoder'."
        ) from error
    except OSError as error:
        raise ModelError(
            f"The model {spec.name} can't be saved in {constants.HF_HUB_CACHE} "
            f"({error.strerror or error}). Free some space, or set HF_HOME to another folder."
        ) from error
    if folder := local_folder(spec):
        return folder
    raise _incomplete(spec)


def configured(spec: ModelSpec, progress: Progress) -> tuple[Path, dict[str, Any]]:
    """As `fetch`, with what its config.json holds."""
    folder = fetch(spec, progress)
    try:
        return folder, dict(json.loads((folder / "config.json").read_bytes()))
    except (ValueError, TypeError) as error:
        raise ModelError(
            f"{folder / 'config.json'} is damaged. Copy the model's folder again."
        ) from error


def _download(spec: ModelSpec, progress: Progress) -> None:
    progress.report(f"Contacting Hugging Face for {spec.name}")
    listing = hub.HfApi().model_info(spec.source, timeout=_TIMEOUT)
    names = [file.rfilename for file in listing.siblings or () if _is_ours(file.rfilename)]
    blobs = Path(constants.HF_HUB_CACHE, f"models--{spec.source.replace('/', '--')}", "blobs")
    blobs.mkdir(parents=True, exist_ok=True)
    wanted = (
        _WANTED if any(fnmatch(n, "model*.safetensors") for n in names) else (*_WANTED, _PICKLED)
    )
    for name in (n for pattern in wanted for n in names if fnmatch(n.rpartition("/")[2], pattern)):
        progress.check()
        _fetch_file(spec, name, blobs, progress)


def _fetch_file(spec: ModelSpec, name: str, blobs: Path, progress: Progress) -> None:
    """The library takes whatever is in the cache for the file, so a damaged one must go first."""
    url = hub.hf_hub_url(spec.source, name)
    file = hub.get_hf_file_metadata(url, timeout=_TIMEOUT)
    etag = file.etag if file.etag and re.fullmatch(r"[\w-]+", file.etag) else ""
    for _ in range(2):
        if etag and file.size and file.size > _MEGABYTE:
            stage = Download(f"Downloading {spec.name} (MB)")
            _fetch_blob(url, blobs / etag, file.size, stage, progress)
        with disable_progress_bars():
            path = Path(hub.hf_hub_download(spec.source, name, etag_timeout=_TIMEOUT))
        if checksums.matches(path, etag):
            checksums.remember(path, etag, is_same=True)
            return
        path.unlink()
        (blobs / etag).unlink(missing_ok=True)
    raise ModelError(_ARRIVED_DAMAGED)


def _is_ours(name: str) -> bool:
    """Other folders hold the same model for other runtimes."""
    return name.rpartition("/")[0] in ("", *_RAG_TOKENIZERS)


def _fetch_blob(url: str, blob: Path, size: int, stage: str, progress: Progress) -> None:
    partial = blob.with_suffix(".partial")
    waiting = "Waiting for another download of the same model"
    with locked(blob.with_suffix(".partial.lock"), waiting, progress):
        if blob.exists():
            return
        partial.touch()
        failures = 0
        while (had := partial.stat().st_size) < size and failures < _ATTEMPTS:
            with suppress(httpx2.TransportError):
                _append(url, partial, size, stage, progress)
            failures = 0 if partial.stat().st_size > had else failures + 1
        if had < size:
            raise ConnectionError(url)
        if had != size or not checksums.matches(partial, blob.name):
            partial.unlink()
            raise ModelError(_ARRIVED_DAMAGED)
        partial.replace(blob)


def _append(url: str, partial: Path, size: int, stage: str, progress: Progress) -> None:
    headers = {
        **build_hf_headers(),
        "Range": f"bytes={partial.stat().st_size}-",
        "Accept-Encoding": "identity",
    }
    with hub.get_session().stream(
        "GET", url, headers=headers, timeout=_TIMEOUT, follow_redirects=True
    ) as response:
        response.raise_for_status()
        resumed = response.status_code == httpx2.codes.PARTIAL_CONTENT
        with partial.open("ab" if resumed else "wb") as file:
            for block in response.iter_bytes():
                file.write(block)
                progress.report(stage, file.tell() // _MEGABYTE, size // _MEGABYTE)


def _is_complete(folder: Path) -> bool:
    try:
        weights = set(json.loads((folder / _SHARD_INDEX).read_bytes())["weight_map"].values())
    except (OSError, ValueError, KeyError):
        weights = {_PICKLED if (folder / _PICKLED).is_file() else "model.safetensors"}
    has_vocabulary = any(
        any(place.glob(pattern))
        for place in (folder, folder / _RAG_TOKENIZERS[0])
        for pattern in _VOCABULARIES
    )
    return has_vocabulary and all((folder / name).is_file() for name in {"config.json", *weights})


def _unknown(spec: ModelSpec) -> ModelError:
    return ModelError(
        f"There is no model called '{spec.name}'. Give a name from 'citewell models list', a "
        "public Hugging Face name such as google/flan-t5-small, or a folder."
    )


def _incomplete(spec: ModelSpec) -> ModelError:
    return ModelError(
        f"{spec.source} doesn't hold a whole model. It needs config.json, model.safetensors and "
        "the tokenizer's files, as transformers' save_pretrained writes them."
    )
