"""Where the 8-bit copies of models are kept, and what each says of itself.

A copy is only a cache, unless the person has deleted its checkpoint to save space.
"""

import hashlib
import json
import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from huggingface_hub import constants

from citewell.core.models.catalog import ModelSpec
from citewell.core.models.runtimes.families import CHAT_GRAPH
from citewell.core.system.paths import replacing

Use = Literal["encoder", "reranker", "generator", "checker", "chat"]

# Raise a use's number whenever its graphs' inputs or results change.
RECIPES: dict[Use, int] = {"encoder": 1, "reranker": 1, "generator": 1, "checker": 1, "chat": 2}
MANIFEST = "manifest.json"


def root() -> Path:
    return Path(constants.HF_ASSETS_CACHE, "citewell")


def folder_for(spec: ModelSpec, checkpoint: Path, use: Use) -> Path:
    """Where a model's copy belongs.

    A chat model's goes by the model's name, so that it can be found without the checkpoint.
    """
    name = os.fsencode(spec.source) + b" chat" if use == "chat" else bytes(checkpoint.resolve())
    return root() / hashlib.sha256(name + b" reranker" * (use == "reranker")).hexdigest()[:16]


def read_manifest(folder: Path) -> dict[str, Any]:
    """Read a copy's manifest. It is empty if the copy is missing, unfinished or outdated."""
    try:
        manifest = dict(json.loads((folder / MANIFEST).read_bytes()))
        is_outdated = _is_chat(folder) and manifest["source"][0] != RECIPES["chat"]
    except (OSError, ValueError, TypeError, LookupError):
        return {}
    return {} if is_outdated else manifest


def write_manifest(folder: Path, manifest: dict[str, Any]) -> None:
    """Mark a copy as finished."""
    with replacing(folder / MANIFEST) as scratch:
        scratch.write_text(json.dumps(manifest), "utf-8")


def standalone_copy(spec: ModelSpec) -> Path | None:
    """The folder of a chat model's copy, if that is run without its checkpoint."""
    folder = folder_for(spec, Path(), "chat")
    return folder if read_manifest(folder).get("source") == [RECIPES["chat"]] else None


def make_standalone(folder: Path) -> None:
    """Mark a copy as one that is run without its checkpoint, which can then be deleted."""
    manifest = read_manifest(folder)
    write_manifest(folder, {**manifest, "source": manifest["source"][:1], "from": str(folder)})


def delete_useless() -> None:
    """Delete the copies that are outdated, or whose checkpoint has gone. Each is large."""
    for path in root().glob(f"*/{MANIFEST}"):
        with suppress(OSError, KeyError, TypeError):
            manifest = read_manifest(path.parent)
            if not Path(manifest["from"]).exists() if manifest else _is_chat(path.parent):
                shutil.rmtree(path.parent)


def _is_chat(folder: Path) -> bool:
    return (folder / CHAT_GRAPH).exists()
