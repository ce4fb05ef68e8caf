"""One filter of a query, as a line of a form."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from citewell.app.gui.widgets.basics import button, named, row
from citewell.app.gui.widgets.choices import choice, fill, select
from citewell.core.records.calculations import ColumnSummary
from citewell.core.records.queries import Filter

_SEPARATOR = "; "
# Each test has its words, and the words for its opposite.
_OF_ANY = {"is": ("is", "is not"), "empty": ("is empty", "is not empty")}
_TESTS = {
    "text": {**_OF_ANY, "contains": ("contains", "doesn't contain")},
    "number": {
        **_OF_ANY,
        "over": ("is over", "is not over"),
        "under": ("is under", "is not under"),
        "at_least": ("is at least", "is not at least"),
        "at_most": ("is at most", "is not at most"),
        "between": ("is between", "is not between"),
    },
    "date": {
        **_OF_ANY,
        "over": ("is after", "is not after"),
        "under": ("is before", "is not before"),
        "at_least": ("is from", "is not from"),
        "at_most": ("is up to", "is not up to"),
        "between": ("is between", "is not between"),
    },
}
_HINTS = {"text": "One; or another", "number": "10; 20", "date": "2026-01; 2026-03"}


class FilterRow(QWidget):
    changed = Signal()
    removed = Signal(QWidget)

    def __init__(self, columns: Sequence[ColumnSummary], given: Filter | None, is_or: bool) -> None:
        super().__init__()
        self._columns = {each.name: each for each in columns}
        self.conjunction = choice("And or or", {"and": False, "or": True}, is_or)
        names = {name: name for name in self._columns}
        self._column = choice("Column to test", names, given.column if given else None)
        self._test = choice("Test", {})
        self._value = named(QComboBox(editable=True), "Value")
        self._value.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self._value.setSizeAdjustPolicy(self._test.sizeAdjustPolicy())
        remove = named(button("Remove", lambda: self.removed.emit(self), "link"), "Remove filter")
        line = row(self.conjunction, self._column, self._test, self._value, remove, spacing=4)
        for place, stretch in enumerate((0, 3, 3, 5)):
            line.setStretch(place, stretch)
        self.conjunction.setMinimumContentsLength(1)
        self.setLayout(line)
        self._offer()
        self._given = given.values if given else ()
        if given:
            select(self._test, f"{given.test} {given.negated}")
            self._value.setEditText(_typed(given.values))
            if edit := self._value.lineEdit():
                edit.setCursorPosition(0)
        self._column.currentIndexChanged.connect(self._offer)
        for each in (self.conjunction, self._column, self._test):
            each.currentIndexChanged.connect(self.changed)
        self._value.editTextChanged.connect(self.changed)

    @property
    def is_or(self) -> bool:
        return bool(self.conjunction.currentData())

    def filter(self) -> Filter | None:
        """Give the filter, or None while it has no value yet."""
        name, text = self._column.currentData(), self._value.currentText().strip()
        test, negated = self._test.currentData().split()
        values: tuple[str | float, ...] = tuple(filter(None, map(str.strip, text.split(";"))))
        # A cell may have a semicolon of its own.
        values = (text,) if text in self._columns[name].examples else values
        values = self._given if text == _typed(self._given) else values
        self._value.setEnabled(test != "empty")
        if test == "empty" or values:
            return Filter(name, test, () if test == "empty" else values, negated == "True")
        return None

    def _offer(self) -> None:
        """Offer the tests and the values that suit the column."""
        column = self._columns[self._column.currentData()]
        tests = _TESTS[column.type].items()
        fill(self._test, {own[n]: f"{test} {bool(n)}" for n in (0, 1) for test, own in tests})
        fill(self._value, {each: each for each in column.examples if column.type == "text"})
        if edit := self._value.lineEdit():
            edit.setPlaceholderText(_HINTS[column.type])
        self._value.setEditText("")


def _typed(values: Sequence[str | float]) -> str:
    return _SEPARATOR.join(v if isinstance(v, str) else f"{v:.15g}" for v in values)
