"""A chat model's download, which is three times the size of the converted copy that is run."""

import shutil
from pathlib import Path

from citewell.core.errors import ModelError
from citewell.core.models import catalog, download
from citewell.core.models.catalog import ModelSpec
from citewell.core.models.runtimes.int8 import conversion
from citewell.core.progress import Progress


def is_here(spec: ModelSpec) -> bool:
    """Whether a model can be used with no download."""
    return bool(conversion.alone(spec) or download.local_folder(spec))


def fetch(spec: ModelSpec, progress: Progress) -> Path:
    """Downloads or checks it. Careful's models are converted too: in a first answer, that would
    add a wait, and leave torch in memory beside them."""
    folder = conversion.alone(spec) or download.fetch(spec, progress, thorough=True)
    if spec in catalog.writers():
        conversion.converted(spec, folder, "chat", progress)
    elif spec == catalog.careful_reader():
        conversion.converted(spec, folder, "generator", progress)
    return folder


def spare_megabytes(spec: ModelSpec) -> int:
    """What deleting the download would free. 0 if it is needed, or is the person's own folder."""
    folder = download.local_folder(spec)
    if not folder or Path(spec.source).is_absolute():
        return 0
    if not conversion.manifest(conversion.place(spec, folder, "chat")):
        return 0
    return round(sum(file.stat().st_size for file in folder.iterdir()) / 1e6) or 1


def delete(spec: ModelSpec) -> None:
    folder = download.local_folder(spec)
    if not (folder and spare_megabytes(spec)):
        raise ModelError(f"{spec.name} has no download that it can do without.")
    try:
        conversion.set_apart(conversion.place(spec, folder, "chat"))
        shutil.rmtree(folder.parent.parent)  # The model's own part of the cache.
    except OSError as error:
        raise ModelError(
            f"The download of {spec.name} can't be deleted ({error.strerror or error}). Close any "
            "program that uses it, and try again."
        ) from error
