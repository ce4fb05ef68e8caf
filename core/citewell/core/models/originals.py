"""Fetching a model, and deleting a chat model's download once it has been converted.

The download is twice the size of the converted copy that is run.
"""

import math
from pathlib import Path

import huggingface_hub as hub

from citewell.core.errors import ModelError
from citewell.core.models import catalog, download
from citewell.core.models.catalog import ModelSpec
from citewell.core.models.runtimes import copies
from citewell.core.models.runtimes.int8 import conversion
from citewell.core.progress import Progress


def is_here(spec: ModelSpec) -> bool:
    """Whether a model can be used with no download."""
    return bool(copies.standalone_copy(spec) or download.local_folder(spec))


def fetch(spec: ModelSpec, progress: Progress) -> Path:
    """Download or check a model. A writer is also converted, so that no answer waits for that."""
    folder = copies.standalone_copy(spec) or download.fetch(spec, progress, thorough=True)
    if spec in catalog.writers():
        conversion.converted(spec, folder, "chat", progress)
    return folder


def spare_megabytes(spec: ModelSpec) -> int:
    """What deleting the download would free. 0 if it is needed, or is the person's own folder."""
    deletion = _deletion(spec)
    return math.ceil(deletion.expected_freed_size / 1e6) if deletion else 0


def delete(spec: ModelSpec) -> None:
    folder, deletion = download.local_folder(spec), _deletion(spec)
    if not (folder and deletion and deletion.expected_freed_size):
        raise ModelError(f"{spec.name} has no download that it can do without.")
    try:
        copies.make_standalone(copies.folder_for(spec, folder, "chat"))
        deletion.execute()
        for blob in deletion.blobs:  # The library only logs a failure.
            blob.unlink(missing_ok=True)
    except OSError as error:
        raise ModelError(
            f"The download of {spec.name} can't be deleted ({error.strerror or error}). Close any "
            "program that uses it, and try again."
        ) from error


def _deletion(spec: ModelSpec) -> hub.DeleteCacheStrategy | None:
    """Plans to delete the files that were converted, and none that other programs have fetched.

    The library keeps a blob that another revision or another model shares, and doesn't count it.
    """
    folder = download.local_folder(spec)
    if not folder or Path(spec.source).is_absolute():
        return None
    if not copies.read_manifest(copies.folder_for(spec, folder, "chat")):
        return None
    if copies.standalone_copy(spec) and not download.is_pinned(spec, folder):
        return None
    cache, snapshot = hub.scan_cache_dir(folder.parents[2]), folder.resolve()
    revisions = (each for repo in cache.repos for each in repo.revisions)
    files = {
        file.file_path.relative_to(snapshot).as_posix(): file
        for revision in revisions
        if revision.snapshot_path == snapshot
        for file in revision.files
    }
    return cache.delete_files(*(files[name] for name in set(download.wanted(list(files)))))
