"""A model's download in a cache that other programs and other models share."""

import hashlib
import os
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import constants
from huggingface_hub.utils._shared_blobs import publish_blob_to_shared_store

from citewell.core.errors import ModelError
from citewell.core.models import catalog, checksums, download, originals
from citewell.core.models.loader import Loader
from citewell.core.models.protocols import Prompt
from citewell.core.progress import SILENT
from tests.fakes.tiny_models import END, saved, tiny_llama

OURS, OTHER = "a" * 40, "b" * 40
PADDING = bytes(3_000_000)


def cache(source, revision, files):
    """Stores files as the library does with Xet: linked to blobs, and those to a shared store."""
    repository = Path(constants.HF_HUB_CACHE, f"models--{source.replace('/', '--')}")
    snapshot = repository / "snapshots" / revision
    for folder in (snapshot, repository / "blobs", repository / "refs"):
        folder.mkdir(parents=True, exist_ok=True)
    (repository / "refs" / "main").write_text(revision)
    for name, content in files.items():
        blob = repository / "blobs" / hashlib.sha256(content).hexdigest()
        if not blob.exists():
            blob.write_bytes(content)
            assert publish_blob_to_shared_store(
                blob_path=str(blob),
                xet_hash=hashlib.sha3_256(content).hexdigest(),
                cache_dir=constants.HF_HUB_CACHE,
                expected_size=len(content),
            )
        (snapshot / name).symlink_to(os.path.relpath(blob, snapshot))
    return snapshot


def stored_bytes():
    files = Path(constants.HF_HUB_CACHE).rglob("*")
    return sum(each.stat().st_size for each in files if each.is_file() and not each.is_symlink())


def score(spec):
    reading = Loader().generator(spec.name, SILENT).read(Prompt("", "g"), ["a b c"], SILENT)
    return reading.score([(4, 5, END)], 0, SILENT)[0]


@pytest.fixture
def spec(monkeypatch):
    spec = catalog.find_writer()
    monkeypatch.setattr(download, "_revisions", lambda: {spec.source: OURS})
    return spec


@pytest.fixture
def files(tmp_path):
    saved(tiny_llama(0, 10, "Llama", 128), tmp_path)
    return {each.name: each.read_bytes() for each in tmp_path.iterdir()} | {"merges.txt": PADDING}


def test_a_shared_blob_is_sound_even_if_it_was_once_taken_for_damaged(spec, files):
    weights = cache(spec.source, OURS, files) / "model.safetensors"
    assert download.fetch(spec, SILENT) == weights.parent
    checksums.remember(weights, weights.resolve().name, is_same=False)
    assert download.fetch(spec, SILENT) == weights.parent


def test_damage_to_a_shared_blob_is_still_found(spec, files):
    shared = (cache(spec.source, OURS, files) / "model.safetensors").resolve()
    shared.chmod(0o600)
    shared.write_bytes(bytes(shared.stat().st_size))
    with pytest.raises(ModelError, match="is damaged"):
        download.fetch(spec, SILENT)


def test_a_model_runs_on_when_its_download_is_deleted_and_the_space_is_free(spec, files):
    cache(spec.source, OURS, files)
    with pytest.raises(ModelError, match="no download that it can do without"):
        originals.delete(spec)
    before, used, spare = score(spec), stored_bytes(), originals.spare_megabytes(spec)
    originals.delete(spec)
    assert spare - 1 < (used - stored_bytes()) / 1e6 <= spare > 3
    assert (download.local_folder(spec), originals.is_here(spec)) == (None, True)
    assert np.array_equal(score(spec), before)


@pytest.mark.parametrize("is_another_model", [True, False])
def test_what_others_use_is_neither_deleted_nor_counted(spec, files, is_another_model):
    ours = cache(spec.source, OURS, files | {"model.gguf": b"Another program's."})
    source, revision = ("maker/fork", OURS) if is_another_model else (spec.source, OTHER)
    theirs = cache(source, revision, files | {"config.json": b"{}"})
    score(spec)
    assert originals.spare_megabytes(spec) == 1
    originals.delete(spec)
    assert [each.name for each in ours.iterdir()] == ["model.gguf"]
    assert (theirs / "merges.txt").read_bytes() == PADDING
    assert originals.spare_megabytes(spec) == 0
