"""The folder that training writes. docs/storage.md describes it."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import msgspec

from citewell.core.errors import ModelError
from citewell.core.system.paths import replacing

FORMAT_VERSION = 1
MANIFEST = "citewell-model.json"
GENERATOR = "generator"
QUERY_ENCODER = "query_encoder"
CHECKPOINT = "checkpoint"


@dataclass(frozen=True)
class Manifest:
    base: str  # The generator that training started from: a hub name or a folder.
    has_generator: bool  # If not, it was frozen, and `base` is the generator.
    has_query_encoder: bool
    style: str
    max_input_tokens: int
    encoder: str  # The name of the passage encoder that it was trained against.
    fingerprint: str


def read(folder: Path) -> Manifest | None:
    """None for a folder that training didn't write."""
    path = folder / MANIFEST
    if not path.is_file():
        if (folder / CHECKPOINT).is_dir() and not (folder / "config.json").exists():
            raise ModelError(
                f"The training in {folder} isn't finished. Start it again to carry on from there."
            )
        return None
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT_VERSION:
            raise ModelError(
                f"{folder} was written by a newer Citewell. Update Citewell to use it."
            )
        return msgspec.convert(stored, Manifest)
    except (ValueError, KeyError, TypeError, msgspec.ValidationError) as error:
        raise ModelError(f"{path} is damaged. Copy the model's folder again.") from error


def is_finished(folder: Path) -> bool:
    """The checkpoint goes last, after the trained model has been scored."""
    return (folder / MANIFEST).is_file() and not (folder / CHECKPOINT).exists()


def finished(parent: Path) -> list[Path]:
    """The trained models in a folder, newest first."""
    return sorted(filter(is_finished, parent.glob("*")), key=lambda each: -each.stat().st_mtime)


def write(folder: Path, manifest: Manifest) -> None:
    with replacing(folder / MANIFEST) as scratch:
        scratch.write_text(json.dumps({"format": FORMAT_VERSION, **asdict(manifest)}, indent=2))
