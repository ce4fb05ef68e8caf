"""A thread of questions. The window, the command line and the API all ask through one."""

from collections.abc import Callable
from dataclasses import replace

from citewell.core.engine import Engine
from citewell.core.errors import CitewellError
from citewell.core.history.file import History
from citewell.core.progress import SILENT, Progress
from citewell.core.records.answers import Answer
from citewell.core.records.events import Answered, Event, Listener, ignore
from citewell.core.records.questions import Request, Turn
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.system.jobs import Job, OnError, Queue, Result


class Conversation:
    """It gives each question the turns before it, and saves the answers that it `keeps`.

    With `on_unsaved`, a history that can't be written doesn't cost the answer.
    """

    def __init__(
        self,
        engine: Engine,
        open_kb: Callable[[], KnowledgeBase],
        keeps: Callable[[Answer], bool] = lambda answer: False,
        on_unsaved: OnError | None = None,
        thread: str | None = None,
    ) -> None:
        """`open_kb` is called on the thread that answers. Answers are saved in the history's
        `thread`, and otherwise each on its own."""
        self.turns: list[Turn] = []
        self.saved: dict[int, int] = {}  # The id of each turn's entry in the history.
        self.follows_up = True  # Whether the next question is given the turns before it.
        self.job: Job | None = None  # The question in hand, or the latest.
        self._engine, self._open_kb = engine, open_kb
        self._keeps, self._on_unsaved, self._thread = keeps, on_unsaved, thread

    def ask(
        self, request: Request, progress: Progress = SILENT, listener: Listener = ignore
    ) -> Answer:
        return self._answer(*self._begin(request, again=False), listener, progress)

    def submit(
        self, queue: Queue, request: Request, listener: Listener, on_error: OnError, again: bool
    ) -> None:
        """Ask in the background, in place of any question in hand. `again` replaces the last turn.

        Events come on the thread that owns the queue, and stop at a cancel.
        """
        begun = self._begin(request, again)

        def work(job: Job) -> Answer:
            def relay(event: Event) -> None:
                if not isinstance(event, Answered):  # That one comes as the job ends.
                    queue.post(lambda: None if job.cancelled else listener(event))

            return self._answer(*begun, relay, job)

        self.run(queue, work, lambda answer: listener(Answered(answer)), on_error)

    def run(
        self,
        queue: Queue,
        work: Callable[[Job], Result],
        on_done: Callable[[Result], object],
        on_error: OnError,
    ) -> None:
        """Any work on the last question, in place of the work in hand."""
        self.cancel()
        self.job = queue.submit("Searching", work, on_done, on_error)

    def cancel(self) -> None:
        if self.job:
            self.job.cancel()

    def in_context(self, request: Request) -> Request:
        """The last question's request, with the turns that went before that."""
        return replace(request, history=tuple(self.turns[:-1]) if self.follows_up else ())

    def _begin(self, request: Request, again: bool) -> tuple[Request, int]:
        """The turn counts at once, so that a question can be followed up before it is answered.

        A request that brings its own history takes up that thread instead.
        """
        if request.history:
            self.turns = list(request.history)
        if not (again and self.turns):
            self.turns.append(Turn(request.question))
        return self.in_context(request), len(self.turns) - 1

    def _answer(
        self, request: Request, turn: int, listener: Listener, progress: Progress
    ) -> Answer:
        kb = self._open_kb()
        answer = self._engine.ask(kb, request, progress, listener)
        progress.check()
        self.turns[turn] = answer.turn
        self.saved.pop(turn, None)
        if self._keeps(answer):
            self._save(kb, request, answer, turn)
        return answer

    def _save(self, kb: KnowledgeBase, request: Request, answer: Answer, turn: int) -> None:
        try:
            with History(kb.path) as history:
                self.saved[turn] = history.entries.add(request, answer, self._thread)
        except CitewellError as error:
            if self._on_unsaved is None:
                raise
            self._on_unsaved(f"The answer wasn't saved: {error}")
