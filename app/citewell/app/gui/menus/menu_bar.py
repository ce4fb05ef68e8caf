"""The window's menu bar. Everything that the mouse can do is here too, for the keyboard."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from citewell.app.gui import theme
from citewell.app.gui.dialogs.corrections_dialog import CorrectionsDialog
from citewell.app.gui.dialogs.folders_dialog import FoldersDialog
from citewell.app.gui.dialogs.help_dialogs import AboutDialog, ManualDialog, ShortcutsDialog
from citewell.app.gui.dialogs.kept_dialog import KeptDialog
from citewell.app.gui.evidence import sharing
from citewell.app.gui.evidence.passage_editor import PassageEditor
from citewell.app.gui.menus.decoding_menu import DecodingMenu
from citewell.app.gui.menus.library_menu import LibraryMenu
from citewell.app.gui.menus.task_menu import TaskMenu
from citewell.app.gui.menus.thread_menu import ThreadMenu
from citewell.app.gui.state.asking import Asking
from citewell.app.gui.state.importing import Importing
from citewell.app.gui.widgets.menu_items import choice, command
from citewell.app.output.exports import Row

Command = Callable[[], object]
_PAGE_SHORTCUTS = ("Ctrl+L", "Ctrl+K", "Ctrl+T", "Ctrl+Shift+H", "Ctrl+F")


@dataclass(frozen=True, kw_only=True)
class Commands:
    """What the menus have the window do."""

    add_files: Command
    add_folder: Command
    show_report: Command
    ask_file: Command
    with_rows: Callable[[Callable[[Sequence[Row]], object]], object]
    copy: Command
    correct: Command
    rename_thread: Command
    step: Callable[[int], object]
    overview: Command
    undo: QAction
    removals: Sequence[QAction]
    train: Command
    pages: Mapping[str, Command]
    go_to_documents: Command
    show_source: Command
    theme: Callable[[], str]
    choose_theme: Callable[[str], object]
    zoom: Callable[[int], object]


def fill(window: QMainWindow, asking: Asking, importing: Importing, commands: Commands) -> None:
    bar = window.menuBar()
    _file(bar.addMenu("&File"), window, asking, importing, commands)
    _edit(bar.addMenu("&Edit"), window, asking, commands)
    library = LibraryMenu(window, asking.session, asking, importing)
    command(library, "&Train…", commands.train)
    thread = ThreadMenu(window, asking, commands.rename_thread, commands.step)
    for menu in (thread, library, TaskMenu(window, asking), DecodingMenu(window, asking)):
        bar.addMenu(menu)
    _view(bar.addMenu("&View"), commands)
    _help(bar.addMenu("&Help"), window, asking)


def _file(
    menu: QMenu, window: QMainWindow, asking: Asking, importing: Importing, commands: Commands
) -> None:
    session = asking.session
    command(menu, "&Add Files…", commands.add_files, "Ctrl+O")
    command(menu, "Add &Folder…", commands.add_folder, "Ctrl+Shift+O")
    command(menu, "Add &Note…", lambda: PassageEditor(window, session), "Ctrl+Shift+N")
    command(menu, "Open the Sample &Documents", importing.add_sample)
    menu.addSeparator()
    command(menu, "&Sync Now", importing.sync, "F5")
    command(menu, "&Watched Folders…", lambda: FoldersDialog(window, session, importing))
    command(menu, "Last Import &Report…", commands.show_report)
    menu.addSeparator()
    command(menu, "As&k a File of Questions…", commands.ask_file)
    export = partial(sharing.export, window, session)
    command(menu, "&Export Answers…", partial(commands.with_rows, export), "Ctrl+E")
    menu.addSeparator()
    command(menu, "&Quit", window.close, "Ctrl+Q")


def _edit(menu: QMenu, window: QMainWindow, asking: Asking, commands: Commands) -> None:
    menu.addAction(commands.undo)
    menu.addSeparator()
    command(menu, "&Copy Answer with Citations", commands.copy, "Ctrl+Shift+C")
    command(menu, "Correct This &Answer…", commands.correct, "Ctrl+R")
    command(menu, "C&orrections…", lambda: CorrectionsDialog(window, asking.session))
    command(menu, "&Kept Changes…", lambda: KeptDialog(window, asking.session))
    menu.addSeparator()
    menu.addActions(commands.removals)


def _view(menu: QMenu, commands: Commands) -> None:
    for (name, go), shortcut in zip(commands.pages.items(), _PAGE_SHORTCUTS, strict=True):
        command(menu, f"&{name}", go, shortcut)
    command(menu, "&Documents", commands.go_to_documents, "Ctrl+D")
    menu.addSeparator()
    command(menu, "Source of the &First Passage", commands.show_source, "Ctrl+Return")
    command(menu, "&Overview of the Selected Document", commands.overview, "Ctrl+I")
    menu.addSeparator()
    larger = command(menu, "&Larger Text", partial(commands.zoom, 1))
    larger.setShortcuts([QKeySequence("Ctrl+="), QKeySequence("Ctrl++")])
    command(menu, "Smalle&r Text", partial(commands.zoom, -1), "Ctrl+-")
    command(menu, "&Usual Size", partial(commands.zoom, 0), "Ctrl+0")
    themes = {name.title(): name for name in theme.CHOICES}
    choice(menu.addMenu("The&me"), themes, commands.theme, commands.choose_theme)


def _help(menu: QMenu, window: QMainWindow, asking: Asking) -> None:
    command(menu, "&Manual", partial(ManualDialog, window), "F1")
    command(menu, "&Keyboard Shortcuts", partial(ShortcutsDialog, window), "Ctrl+/")
    command(menu, "&About Citewell", partial(AboutDialog, window, asking.session.library.home))
