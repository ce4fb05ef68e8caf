"""The window's menu bar. Everything that the mouse can do is here too, for the keyboard."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from citewell.app.gui import theme
from citewell.app.gui.dialogs.folders_dialog import FoldersDialog
from citewell.app.gui.evidence import sharing
from citewell.app.gui.evidence.passage_editor import PassageEditor
from citewell.app.gui.menus.decoding_menu import DecodingMenu
from citewell.app.gui.menus.library_menu import LibraryMenu
from citewell.app.gui.menus.task_menu import TaskMenu
from citewell.app.gui.widgets.menu_items import choice, command

if TYPE_CHECKING:
    from citewell.app.gui.window import MainWindow


def fill(window: MainWindow) -> None:
    bar = window.menuBar()
    _file(bar.addMenu("&File"), window)
    _edit(bar.addMenu("&Edit"), window)
    library = LibraryMenu(window, window.session, window.asking, window.importing)
    command(library, "&Train…", window.show_training)
    for menu in (library, TaskMenu(window, window.asking), DecodingMenu(window, window.asking)):
        bar.addMenu(menu)
    _view(bar.addMenu("&View"), window)


def _file(menu: QMenu, window: MainWindow) -> None:
    session, importing = window.session, window.importing
    command(menu, "&Add Files…", window.add_files, "Ctrl+O")
    command(menu, "Add &Folder…", window.add_folder, "Ctrl+Shift+O")
    command(menu, "Add &Note…", lambda: PassageEditor(window, session), "Ctrl+Shift+N")
    command(menu, "Open the Sample &Documents", importing.add_sample)
    menu.addSeparator()
    command(menu, "&Sync Now", importing.sync, "F5")
    command(menu, "&Watched Folders…", lambda: FoldersDialog(window, session, importing))
    command(menu, "Last Import &Report…", lambda: window.show_report(importing.latest))
    menu.addSeparator()
    command(menu, "As&k a File of Questions…", window.ask_file)
    command(
        menu, "&Export Answers…", lambda: sharing.export(window, session, window.rows()), "Ctrl+E"
    )
    menu.addSeparator()
    command(menu, "&Quit", window.close, "Ctrl+Q")


def _edit(menu: QMenu, window: MainWindow) -> None:
    session = window.session
    menu.addAction(window.undo)
    menu.addSeparator()
    command(
        menu,
        "&Copy Answer with Citations",
        lambda: sharing.copy(session, window.rows()),
        "Ctrl+Shift+C",
    )
    command(menu, "Correct This &Answer…", window.ask_page.correct, "Ctrl+R")
    menu.addSeparator()
    menu.addActions([window.sidebar.remove, window.sidebar.erase])


def _view(menu: QMenu, window: MainWindow) -> None:
    shortcuts = ("Ctrl+L", "Ctrl+K", "Ctrl+T", "Ctrl+Shift+H", "Ctrl+F")
    for number, shortcut in enumerate(shortcuts):
        command(menu, f"&{window.tabs.tabText(number)}", partial(window.go_to, number), shortcut)
    command(menu, "&Documents", window.sidebar.list.setFocus, "Ctrl+D")
    menu.addSeparator()
    command(menu, "Source of the &First Passage", window.show_source, "Ctrl+Return")
    themes = {name.title(): name for name in theme.CHOICES}
    choice(menu.addMenu("The&me"), themes, lambda: window.theme.choice, window.choose_theme)
