"""Light and dark colours, and the size of text. A change is instant."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from citewell import resources

CHOICES = ("system", "light", "dark")
ZOOMS = (80, 90, 100, 110, 125, 150, 175, 200)
MARKER, INK = "#ffe27a", "#1b1f24"  # A marker pen reads on both.


@dataclass(frozen=True)
class Colours:
    window: str
    card: str
    side: str
    line: str
    text: str
    quiet: str
    accent: str
    link: str
    warning: str
    lit: str  # Behind a sentence that is pointed at, and its sources.
    code: str
    notice: str


_LIGHT = Colours(
    window="#f6f7f9", card="#ffffff", side="#eceef2", line="#d5d9e0", text="#1b1f24",
    quiet="#5b6470", accent="#1f6feb", link="#195fcc", warning="#8a5300",
    lit="#e0ecff", code="#f0f2f5", notice="#fff3d6",
)  # fmt: skip
_DARK = Colours(
    window="#1b1d21", card="#25282e", side="#16181b", line="#3b4049", text="#e7e9ed",
    quiet="#9ba3af", accent="#2f74de", link="#7db1ff", warning="#f0b85a",
    lit="#23395c", code="#17191c", notice="#3a2f18",
)  # fmt: skip

_SIZES = {"small": 0.92, "size": 1.0, "reading": 1.1, "medium": 1.22, "large": 1.7}
_SHEET = """
QWidget {{ font-size: {size}pt; }}
#sidebar {{ background: {c.side}; }}
DocumentList {{ background: {c.side}; border: none; outline: none; }}
DocumentList::item {{ padding: 3px 2px; border-radius: 6px; border: 1px solid transparent; }}
DocumentList::item:selected {{ background: {c.line}; color: {c.text}; }}
DocumentList::item:focus {{ border-color: {c.link}; }}
QComboBox QAbstractItemView {{
    background: {c.card}; selection-background-color: {c.accent}; selection-color: white; }}
QComboBox {{ combobox-popup: 0; }}
PassageCard {{ border: 1px solid {c.line}; border-radius: 8px; }}
PassageCard[open="true"] {{ background: {c.card}; }}
PassageCard[lit="true"] {{ background: {c.lit}; border-color: {c.link}; }}
#notice {{ background: {c.notice}; border-bottom: 1px solid {c.line}; }}
#prose, #aside {{ background: transparent; border: none; }}
#prose {{ font-size: {reading}pt; }}
#heading {{ font-size: {medium}pt; font-weight: 600; }}
#asked {{ font-size: {reading}pt; background: {c.line}; border-radius: 12px; padding: 7px 10px; }}
#doubtful {{ font-size: {large}pt; font-style: italic; color: {c.warning}; }}
#small, #weight, #match {{ font-size: {small}pt; }}
#small, #match {{ color: {c.quiet}; }}
#weight {{ font-weight: 600; }}
#source_pane {{ background: {c.side}; }}
#composer {{ border-top: 1px solid {c.line}; }}
#card {{ background: {c.card}; border: 1px solid {c.line}; border-radius: 8px; }}
#quiet, #section {{ color: {c.quiet}; }}
#section, #strong {{ font-weight: 600; }}
#title {{ font-size: {large}pt; font-weight: 600; }}
#warning {{ color: {c.warning}; }}
#badge {{ color: {c.warning}; border: 1px solid {c.warning}; border-radius: 4px; padding: 0 4px; }}
#question {{ font-size: {medium}pt; padding: 8px 10px; }}
QLineEdit {{ background: {c.card}; border: 1px solid {c.line}; border-radius: 6px; padding: 5px; }}
QLineEdit:focus, QPushButton:focus {{ border-color: {c.link}; }}
QPushButton {{
    background: {c.card}; border: 1px solid {c.line}; border-radius: 6px; padding: 6px 14px;
    outline: none; }}
QPushButton:hover {{ border-color: {c.quiet}; }}
QPushButton:disabled {{ color: {c.quiet}; background: transparent; }}
QPushButton#primary {{ background: {c.accent}; border-color: {c.accent}; color: white; }}
QPushButton#primary:focus {{ border-color: {c.text}; }}
QPushButton#link {{
    background: transparent; border-color: transparent; color: {c.link}; padding: 2px 5px; }}
QPushButton#link:hover {{ border-color: {c.line}; }}
QPushButton#fold {{ background: transparent; border-color: transparent; padding: 3px; }}
QPushButton#fold:hover {{ border-color: {c.line}; }}
QPushButton#fold:focus {{ border-color: {c.link}; }}
QPushButton#choice {{ background: transparent; border-color: transparent; padding: 2px 10px; }}
QPushButton#choice:checked {{ background: {c.lit}; color: {c.link}; }}
QPushButton#choice:focus {{ border-color: {c.link}; }}
QPushButton#suggestion {{ text-align: left; padding: 6px 10px; }}
QPushButton#narrow {{ padding: 6px 4px; }}
QPushButton#tool {{ padding: 3px 0; min-width: 28px; }}
QPushButton#source {{
    background: transparent; border-color: transparent; color: {c.link}; padding: 2px;
    font-weight: 600; text-align: left; }}
