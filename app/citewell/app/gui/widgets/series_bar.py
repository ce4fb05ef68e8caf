"""How far a series of questions has got, with a way to cancel it."""

from PySide6.QtWidgets import QProgressBar, QWidget

from citewell.app.gui.state.series import Series
from citewell.app.gui.widgets.basics import button, named, paragraph, row


class SeriesBar(QWidget):
    def __init__(self, series: Series) -> None:
        super().__init__()
        self._series, self._text = series, paragraph(style="quiet")
        self._bar = named(QProgressBar(textVisible=False), "Progress")
        self._bar.setFixedWidth(120)
        self._cancel = button("Cancel", series.cancel, "link")
        self.setLayout(row(self._text, self._bar, self._cancel))
        series.changed.connect(self._update)
        self._update()

    def _update(self) -> None:
        series = self._series
        done = f"{len(series.results):,} of {series.total:,} asked." if series.total else ""
        self._text.setText(f"{done} {series.problem}")
        self._bar.setRange(0, series.total)
        self._bar.setValue(len(series.results))
        for widget in (self._bar, self._cancel):
            widget.setVisible(series.is_running)
