"""How long work tells its caller where it is, and learns that it should stop."""

from typing import Protocol


class Pausable(str):
    """A stage of long work that holds no lock, and so can wait while a question is answered."""


class Download(str):
    """A stage that uses the network, which is worth a word even where no progress is shown."""


class Notice(str):
    """A cost that the person should hear of before it is paid. It stays when the stage is over."""


class Progress(Protocol):
    """Both methods raise `CancelledError` once the work has been cancelled."""

    def report(self, stage: str, done: int = 0, total: int = 0) -> None:
        """Say what is going on. A total of 0 means that the amount is unknown."""

    def check(self) -> None:
        """Mark a point where it is safe to stop."""


class Silent:
    """Shows nothing and never cancels."""

    def report(self, stage: str, done: int = 0, total: int = 0) -> None:
        pass

    def check(self) -> None:
        pass


class Muted:
    """For a step of longer work: it can be cancelled, and shows only what the person must hear."""

    def __init__(self, whole: Progress) -> None:
        self._whole = whole

    def report(self, stage: str, done: int = 0, total: int = 0) -> None:
        if isinstance(stage, Download | Notice):
            self._whole.report(stage, done, total)
        self.check()

    def check(self) -> None:
        self._whole.check()


SILENT = Silent()
