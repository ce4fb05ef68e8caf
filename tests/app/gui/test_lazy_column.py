from PySide6.QtWidgets import QPushButton, QWidget

from citewell.app.gui.widgets.basics import column
from citewell.app.gui.widgets.lazy_column import LazyColumn


def item(number):
    """The third has nothing for the keyboard to stop at."""
    widget = QWidget()
    widget.setLayout(column(*(QPushButton(f"{number}{each}") for each in "ab" if number != 2)))
    return widget


def test_tab_goes_through_the_items_as_they_are_read_whenever_each_was_made(qtbot):
    qtbot.addWidget(items := LazyColumn("Items", item))
    items.reset(5)
    for number in (1, 2, 3, 0):
        items.hold(number)
    items.rebuild(1)
    stops, at = [], items
    while (at := at.nextInFocusChain()) is not items:
        if isinstance(at, QPushButton) and at.isVisibleTo(items):
            stops.append(at.text())
    assert stops == ["0a", "0b", "1a", "1b", "3a", "3b", "4a", "4b"]
