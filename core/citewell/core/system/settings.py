"""The few choices that outlast a run, in one JSON file."""

import json
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from citewell.core.records.questions import Effort
from citewell.core.system.paths import replacing

_VERSION = 1


@dataclass(frozen=True)
class Settings:
    knowledge_base: str = "default"
    renaming_to: str = ""  # Its next name, from just before a rename until just after.
    theme: str = "system"
    strictness: str = "balanced"
    model: str = ""  # The window's generator; empty for the default.
    zoom: int = 100  # The size of the window's text, in percent.
    effort: str = ""  # The window's and the command line's; empty until the person has chosen.
    writer: str = ""  # The window's, a model or a server's address; empty for the default.
    writer_model: str = ""
    writer_key_env: str = ""
    allowed_servers: str = ""  # Each server, or forwarded model, that may be sent text.
    decoding: str = "thorough"
    retrieval: str = "hybrid"
    k: int = 5
    beams: int = 1
    follow_ups: bool = True
    geometry: str = ""  # The window's, and then its divider's, as Qt saves them, in hexadecimal.
    divider: str = ""

    @property
    def chosen_effort(self) -> Effort:
        return "careful" if self.effort == "careful" else "quick"


def load(home: Path) -> Settings:
    stored = _stored(home)
    return Settings(
        **{f.name: stored[f.name] for f in fields(Settings) if type(stored.get(f.name)) is f.type}
    )


def save(home: Path, **changes: str | int) -> None:
    """Change some settings. Unknown keys are kept, so a newer release's survive an older one."""
    stored = {"version": _VERSION, **_stored(home), **changes}
    home.mkdir(parents=True, exist_ok=True)
    with replacing(home / "settings.json") as scratch:
        scratch.write_text(json.dumps(stored, indent=2, ensure_ascii=False), encoding="utf-8")


def _stored(home: Path) -> dict[str, Any]:
    """Read the file, or give nothing if it is unreadable. The defaults are enough to start."""
    try:
        stored = json.loads((home / "settings.json").read_bytes())
    except (OSError, ValueError):
        return {}
    return stored if isinstance(stored, dict) else {}
