"""The two kinds of menu item: a command, and one choice among several."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from citewell.app.gui.state.asking import Asking
from citewell.app.gui.widgets.plain_text import caption

Value = TypeVar("Value")


def command(menu: QMenu, text: str, run: Callable[[], object], shortcut: str = "") -> QAction:
    action = menu.addAction(text)
    action.setShortcut(QKeySequence(shortcut))
    action.triggered.connect(lambda: run())
    return action


def choice(
    menu: QMenu,
    options: Mapping[str, Value],
    current: Callable[[], Value],
    choose: Callable[[Value], object],
) -> list[QAction]:
    group = QActionGroup(menu)
    group.setExclusionPolicy(QActionGroup.ExclusionPolicy.ExclusiveOptional)
    for text, value in options.items():
        action = command(menu, caption(text), partial(choose, value))
        action.setCheckable(True)
        group.addAction(action)

    def tick() -> None:
        for action, value in zip(group.actions(), options.values(), strict=True):
            action.setChecked(value == current())

    menu.aboutToShow.connect(tick)
    tick()
    return group.actions()


def request_choice(
    menu: QMenu, asking: Asking, field: str, options: Mapping[str, Any], is_live: bool = False
) -> list[QAction]:
    """Add a choice of one field of the request. If `is_live`, it asks the last question again."""
    change = asking.choose if is_live else asking.prefer
    return choice(
        menu,
        options,
        lambda: getattr(asking.request, field),
        lambda value: change(**{field: value}),
    )
