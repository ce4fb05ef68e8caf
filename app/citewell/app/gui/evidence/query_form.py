"""A typed query as a form. Any change gives the new figure at once, with no model."""

from functools import partial
from textwrap import shorten
from typing import get_args

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QFrame, QWidget

from citewell.app.gui.evidence.filter_row import FilterRow
from citewell.app.gui.state.calculating import Calculating
from citewell.app.gui.state.session import Session
from citewell.app.gui.widgets.basics import (
    announce,
    button,
    column,
    label,
    order_tabs,
    paragraph,
    row,
    styled,
)
from citewell.app.gui.widgets.choices import choice, fill, select
from citewell.app.output import working
from citewell.core.records.calculations import Calculated, Calculation, TableSummary
from citewell.core.records.queries import Filter, Period, Query, Role, alternatives

_OPERATIONS = {
    "Total": "total",
    "Average": "average",
    "Largest": "largest",
    "Smallest": "smallest",
    "Latest": "latest",
    "Count": "count",
    "Different values": "distinct",
    "List": "list",
    "Average per group": "average_per",
}
_LONGEST_TEXT = 40  # Characters of a column's name, or of its sample cells.
_ROLES = (
    "A column's role says how it is totalled. An amount adds up. A level, such as a balance or a "
    "reading, gives its latest value. A rate, such as a unit price, is never added, and nor is an "
    "identifier, such as an order number. A flag is yes or no."
)


class QueryForm(QFrame):
    calculated = Signal(object)  # The new Calculation, or None if the form gives no figure.

    def __init__(self, start: Calculation, session: Session) -> None:
        super().__init__()
        assert start.query
        styled(self, "card")
        self._query, self._has_run = start.query, False
        self._table: TableSummary | None = None
        self._groups: dict[str, tuple[str | None, Period | None]] = {}
        self._filters: list[FilterRow] = []
        self._operation = choice("Operation", _OPERATIONS, start.query.operation)
        self._measure, self._group = choice("Column", {}), choice("Group by", {})
        self._lines = column(spacing=4)
        self._result, self._notices = paragraph("", "heading"), paragraph("", "warning")
        self._roles = QWidget()
        self._roles.setLayout(QFormLayout())
        self._run = button("Calculate", self._calculate)
        self._run.setVisible(start.is_proposal)
        self._lay_out(start)
        self._calculating = Calculating(self, session, start)
        self._calculating.described.connect(self._fill)
        self._calculating.calculated.connect(self._show)
        self._calculating.failed.connect(self._refuse)
        session.contents_changed.connect(self._calculating.describe)
        self._calculating.describe()

    def _lay_out(self, start: Calculation) -> None:
        what = row(self._operation, label("of"), self._measure, label("by"), self._group, spacing=6)
        for place in (0, 2, 4):
            what.setStretch(place, 1)
        for box in (self._operation, self._measure, self._group):
            box.currentIndexChanged.connect(self._calculate)
        add = button("Add a filter", self._add_blank, "link")
        roles = button(
            "Columns' roles", lambda: self._roles.setVisible(self._roles.isHidden()), "link"
        )
        about = f"A best guess to check: {start.operation}" if start.is_proposal else ""
        self._about = paragraph(about, "quiet")
        items = self._about, what, self._lines, row(add, roles, None, self._run), self._roles
        table = paragraph(f"Table: {start.table}", "small")
        self.setLayout(column(table, *items, self._result, self._notices, margin=10, spacing=6))
        self._about.setVisible(bool(about))
        for each in (self._roles, self._result, self._notices):
            each.hide()

    def _fill(self, table: TableSummary) -> None:
        """Offer the table's columns. They may change, when a role is corrected."""
        if table != self._table:
            self._table, query = table, self._query
            fill(self._measure, {"rows": None, **{each.name: each.name for each in table.columns}})
            select(self._measure, query.measure)
            self._fill_groups(table)
            for line in list(self._filters):
                self._drop(line)
            for part in map(alternatives, query.filters):
                for number, each in enumerate(part):
                    self._add(each, is_or=number > 0)
            self._fill_roles(table)
            order_tabs(self)
        if self._has_run:
            self._calculate()

    def _fill_groups(self, table: TableSummary) -> None:
        self._groups = {"nothing": (None, None)}
        for each in table.columns:
            self._groups[f"each {each.name}"] = each.name, None
            for period in get_args(Period)[1:] if each.type == "date" else ():
                self._groups[f"{period} of {each.name}"] = each.name, period
        fill(self._group, {text: text for text in self._groups})
        period = None if self._query.period == "day" else self._query.period
        chosen = (text for text, own in self._groups.items() if own == (self._query.group, period))
        select(self._group, next(chosen, None))

    def _fill_roles(self, table: TableSummary) -> None:
        form = self._roles.layout()
        assert isinstance(form, QFormLayout)
        while form.rowCount():
            form.removeRow(0)
        form.addRow(paragraph(_ROLES, "small"))
        for each in (each for each in table.columns if not each.made_from):
            box = choice(f"Role of {each.name}", {role: role for role in get_args(Role)}, each.role)
            box.activated.connect(partial(self._set_role, each.name, box, each.role))
            name = label(each.name[:_LONGEST_TEXT])
            name.setMinimumHeight(box.sizeHint().height())
            examples = label(
                shorten(", ".join(each.examples), _LONGEST_TEXT, placeholder="…"), "small"
            )
            form.addRow(name, row(box, examples, None, spacing=10))

    def _set_role(self, name: str, box: QComboBox, old: Role, _: int) -> None:
        role = box.currentData()
        select(box, old)  # Until the change is saved, which it may not be.
        self._calculating.set_role(name, role)

    def _add_blank(self) -> None:
        self._add(None, is_or=False)
        order_tabs(self)

    def _add(self, given: Filter | None, *, is_or: bool) -> None:
        if self._table:
            line = FilterRow(self._table.columns, given, is_or)
            line.conjunction.setVisible(bool(self._filters))
            line.changed.connect(self._calculate)
            line.removed.connect(self._remove)
            self._filters.append(line)
            self._lines.addWidget(line)

    def _drop(self, line: FilterRow) -> None:
        self._filters.remove(line)
        line.hide()
        line.deleteLater()

    def _remove(self, line: FilterRow) -> None:
        self._drop(line)
        self._calculate()

    def _calculate(self) -> None:
        if self._table:
            self._query, self._has_run = self._read(), True
            self._calculating.calculate(self._query)

    def _read(self) -> Query:
        """Build the query that the form shows.

        The form has no fields for an order, a comparison or a check. Those are carried over from
        the last query, until the operation or the grouping changes.
        """
        parts: list[list[Filter]] = []
        for line in self._filters:
            if given := line.filter():
                parts += [[]] * (not (line.is_or and parts))
                parts[-1].append(given)
        operation = self._operation.currentData()
        group, period = self._groups[self._group.currentData()]
        is_kept = (operation, group) == (self._query.operation, self._query.group)
        return replace(
            self._query if is_kept else Query(operation),
            measure=self._measure.currentData(),
            filters=tuple(tuple(part) if len(part) > 1 else part[0] for part in parts),
            group=group,
            period=period,
        )

    def _show(self, found: Calculated) -> None:
        self._say(working.headline(found), " ".join(found.notices))
        self.calculated.emit(found.calculation)

    def _refuse(self, message: str) -> None:
        self._say("", message)
        self.calculated.emit(None)

    def _say(self, result: str, notices: str) -> None:
        self._about.hide()
        for widget, text in ((self._result, result), (self._notices, notices)):
            widget.setText(text)
            widget.setVisible(bool(text))
        announce(self, result or notices)
