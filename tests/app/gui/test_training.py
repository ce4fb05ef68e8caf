"""The Train dialog, with the real command in its own process, on tiny models."""

import pytest

from citewell.app.gui.dialogs.train_dialog import ENOUGH_CORRECTIONS
from citewell.core.engine import Engine
from citewell.core.history.file import History
from tests.fakes import school


@pytest.fixture
def engine():
    return Engine()


def test_corrections_train_a_model_while_asking_goes_on(shelf, user, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_ASSETS_CACHE", str(tmp_path / "assets"))
    user.window.asking.choose(model=school.enrol(shelf, tmp_path), k=2)
    training, user.patience = user.window.training, 300
    user.choose("Knowledge Base", "Train")
    assert not user.dialog().from_corrections.isEnabled()

    (tmp_path / "bad.csv").write_text("question,answer\nWho?,Ann\n")
    user.dialog().file.setText(str(tmp_path / "bad.csv"))
    user.click("Start")
    user.wait(lambda: user.sees("row 2: The pairs end here"))

    with History(shelf.kb.path) as history:
        for pair in school.PAIRS[:ENOUGH_CORRECTIONS]:
            history.corrections.save(pair.question, "answer", "g", (), None)
    user.session.edited.emit()
    user.settle()
    user.dialog().from_corrections.click()
    user.click("Start")
    user.click("Cancel training")
    assert (training.is_running, user.sees("Cancelled.")) == (False, True)

    user.window.asking.prefer(task="answer")  # These tiny models come with no reranker.
    user.click("Start")
    assert (len(user.ask("b c d").citations), training.is_running) == (2, True)
    user.wait(lambda: not training.is_running)
    assert (user.sees("before"), len(user.dialog().curve.points)) == (True, 14 + 4)
    model = training.report.model
    user.click("Use this model")
    assert (user.window.asking.request.model, len(user.answer().citations)) == (model, 2)
    user.choose("Decoding", "Model")
    assert user.dialog().table.model().rows[-1].name == model
