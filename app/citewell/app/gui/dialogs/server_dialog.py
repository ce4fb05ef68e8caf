"""Choosing a server to write careful answers."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from citewell.app.gui.state.asking import Asking
from citewell.app.gui.widgets.basics import button, named, paragraph, row
from citewell.app.gui.widgets.prompts import Button, Dialog, confirm
from citewell.core.errors import RequestError, describe
from citewell.core.system import servers
from citewell.core.system.jobs import Job

if TYPE_CHECKING:
    from citewell.core.models.server_models import ServerModel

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
_FORWARDED = (
    "The server runs {} on another computer. For careful answers, your questions and passages from "
    "your documents will be sent there.\n\nAllow that, from now on?"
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
            typed.setPlaceholderText("Its first on this computer")
        self.model.setCurrentText((is_chosen and request.writer_model) or "")
        self.key_env = named(
            QLineEdit(placeholderText="The environment variable that holds it, if one is needed"),
            "The API key's environment variable",
        )
        self.key_env.setText((is_chosen and request.writer_key_env) or "")
        self._forwarded: set[str] = set()  # Of the models that were last listed.
        self._said = paragraph()
        usual = (button(n, partial(self.address.setText, url), "link") for n, url in _USUAL.items())
        models = row(self.model, button("List its models", partial(self._with_consent, self._list)))
        models.setStretch(0, 1)
        form = QFormLayout()
        form.addRow("Address", self.address)
        form.addRow("", row(*usual, None))
        form.addRow("API key in", self.key_env)
        form.addRow("Model", models)
        self.present(paragraph(_ABOUT, "quiet"), form, self._said, None, size=(560, 320))

    def accept(self) -> None:
        self._with_consent(self._use)

    def done(self, result: int) -> None:
        if self._job:
            self._job.cancel()
        super().done(result)

    def _with_consent(self, then: Callable[[str], object]) -> None:
        """Call `then` with the typed address, once it is valid and may be sent text."""
        home, url = self._session.library.home, self.address.text().strip()
        try:
            origin = servers.origin(url or "An empty line")
            servers.api_key(self._key_env())
        except RequestError as error:
            self._said.setText(str(error))
            return
        if servers.is_allowed(home, url):
            then(url)
        else:
            text = _CONSENT.format(origin, _IN_THE_CLEAR * origin.startswith("http:"))
            self._ask(text, partial(servers.allow, home, url), partial(then, url))

    def _ask(self, text: str, record: Callable[[], None], then: Callable[[], object]) -> None:
        """Ask for consent. If it is given, `record` saves it, and `then` goes on."""

        def allow() -> None:
            try:
                record()
            except OSError as error:
                self._said.setText(describe(error))
            else:
                then()

        confirm(self, text, "Allow", allow)

    def _key_env(self) -> str | None:
        return self.key_env.text().strip() or None

    def _use(self, url: str) -> None:
        home, model = self._session.library.home, self.model.currentText().strip()

        def use() -> None:
            choice = {"writer_model": model or None, "writer_key_env": self._key_env()}
            self._asking.prefer(writer=url, **choice)
            Dialog.accept(self)

        is_forwarded = model in self._forwarded or servers.is_cloud_name(model)
        if is_forwarded and not servers.is_forwarding_allowed(home, url, model):
            self._ask(
                _FORWARDED.format(model), partial(servers.allow_forwarding, home, url, model), use
            )
        else:
            use()

    def _list(self, url: str) -> None:
        key_env = self._key_env()

        def work(_: Job) -> list["ServerModel"]:
            from citewell.core.models import server_client, server_models

            return server_models.chat_models(server_client.Server(url, key_env))

        def show(models: list["ServerModel"]) -> None:
            self._forwarded = {each.name for each in models if each.is_forwarded}
            self.model.clear()
            self.model.addItems([each.name for each in models])
            said = "The server answered." if models else "The server has no model that can chat."
            if self._forwarded:
                said += f" It runs these on another computer: {', '.join(sorted(self._forwarded))}."
            self._said.setText(said)

        self._said.setText("Asking the server…")
        self._job = self._session.viewing.submit("Asking", work, show, self._said.setText)
