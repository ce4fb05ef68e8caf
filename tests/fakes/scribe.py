"""Answers of every form, made by hand over real passages, for the window to draw."""

import threading
from dataclasses import replace

from citewell.core.records.bodies import Written
from citewell.core.records.events import Drafted, EarlyAnswer
from citewell.core.records.statements import Statement


def written(answer, *sentences, **fields):
    """Each sentence is its text and its weights, with the first the highest; or no weights."""
    ids = [citation.passage.id for citation in answer.citations]
    said = tuple(
        Statement(text, ids[weights.index(max(weights))] if weights else None, weights)
        for text, weights in sentences
    )
    text = " ".join(each.text for each in said)
    cited = tuple(replace(each, quote=None, read=True) for each in answer.citations)
    return replace(
        answer,
        body=Written("Scribe"),
        effort="careful",
        text=text,
        written=text,
        sentences=said,
        citations=cited,
        rivals=(),
        **fields,
    )


class Scribe:
    """It has the engine's answers rewritten, and streams their text until it is let finish."""

    def __init__(self, engine, monkeypatch, rewrite):
        self._ask, self._rewrite = engine.ask, rewrite
        self.may_finish, self.requests = threading.Event(), []
        self.may_finish.set()
        monkeypatch.setattr(engine, "ask", self.ask)

    def ask(self, kb, request, progress, listener=lambda event: None):
        self.requests.append(request)
        quick = self._ask(kb, replace(request, effort="quick"), progress, listener)
        answer = self._rewrite(quick)
        listener(EarlyAnswer(quick))
        for word in (answer.written or "").split():
            listener(Drafted(f"{word} "))
        while not self.may_finish.wait(0.01):
            progress.check()
        return answer
