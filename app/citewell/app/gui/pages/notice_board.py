"""What the window brings up by itself: conflicts, the wrong encoder, costs and spare downloads."""

from PySide6.QtCore import Signal

from citewell.app.gui.state.asking import Asking
from citewell.app.gui.state.importing import Importing
from citewell.app.gui.widgets.notices import Notices
from citewell.app.output import phrases
from citewell.core.models import catalog
from citewell.core.models.catalog import ModelSpec
from citewell.core.records.documents import counted


class NoticeBoard(Notices):
    conflicts_requested = Signal()

    def __init__(self, asking: Asking, importing: Importing) -> None:
        super().__init__()
        self._session, self._downloads = asking.session, asking.downloads
        self._importing = importing
        self._session.contents_changed.connect(self._follow_contents)
        self._downloads.spare_found.connect(self._offer_to_delete)
        for lane in self._session.lanes:
            lane.noticed.connect(self._tell_of_cost)

    def _tell_of_cost(self, text: str) -> None:
        self.put("cost", text, {}, "OK")

    def _follow_contents(self) -> None:
        contents = self._session.contents
        if contents.conflicts:
            text = (
                f"{counted(len(contents.conflicts), 'passage')} that you edited changed in the "
                "file too. Both versions can be cited until you choose."
            )
            self.put("conflicts", text, {"Review": self.conflicts_requested.emit}, "Later")
        else:
            self.remove("conflicts", forget=True)
        if contents.wants_multilingual:
            encoder = next(each for each in catalog.encoders() if each.is_multilingual)
            text = (
                f"Most of '{self._session.path.stem}' isn't in English. The multilingual encoder "
                f"({phrases.size(encoder.megabytes or 0)}) searches it better."
            )
            self.put("language", text, {"Use it…": lambda: self._change(encoder)}, "Not now")
        else:
            self.remove("language")

    def _change(self, encoder: ModelSpec) -> None:
        self.dismiss("language")
        self._importing.estimate_encoder(encoder.name)

    def _offer_to_delete(self, model: ModelSpec, megabytes: int) -> None:
        def delete() -> None:
            self.dismiss("spare")
            self._downloads.delete_spare(model)

        text = (
            f"{model.name} has been converted, so Citewell no longer needs its download "
            f"({phrases.size(megabytes)}). Another program on this computer might."
        )
        self.put("spare", text, {"Delete the download": delete}, "Keep it")
