"""Choosing a server to write careful answers."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from citewell.app.gui.state.asking import Asking
from citewell.app.gui.widgets.basics import button, named, paragraph, row
from citewell.app.gui.widgets.prompts import Button, Dialog, confirm
from citewell.core.errors import RequestError, describe
from citewell.core.system import servers
from citewell.core.system.jobs import Job

_USUAL = {
    "Ollama": "http://127.0.0.1:11434/v1",
    "LM Studio": "http://127.0.0.1:1234/v1",
    "llama-server": "http://127.0.0.1:8080/v1",
}
_ABOUT = (
    "A model that you already run can write the careful answers. Citewell still weighs and checks "
    "each sentence itself. Nothing is contacted until you list its models or ask a question."
)
_CONSENT = (
    "{} isn't on this computer. For careful answers, your questions and passages from your "
    "documents will be sent to it.{}\n\nAllow that, from now on?"
)
_IN_THE_CLEAR = " They won't be encrypted on the way."


class ServerDialog(Dialog):
    def __init__(self, parent: QWidget, asking: Asking) -> None:
        super().__init__(parent, "Writer's Server", Button.Ok | Button.Cancel)
        self._asking, self._session, request = asking, asking.session, asking.request
        is_chosen = servers.is_server(request.writer)
        self._job: Job | None = None
        self.address = named(QLineEdit(placeholderText=_USUAL["Ollama"]), "Address")
        self.address.setText((is_chosen and request.writer) or "")
        self.model = named(QComboBox(editable=True), "The server's model")
        if typed := self.model.lineEdit():
            typed.setPlaceholderText("Its first")
        self.model.setCurrentText((is_chosen and request.writer_model) or "")
        self._said = paragraph()
        usual = (button(n, partial(self.address.setText, url), "link") for n, url in _USUAL.items())
        models = row(self.model, button("List its models", partial(self._with_consent, self._list)))
        models.setStretch(0, 1)
        form = QFormLayout()
        form.addRow("Address", self.address)
        form.addRow("", row(*usual, None))
        form.addRow("Model", models)
        self.present(paragraph(_ABOUT, "quiet"), form, self._said, None, size=(560, 280))

    def accept(self) -> None:
        self._with_consent(self._use)

    def done(self, result: int) -> None:
        if self._job:
            self._job.cancel()
        super().done(result)

    def _with_consent(self, then: Callable[[str], object]) -> None:
        home, url = self._session.library.home, self.address.text().strip()

        def allow() -> None:
            try:
                servers.allow(home, url)
            except OSError as error:
                self._said.setText(describe(error))
            else:
                then(url)

        try:
            origin = servers.origin(url or "An empty line")
        except RequestError as error:
            self._said.setText(str(error))
            return
        if servers.is_allowed(home, url):
            then(url)
        else:
            text = _CONSENT.format(origin, _IN_THE_CLEAR * origin.startswith("http:"))
            confirm(self, text, "Allow", allow)

    def _use(self, url: str) -> None:
        self._asking.prefer(writer=url, writer_model=self.model.currentText().strip() or None)
        super().accept()

    def _list(self, url: str) -> None:
        def work(_: Job) -> list[str]:
            from citewell.core.models import server_writer

            return server_writer.models(url)

        def show(names: list[str]) -> None:
            self.model.clear()
            self.model.addItems(names)
            self._said.setText("The server answered.")

        self._said.setText("Asking the server…")
        self._job = self._session.viewing.submit("Asking", work, show, self._said.setText)
