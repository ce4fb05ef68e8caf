"""The view of the documents. A click on a folder's arrow, or Left and Right, opens and shuts it."""

from PySide6.QtCore import QModelIndex, QRect, Qt
from PySide6.QtGui import QBrush, QFont, QIcon, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from citewell.app.gui.item_models.document_model import DocumentModel
from citewell.app.gui.item_models.table_model import Index
from citewell.app.gui.state.listing import Group, ListedDocument
from citewell.app.gui.widgets.basics import icon

_ARROW, _INDENT = 16, 22
_PENDING = " indexing"
_LEAST_TITLE = 10  # Characters. Less of a title would tell nothing.


class DocumentList(QListView):
    def __init__(self, model: DocumentModel) -> None:
        super().__init__(uniformItemSizes=True)
        self._model = model
        self.setAccessibleName("Documents")
        self.setModel(model)
        self.setItemDelegate(_Indented(self, model))
        self.setLayoutMode(QListView.LayoutMode.Batched)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        model.outdated.connect(self.viewport().update)
        self.activated.connect(self._toggle)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if event.position().x() < _ARROW and self._group(index):
            self._toggle(index)
        else:
            super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        group = self._group(self.currentIndex())
        if group and event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            if self._model.is_open(group) == (event.key() == Qt.Key.Key_Left):
                self._toggle(self.currentIndex())
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):  # macOS would start an edit.
            self.activated.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _group(self, index: QModelIndex) -> Group | None:
        item = self._model.rows[index.row()] if index.isValid() else None
        return item if isinstance(item, Group) else None

    def _toggle(self, index: QModelIndex) -> None:
        if group := self._group(index):
            row = index.row()
            self._model.toggle(group)
            self.setCurrentIndex(self._model.index(row))


class _Indented(QStyledItemDelegate):
    def __init__(self, view: QListView, model: DocumentModel) -> None:
        super().__init__(view)
        self._model = model
        self._arrows: dict[bool, QIcon] = {True: icon("arrow"), False: icon("right")}

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        """Indent the row. Qt places the tick box by this too, so clicks land where it is drawn."""
        super().initStyleOption(option, index)
        is_folder = isinstance(self._model.rows[index.row()], Group)
        if self._model.has_folders:
            option.rect = option.rect.adjusted(_ARROW if is_folder else _INDENT, 0, 0, 0)
        if is_folder:
            option.font.setWeight(QFont.Weight.DemiBold)
            option.textElideMode = Qt.TextElideMode.ElideLeft
        else:
            option.text = ""  # `paint` sets it, in two colours.

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        item, box = self._model.rows[index.row()], option.rect
        if isinstance(item, Group):
            place = QRect(box.left() + 1, box.center().y() - 5, 12, 12)
            self._arrows[self._model.is_open(item)].paint(painter, place)
        else:
            self._paint_name(painter, option, index, item)

    def _paint_name(
        self, painter: QPainter, option: QStyleOptionViewItem, index: Index, item: ListedDocument
    ) -> None:
        """Draw a document's name, and then its title in grey as far as there is room."""
        own = QStyleOptionViewItem(option)
        self.initStyleOption(own, index)
        part, metrics = QStyle.SubElement.SE_ItemViewItemText, own.fontMetrics
        box = own.widget.style().subElementRect(part, own, own.widget).adjusted(3, 0, 0, 0)
        if item.document.pending:
            box.setRight(box.right() - metrics.horizontalAdvance(_PENDING))
            end = QRect(box.topRight(), own.rect.bottomRight())
            _draw(painter, end, _PENDING, own.palette.placeholderText())
        name = item.shortened(lambda text: metrics.horizontalAdvance(text) <= box.width())
        _draw(painter, box, name, own.palette.text())
        box.setLeft(box.left() + metrics.horizontalAdvance(f"{item.document.name}  "))
        if box.width() >= _LEAST_TITLE * metrics.averageCharWidth():
            _draw(painter, box, item.title, own.palette.placeholderText())


def _draw(painter: QPainter, box: QRect, text: str, ink: QBrush) -> None:
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, box.width() + 1)
    painter.setPen(ink.color())
    painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shown)
