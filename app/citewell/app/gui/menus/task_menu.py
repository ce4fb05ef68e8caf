"""The Task menu: what is done with the text in the box, and how cautiously."""

from typing import get_args

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from citewell.app.gui.state.asking import Asking
from citewell.app.gui.widgets.menu_items import choice, command, request_choice
from citewell.app.output import phrases
from citewell.core.records.questions import Effort, Strictness


class TaskMenu(QMenu):
    def __init__(self, window: QWidget, asking: Asking) -> None:
        super().__init__("&Task", window)
        efforts = {effort.title(): effort for effort in get_args(Effort)}
        chosen = choice(self, efforts, lambda: asking.request.effort, asking.choose_effort)
        for action, keys in zip(chosen, ("Ctrl+[", "Ctrl+]"), strict=True):
            action.setShortcut(QKeySequence(keys))
        self.addSeparator()
        tasks = {wording.name: task for task, wording in phrases.TASKS.items()}
        for number, action in enumerate(request_choice(self, asking, "task", tasks), 1):
            action.setShortcut(QKeySequence(f"Ctrl+Shift+{number}"))
        self.addSeparator()
        levels = {level.title(): level for level in get_args(Strictness)}
        request_choice(self.addMenu("&Strictness"), asking, "strictness", levels)
        memory = command(
            self,
            "Also Answer &Without Documents",
            lambda: asking.prefer(from_memory=not asking.request.from_memory),
        )
        memory.setCheckable(True)
        self.aboutToShow.connect(lambda: memory.setChecked(asking.request.from_memory))
        follows = command(
            self, "Understand &Follow-ups", lambda: asking.follow_up(not asking.follows_up)
        )
        follows.setCheckable(True)
        follows.setChecked(asking.follows_up)
