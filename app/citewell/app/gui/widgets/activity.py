"""What a lane is doing: its stage, a progress bar and a way to cancel."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from citewell.app.gui.state.jobs import Lane
from citewell.app.gui.widgets.basics import button, label, row
from citewell.core.system.jobs import Job

_STAGE_WIDTH = 380


class Activity(QWidget):
    def __init__(
        self,
        lane: Lane,
        cancel: Callable[[], None] | None = None,
        is_shown: Callable[[Job], bool] = lambda job: True,
        verb: str = "Cancel",
    ) -> None:
        super().__init__()
        self._lane, self._is_shown = lane, is_shown
        self.stage = label(style="quiet")
        self.stage.setMinimumWidth(1)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedWidth(90)
        self.bar.setAccessibleName("Progress")
        self.setLayout(row(None, self.stage, self.bar))
        if cancel and (layout := self.layout()):
            layout.addWidget(button(verb, cancel, "link"))
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._update)
        lane.changed.connect(self._timer.start)
        self.hide()

    def _update(self) -> None:
        job = next(
            (job for job in self._lane.jobs if not job.cancelled and self._is_shown(job)), None
        )
        self.setVisible(job is not None)
        if job is None:
            self._timer.stop()
            return
        stage, done, total = job.status
        text = f"{stage} ({done:,} of {total:,} done)" if total > 1 else f"{stage}…"
        middle = Qt.TextElideMode.ElideMiddle
        self.stage.setText(self.fontMetrics().elidedText(text, middle, _STAGE_WIDTH))
        self.bar.setRange(0, total if total > 1 else 0)
        self.bar.setValue(done)
