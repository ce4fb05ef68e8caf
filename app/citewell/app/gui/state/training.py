"""A training, as `citewell train` in a process of its own.

So the window keeps its speed, the memory is given back afterwards, and a cancel is immediate.
"""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import msgspec
import psutil
from PySide6.QtCore import QObject, QProcess, Signal

from citewell.app.gui.state.session import Session
from citewell.core.history.corrections import Correction
from citewell.core.ingest.question_files import STANDARD_INPUT
from citewell.core.models import trained
from citewell.core.system import paths
from citewell.core.training.recipe import Point, Recipe, Report

_CANCELLED = "Cancelled. Start it again with the same choices to carry on from its checkpoint."
_CRASHED = "Training stopped unexpectedly, perhaps for lack of memory. Start it again to carry on."
_BACKGROUND = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 15)


@dataclass(frozen=True)
class Status:
    stage: str
    done: int = 0
    total: int = 0


class Training(QObject):
    changed = Signal()
    corrections_read = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._process = session, QProcess(self)
        self.points: list[Point] = []
        self.status = Status("")
        self.report: Report | None = None
        self.problem = ""
        self._corrections: list[Correction] = []
        self._process.started.connect(self._give_way)
        self._process.readyReadStandardOutput.connect(self._read)
        self._process.finished.connect(self._finished)
        self._process.errorOccurred.connect(self._failed)

    @property
    def is_running(self) -> bool:
        return self._process.state() != QProcess.ProcessState.NotRunning

    def read_corrections(self) -> None:
        def done(saved: list[Correction]) -> None:
            self._corrections = saved
            self.corrections_read.emit()

        self._corrections = []
        self._session.read_corrections(done)

    def corrections(self, task: str) -> list[dict[str, str]]:
        """As `read_corrections` last found them."""
        chosen = (each for each in self._corrections if each.task == task)
        return [{"question": each.question, "answer": each.answer} for each in chosen]

    def start(self, file: Path | None, recipe: Recipe) -> None:
        """With no file, from the saved corrections, which go by a pipe so as to leave no copy."""
        piped = "" if file else "\n".join(map(json.dumps, self.corrections(recipe.task)))
        flags = ["--task", recipe.task, "--variant", recipe.variant, "-k", str(recipe.k)]
        flags += ["--retrieval", recipe.retrieval, f"--kb={self._session.path}"]
        flags += [f"--freeze={recipe.freeze}"] * bool(recipe.freeze)
        flags += [f"--model={recipe.model}"] * bool(recipe.model)
        stamp = file and file.is_file() and file.stat().st_mtime_ns
        out = self._folder(repr((flags, file, stamp, piped)))
        flags += [f"--out={out}", f"--max-minutes={recipe.max_minutes}", "--live"]
        program, *arguments = paths.module_command("citewell.app")
        self.status = Status("Starting")
        self.dismiss()
        self._process.start(
            program, [*arguments, "train", *flags, "--", str(file or STANDARD_INPUT)]
        )
        self._process.write(piped.encode())
        self._process.closeWriteChannel()
        self.changed.emit()

    def cancel(self) -> None:
        if self.is_running:
            self.problem = _CANCELLED
            self._process.kill()
            self._process.waitForFinished(5000)

    def dismiss(self) -> None:
        self.points, self.report, self.problem = [], None, ""
        self.changed.emit()

    def _folder(self, choices: str) -> Path:
        """The same choices get the same folder until it is finished, and so they resume."""
        name = f"{self._session.path.stem[:40]} {hashlib.sha256(choices.encode()).hexdigest()[:6]}"
        folders = (self._session.library.models / (name + f" {n}" * (n > 1)) for n in count(1))
        return next(each for each in folders if not trained.is_finished(each))

    def _give_way(self) -> None:
        with suppress(psutil.Error):
            psutil.Process(self._process.processId()).nice(_BACKGROUND)

    def _read(self) -> None:
        while self._process.canReadLine():
            with suppress(msgspec.DecodeError):  # A library may print a line of its own.
                fields = msgspec.json.decode(bytes(self._process.readLine().data()), type=dict)
                if "stage" in fields:
                    self.status = msgspec.convert(fields, Status)
                elif "model" in fields:
                    self.report = msgspec.convert(fields, Report)
                else:
                    self.points.append(msgspec.convert(fields, Point))
        self.changed.emit()

    def _failed(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self.problem = f"{self._process.program()} can't be started. Install Citewell again."
            self.changed.emit()

    def _finished(self, code: int, status: QProcess.ExitStatus) -> None:
        self._read()
        said = bytes(self._process.readAllStandardError().data()).decode(errors="replace")
        if not self.problem and (code or status != QProcess.ExitStatus.NormalExit):
            _, found, message = f"\n{said}".rpartition("\nError: ")
            self.problem = message.strip() if found else _CRASHED
        self.changed.emit()
