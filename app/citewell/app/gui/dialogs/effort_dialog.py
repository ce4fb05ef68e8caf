"""Choosing Quick or Careful, with what each would download."""

from PySide6.QtWidgets import QButtonGroup, QRadioButton, QWidget

from citewell.app.gui.state.downloads import Offer
from citewell.app.gui.widgets.basics import Item, button, column, paragraph
from citewell.app.gui.widgets.prompts import Button, Dialog
from citewell.app.output import phrases
from citewell.core.models import catalog
from citewell.core.records.questions import Effort

_ABOUT = (
    "Citewell answers with models that it downloads once, and then runs on this computer. You can "
    "change your choice at any time, beneath the question box."
)
_TOO_SMALL = " It wants 8 GB of memory and four cores, and may be slow on this computer."


class EffortDialog(Dialog):
    def __init__(self, parent: QWidget, offer: Offer) -> None:
        super().__init__(parent, "Quick or Careful", Button.Cancel)
        self._offer, recommended = offer, catalog.recommended_effort()
        self.buttons.button(Button.Cancel).setText("Not now")
        self.choices, self._group = dict[str, QRadioButton](), QButtonGroup(self)
        self._go = button("", self.accept, "primary")
        self._go.setDefault(True)
        self.buttons.addButton(self._go, self.buttons.ButtonRole.ActionRole)
        content: list[Item] = [paragraph(_ABOUT)]
        for effort, megabytes in offer.sizes.items():
            size = f"{phrases.size(megabytes)} to download" if megabytes else "already here"
            advice = " (recommended for this computer)" * (effort == recommended)
            self.choices[effort] = choice = QRadioButton(f"{effort.title()}: {size}{advice}")
            self._group.addButton(choice)
            about = phrases.EFFORTS[effort] + _TOO_SMALL * ("careful" == effort != recommended)
            indented = column(paragraph(about, "quiet"))
            indented.setContentsMargins(22, 0, 0, 4)
            content += [choice, indented]
        self._group.buttonToggled.connect(self._update)
        self.choices[offer.effort].setChecked(True)
        self.accepted.connect(lambda: offer.then(self._chosen()))
        self.present(*content, None, size=(560, 300))
        self.choices[offer.effort].setFocus()

    def _chosen(self) -> Effort:
        return next(each for each in self._offer.sizes if self.choices[each].isChecked())

    def _update(self) -> None:
        if self._group.checkedButton():
            effort = self._chosen()
            megabytes = self._offer.sizes[effort]
            download = f"Download {phrases.size(megabytes)}"
            self._go.setText(download if megabytes else f"Use {effort.title()}")
