"""Training: what to learn from, how it is going, and how it went. The window stays usable."""

from pathlib import Path
from typing import get_args

from PySide6.QtWidgets import (
    QComboBox,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QProgressBar,
    QRadioButton,
    QSpinBox,
    QWidget,
)

from citewell.app.gui.state.asking import Asking
from citewell.app.gui.state.training import Training
from citewell.app.gui.widgets.basics import button, named, panel, paragraph, row
from citewell.app.gui.widgets.loss_curve import LossCurve
from citewell.app.gui.widgets.prompts import Dialog, ask_paths
from citewell.app.output import phrases, training_phrases
from citewell.core.records.questions import Decoding, Task
from citewell.core.training.recipe import Recipe

ENOUGH_CORRECTIONS = 30
_ABOUT = (
    "Training teaches the models your subject from questions and their right answers, which must "
    "be in this knowledge base. You can close this and keep asking meanwhile."
)
_LEARNERS = {
    "Both models": None,
    "Only the generator": "retriever",
    "Only the retriever": "generator",
}


class TrainDialog(Dialog):
    def __init__(self, parent: QWidget, training: Training, asking: Asking) -> None:
        super().__init__(parent, "Train")
        self._training, self._asking = training, asking
        self.from_file, self.from_corrections = QRadioButton("A file"), QRadioButton()
        self.from_file.setChecked(True)
        self.file = QLineEdit(placeholderText="CSV or JSON Lines, with question and answer")
        self.file.setAccessibleName("File of pairs")
        self._task, self._learners = QComboBox(), QComboBox()
        for task in get_args(Task):
            self._task.addItem(phrases.TASKS[task].name, task)
        self._task.setCurrentIndex(max(0, self._task.findData(asking.request.task)))
        for text, frozen in _LEARNERS.items():
            self._learners.addItem(text, frozen)
        self._minutes = QSpinBox(minimum=1, maximum=1440, value=30, suffix=" minutes")
        self._form = panel(self._fields())
        self.curve, self._said = LossCurve(), paragraph()
        self._bar = named(QProgressBar(textVisible=False), "Progress")
        self._start = button("Start", self._begin, "primary")
        self._cancel = button("Cancel training", training.cancel)
        self._use = button("Use this model", self._adopt, "primary")
        training.changed.connect(self._update)
        self._task.currentIndexChanged.connect(self._count_corrections)
        training.corrections_read.connect(self._count_corrections)
        for signal in (asking.session.edited, asking.session.opened, asking.session.erased):
            signal.connect(training.read_corrections)
        self.present(
            *(paragraph(_ABOUT, "quiet"), self._form, self.curve, self._bar, self._said),
            size=(660, 580),
            extra=[self._use, self._start, self._cancel],
            modal=False,
        )
        training.read_corrections()
        self._count_corrections()
        self._update()

    def _fields(self) -> QFormLayout:
        form = QFormLayout()
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("Learn from", row(self.from_file, self.file, button("Choose…", self._browse)))
        form.addRow("", self.from_corrections)
        for name, field in (
            ("Task", self._task),
            ("Teach", self._learners),
            ("For about", self._minutes),
        ):
            field.setAccessibleName(name)
            form.addRow(name, row(field, None))
        return form

    def _count_corrections(self) -> None:
        count = len(self._training.corrections(self._task.currentData()))
        is_enough = count >= ENOUGH_CORRECTIONS
        needed = "" if is_enough else f" so far; it takes {ENOUGH_CORRECTIONS}"
        self.from_corrections.setText(f"My corrections ({count:,}{needed})")
        self.from_corrections.setEnabled(is_enough)
        if not is_enough:
            self.from_file.setChecked(True)

    def _browse(self) -> None:
        def show(paths: list[Path]) -> None:
            self.file.setText(str(paths[0]))
            self.from_file.setChecked(True)

        kinds = "Pairs (*.csv *.tsv *.jsonl);;All files (*)"
        ask_paths(
            self, "Choose Training Pairs", QFileDialog.FileMode.ExistingFile, show, kinds=kinds
        )

    def _begin(self) -> None:
        request, named = self._asking.request, self.file.text().strip()
        if self.from_file.isChecked() and not named:
            self._browse()
            return
        recipe = Recipe(
            model=request.model,
            task=self._task.currentData(),
            variant="token" if request.decoding is Decoding.TOKEN else "sequence",
            retrieval=request.retrieval,
            k=request.k,
            freeze=self._learners.currentData(),
            max_minutes=self._minutes.value(),
        )
        file = Path(named).expanduser().absolute() if self.from_file.isChecked() else None
        self._training.start(file, recipe)

    def _update(self) -> None:
        training, report = self._training, self._training.report
        is_running, status = training.is_running, training.status
        self._form.setEnabled(not is_running)
        self.curve.show_points(training.points)
        self._bar.setRange(0, status.total)
        self._bar.setValue(status.done)
        outcome = (
            [*training_phrases.figures(report), training_phrases.verdict(report)] if report else []
        )
        self._said.setText(
            f"{status.stage}…" if is_running else "\n".join([*outcome, training.problem]).strip()
        )
        self._bar.setVisible(is_running)
        self._cancel.setVisible(is_running)
        self._start.setVisible(not is_running and not (report and report.improved))
        self._use.setVisible(not is_running and report is not None)

    def _adopt(self) -> None:
        if report := self._training.report:
            self._asking.choose(model=report.model)
            self._asking.session.announced.emit(
                "The trained model is in use. Decoding > Model changes it."
            )
            self._training.dismiss()
            self.accept()