QPushButton#source:hover {{ text-decoration: underline; }}
QPushButton#source:focus, QPushButton#link:focus {{ border-color: {c.link}; }}
QPushButton#link:disabled {{ color: {c.quiet}; }}
QComboBox, QDateEdit, QSpinBox {{
    background: {c.card}; border: 1px solid {c.line}; border-radius: 6px; padding: 5px 8px; }}
QComboBox:focus, QDateEdit:focus, QSpinBox:focus, QPlainTextEdit:focus, QTableView:focus {{
    border-color: {c.link}; }}
QSpinBox::up-button, QSpinBox::down-button {{ width: 0; border: none; }}
QComboBox::drop-down, QDateEdit::drop-down {{ border: none; width: 24px; }}
QComboBox::down-arrow, QDateEdit::down-arrow {{ image: url("{images}/arrow.svg"); }}
QRadioButton::indicator, QListView::indicator, QCheckBox::indicator {{
    width: 13px; height: 13px; background: {c.card}; border: 1px solid {c.quiet};
    border-radius: 4px; }}
QRadioButton::indicator {{ border-radius: 7px; }}
QRadioButton::indicator:checked, QListView::indicator:checked, QCheckBox::indicator:checked {{
    background: {c.accent}; border-color: {c.accent}; image: url("{images}/tick.svg"); }}
QListView::indicator:indeterminate {{
    background: {c.accent}; border-color: {c.accent}; image: url("{images}/dash.svg"); }}
QScrollBar {{ background: transparent; }}
QScrollBar:vertical {{ width: 14px; }}
QScrollBar:horizontal {{ height: 14px; }}
QScrollBar::handle {{ background: {c.line}; border-radius: 3px; }}
QScrollBar::handle:vertical {{ margin: 0 1px 0 6px; min-height: 32px; }}
QScrollBar::handle:horizontal {{ margin: 6px 0 1px 0; min-width: 32px; }}
QScrollBar::handle:disabled {{ background: transparent; }}
QScrollBar::handle:hover {{ background: {c.quiet}; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QPlainTextEdit, QTextBrowser {{
    background: {c.card}; border: 1px solid {c.line}; border-radius: 6px; }}
QScrollArea, QTabWidget::pane {{ border: none; }}
QTabWidget::tab-bar {{ left: 12px; }}
QTabBar::tab {{
    padding: 9px 12px; color: {c.quiet}; font-weight: 600; border-bottom: 2px solid transparent; }}
QTabBar::tab:selected {{ color: {c.text}; border-color: {c.accent}; }}
QTableView {{ border: 1px solid {c.line}; gridline-color: {c.window}; }}
QHeaderView {{ background: {c.card}; }}
QHeaderView::section, QTableCornerButton::section {{
    background: {c.card}; color: {c.quiet}; border: none; padding: 4px 6px; }}
QProgressBar {{ background: {c.line}; border: none; border-radius: 3px; max-height: 6px; }}
QProgressBar::chunk {{ background: {c.accent}; border-radius: 3px; }}
QSplitter::handle {{ background: {c.line}; }}
QStatusBar {{ border-top: 1px solid {c.line}; }}
QStatusBar::item {{ border: none; }}
"""


def colours() -> Colours:
    """Give the present theme's colours, for what a style sheet can't reach."""
    return _DARK if QApplication.palette().window().color().lightness() < 128 else _LIGHT


class Theme(QObject):
    def __init__(self, parent: QObject, choice: str, zoom: int) -> None:
        super().__init__(parent)
        self.zoom = zoom if zoom in ZOOMS else 100
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self.choose(choice)

    def choose(self, choice: str) -> None:
        self.choice = choice if choice in CHOICES else "system"
        schemes = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
        # Where the platform supports it, this makes the title bar and file dialogs follow.
        QApplication.styleHints().setColorScheme(schemes.get(choice, Qt.ColorScheme.Unknown))
        self._apply()

    def zoom_by(self, steps: int) -> None:
        """Make text larger or smaller by some steps. With 0, go back to the system's size."""
        at = max(0, min(ZOOMS.index(self.zoom) + steps, len(ZOOMS) - 1))
        self.zoom = ZOOMS[at] if steps else 100
        self._apply()

    def _apply(self) -> None:
        system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        is_dark = system_is_dark if self.choice == "system" else self.choice == "dark"
        chosen, system = _DARK if is_dark else _LIGHT, QApplication.font().pointSizeF()
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.setPalette(_palette(chosen))
        images = resources.FOLDER.as_posix()
        sizes = {name: round(system * self.zoom * by / 100, 1) for name, by in _SIZES.items()}
        application.setStyleSheet(_SHEET.format(c=chosen, images=images, **sizes))


def _palette(colours: Colours) -> QPalette:
    palette, role = QPalette(QColor(colours.card), QColor(colours.window)), QPalette.ColorRole
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for colour, roles in (
        (colours.text, texts),
        (colours.card, (role.Base, role.ToolTipBase)),
        (colours.window, (role.AlternateBase,)),
        (colours.accent, (role.Highlight, role.Accent)),
        (colours.link, (role.Link,)),
        (colours.quiet, (role.PlaceholderText,)),
        ("white", (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.quiet))
    return palette
