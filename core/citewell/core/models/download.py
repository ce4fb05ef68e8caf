"""Getting a model's files into the Hugging Face cache.

huggingface_hub throws a partial file away when it is interrupted. So the bytes are fetched here,
with ranges, straight into the cache's blob folder, and the library then links them into place.
"""

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from typing import Any

import httpx2
import huggingface_hub as hub
from huggingface_hub import constants, errors
from huggingface_hub.utils import (  # type: ignore[attr-defined]
    build_hf_headers,
    disable_progress_bars,
)

from citewell import resources
from citewell.core.errors import ModelError
from citewell.core.models import checksums, sentence_layout
from citewell.core.models.catalog import EncoderSpec, ModelSpec
from citewell.core.models.locks import locked
from citewell.core.progress import Download, Notice, Progress

# Most Windows computers can't make links. The files are then copied, which needs no warning.
constants.HF_HUB_DISABLE_SYMLINKS_WARNING = True

_TIMEOUT = 20.0  # Seconds of silence before a connection counts as lost.
_ATTEMPTS = 3  # In a row, with no new bytes.
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_MEGABYTE = 1_000_000
_ARRIVED_DAMAGED = "A model file arrived damaged and was discarded. Download it again."
# Each format's single file, its shards, and their index. torch loads only the tensors of the older.
_FORMATS = (
    ("model.safetensors", "model-*.safetensors", "model.safetensors.index.json"),
    ("pytorch_model.bin", "pytorch_model-*.bin", "pytorch_model.bin.index.json"),
)
_VOCABULARIES = ("tokenizer.json", "vocab.*", "*.model")
_RAG_TOKENIZERS = ("generator_tokenizer", "question_encoder_tokenizer")
_SETTINGS = (
    "*config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "merges.txt",
    "chat_template.jinja",
    sentence_layout.MODULES,
    sentence_layout.PROMPTS,
)
_BUSY = (httpx2.codes.TOO_MANY_REQUESTS, *range(500, 600))
_is_forbidden = ContextVar("is_forbidden", default=False)


@contextmanager
def forbidden() -> Iterator[None]:
    """Within this block, and on this thread, make any download raise ModelError instead."""
    before = _is_forbidden.set(True)
    try:
        yield
    finally:
        _is_forbidden.reset(before)


def local_folder(spec: ModelSpec) -> Path | None:
    """Where the model's files are, if they are all on this computer. Never uses the network.

    A copy of another revision than the pinned one will do: stored vectors may have come from it.
    """
    if (folder := Path(spec.source)).is_absolute():
        return folder if _is_complete(folder) else None
    with suppress(errors.HFValidationError):
        for revision in (_revisions().get(spec.source), None):
            config = hub.try_to_load_from_cache(spec.source, "config.json", revision=revision)
            if isinstance(config, str) and _is_complete(Path(config).parent):
                return Path(config).parent
    return None


def is_pinned(spec: ModelSpec, folder: Path) -> bool:
    """Whether the folder holds the revision that Citewell itself would download."""
    return _revisions().get(spec.source, folder.name) == folder.name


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
    if _is_forbidden.get():
        raise ModelError(
            f"The model {spec.name}{_size(spec)} is missing or damaged, and a request can't start "
            f"a download. Run 'citewell models download {spec.name}', and ask again."
        )
    try:
        _download(spec, progress)
    except errors.HFValidationError as error:
        raise _unknown(spec) from error
    except (httpx2.HTTPError, errors.OfflineModeIsEnabled, ConnectionError) as error:
        raise _failure(spec, error, is_damaged=bool(found)) from error
    except OSError as error:
        raise ModelError(
            f"The model {spec.name} can't be saved in {constants.HF_HUB_CACHE} "
            f"({error.strerror or error}). Free some space, or set HF_HOME to another folder."
        ) from error
    if folder := local_folder(spec):
        return folder
    raise _incomplete(spec)


def configured(spec: ModelSpec, progress: Progress) -> tuple[Path, dict[str, Any]]:
    """As `fetch`, with what its config.json holds and, for an encoder, `pools_by_mean`."""
    folder = fetch(spec, progress)
    try:
        config = dict(json.loads((folder / "config.json").read_bytes()))
    except (ValueError, TypeError) as error:
        raise ModelError(
            f"{folder / 'config.json'} is damaged. Copy the model's folder again."
        ) from error
    if isinstance(spec, EncoderSpec):
        config["pools_by_mean"] = sentence_layout.read(spec, folder).is_plain_mean
    return folder, config


@cache
def _revisions() -> dict[str, str]:
    return tomllib.loads((resources.FOLDER / "revisions.toml").read_text(encoding="utf-8"))


def _download(spec: ModelSpec, progress: Progress) -> None:
    progress.report(Notice(f"{spec.name}{_size(spec)} must be downloaded first."))
    progress.report(f"Contacting Hugging Face for {spec.name}")
    try:
        hub.get_session()
    except (ImportError, ValueError, httpx2.InvalidURL) as error:
        raise ModelError(
            f"The model {spec.name} can't be downloaded through the proxy that ALL_PROXY, "
            "HTTPS_PROXY or HTTP_PROXY names. Write it as http://HOST:PORT or socks5://HOST:PORT."
        ) from error
    revision, names = _listing(spec.source, _revisions().get(spec.source))
    blobs = Path(constants.HF_HUB_CACHE, f"models--{spec.source.replace('/', '--')}", "blobs")
    blobs.mkdir(parents=True, exist_ok=True)
    for name in wanted(names):
        progress.check()
        _fetch_file(spec, revision, name, blobs, progress)


