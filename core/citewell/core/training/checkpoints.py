"""What a killed training carries on from. It is all safetensors, so loading it runs no code."""

import json
import shutil
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor

from citewell.core.errors import RequestError
from citewell.core.system.paths import replacing


@dataclass
class State:
    identity: str  # Of the pairs, the recipe and the encoder.
    seconds: float = 0.0  # Spent on it so far, in every run.
    asked: int = 0  # Held-out questions behind `first_score`; 0 until they have been asked.
    asking_seconds: float = 0.0
    first_score: float = 0.0
    first_spread: int = 0
    step: int = 0
    share: float = 0.0  # Of the steps, or of the time for them if that is further on.
    losses: list[float] = field(default_factory=list)  # Of each step.
    checks: list[tuple[int, float]] = field(default_factory=list)  # Steps, with held-out losses.
    asked_about: list[int] = field(default_factory=list)

    @property
    def best(self) -> tuple[int, float]:
        return min(self.checks, key=lambda check: check[1])


class Checkpoints:
    def __init__(self, folder: Path) -> None:
        self._folder, self._latest = folder, folder / "latest.safetensors"

    def state(self, identity: str) -> State:
        if not self._latest.exists():
            return State(identity)
        try:
            with safe_open(self._latest, "pt") as file:
                state = State(**json.loads(file.metadata()["state"]))
        except (SafetensorError, ValueError, KeyError, TypeError) as error:
            raise RequestError(
                f"The checkpoint is damaged. Delete {self._folder} to start afresh."
            ) from error
        if state.identity != identity:
            raise RequestError(
                f"{self._folder.parent} holds an unfinished training with other pairs or settings. "
                "Repeat that one to finish it, or choose another folder."
            )
        return state

    def tensors(self, group: str) -> dict[str, Tensor]:
        if not self._latest.exists():
            return {}
        with safe_open(self._latest, "pt") as file:
            names = [name for name in file.keys() if name.startswith(f"{group}/")]  # noqa: SIM118
            return {name.partition("/")[2]: file.get_tensor(name) for name in names}

    def save(self, state: State, **groups: Mapping[str, Tensor]) -> None:
        flat = {f"{g}/{name}": each for g, named in groups.items() for name, each in named.items()}
        self._write(self._latest, flat, json.dumps(asdict(state)))
        for path in self._folder.glob("step-*"):
            if path != self._at(state.best[0]):
                path.unlink()

    def save_best(self, step: int, weights: Mapping[str, Tensor]) -> None:
        self._write(self._at(step), weights, "")

    def best(self, step: int) -> dict[str, Tensor]:
        return load_file(self._at(step))

    def delete(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _at(self, step: int) -> Path:
        return self._folder / f"step-{step}.safetensors"

    def _write(self, path: Path, tensors: Mapping[str, Tensor], state: str) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        with replacing(path) as scratch:
            plain = {name: each.detach().contiguous() for name, each in tensors.items()}
            try:
                save_file(plain, scratch, {"state": state})
            except SafetensorError as error:
                raise OSError(0, str(error), str(path)) from error