def _listing(source: str, revision: str | None) -> tuple[str | None, list[str]]:
    """A mirror of the hub may hold only the main branch."""
    try:
        listing = hub.HfApi().model_info(source, revision=revision, timeout=_TIMEOUT)
    except errors.HfHubHTTPError as error:
        if revision and error.response.status_code in (403, 404):
            return _listing(source, None)
        raise
    return revision, [file.rfilename for file in listing.siblings or ()]


def wanted(names: list[str]) -> Iterator[str]:
    """Choose the files to download. The weights come last, so they show that the rest are there.

    The folders that are left out hold the same model for other runtimes.
    """
    folders = sorted({name.rpartition("/")[0] for name in names})
    parts = [
        f for f in folders if f in _RAG_TOKENIZERS or sentence_layout.MODULE_FOLDER.fullmatch(f)
    ]
    for folder in (*parts, ""):
        own = {name: name.rpartition("/")[2] for name in names if name.rpartition("/")[0] == folder}
        held = (f for f in _FORMATS if {f[0], f[2]}.intersection(own.values()))
        for pattern in (*_SETTINGS, *_VOCABULARIES, *reversed(next(held, ()))):
            yield from (name for name, last in own.items() if fnmatch(last, pattern))


def _fetch_file(
    spec: ModelSpec, revision: str | None, name: str, blobs: Path, progress: Progress
) -> None:
    """The library takes whatever is in the cache for the file, so a damaged one must go first."""
    url = hub.hf_hub_url(spec.source, name, revision=revision)
    file = hub.get_hf_file_metadata(url, timeout=_TIMEOUT)
    etag = file.etag if file.etag and re.fullmatch(r"[\w-]+", file.etag) else ""
    for is_retry in (False, True):
        placed = hub.try_to_load_from_cache(spec.source, name, revision=file.commit_hash)
        # On a retry, the library would link the same damaged blob from its shared store.
        is_by_range = is_retry or (file.size or 0) > _MEGABYTE
        if etag and file.size and is_by_range and not isinstance(placed, str):
            stage = Download(f"Downloading {spec.name} (MB)")
            _fetch_blob(url, blobs / etag, file.size, stage, progress)
        with disable_progress_bars():
            path = Path(
                hub.hf_hub_download(spec.source, name, revision=revision, etag_timeout=_TIMEOUT)
            )
        is_sound = checksums.matches(path, etag)
        # Where there are no links, as on Windows, the library has copied the blob.
        if etag and not (is_sound and path.is_symlink()):
            (blobs / etag).unlink(missing_ok=True)
        if is_sound:
            checksums.remember(path, etag, is_same=True)
            return
        path.unlink()
    raise ModelError(_ARRIVED_DAMAGED)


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
    has_vocabulary = any(
        any(place.glob(pattern))
        for place in (folder, folder / _RAG_TOKENIZERS[0])
        for pattern in _VOCABULARIES
    )
    has_weights = any(_holds(folder, single, index) for single, _, index in _FORMATS)
    return has_vocabulary and has_weights and (folder / "config.json").is_file()


def _holds(folder: Path, single: str, index: str) -> bool:
    try:
        names = set(json.loads((folder / index).read_bytes())["weight_map"].values())
    except (OSError, ValueError, KeyError):
        names = {single}
    return all((folder / name).is_file() for name in names)


def _size(spec: ModelSpec) -> str:
    return f" ({spec.megabytes:,} MB)" if spec.megabytes else ""


def _failure(spec: ModelSpec, error: Exception, is_damaged: bool) -> ModelError:
    if isinstance(error, errors.GatedRepoError):
        return ModelError(
            f"The model {spec.name} is gated. Accept its terms on its Hugging Face page, and set "
            "HF_TOKEN to your access token. Or choose one from 'citewell models list'."
        )
    if isinstance(error, errors.RepositoryNotFoundError):
        return _unknown(spec)
    if (status := getattr(getattr(error, "response", None), "status_code", None)) in _BUSY:
        cause = "is limiting your downloads" if status == _BUSY[0] else "is out of order"
        return ModelError(
            f"The model {spec.name} can't be downloaded now: Hugging Face {cause} (HTTP {status}). "
            "Try again in a few minutes: the download resumes where it stopped."
        )
    if is_damaged:
        return ModelError(
            f"The model {spec.name} is damaged, and Hugging Face can't be reached to mend it. "
            f"Connect to the internet, and run 'citewell models download {spec.name}'."
        )
    return ModelError(
        f"The model {spec.name}{_size(spec)} isn't on this computer, and Hugging Face can't be "
        "reached or refused to send it. Connect to the internet and try again: the download "
        "resumes where it stopped. Or name a folder that holds the model: a generator with "
        "--model, an encoder with 'citewell kb encoder'."
    )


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
