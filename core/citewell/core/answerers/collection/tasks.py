"""The tasks of a list with tick boxes: which are open, which are done, and whether one is."""

import re
from collections.abc import Iterator

from citewell.core.answerers.collection.work import Work
from citewell.core.language import kinds, tokens
from citewell.core.records.answers import Answer
from citewell.core.records.documents import counted
from citewell.core.retrieval import spans
from citewell.core.retrieval.spans import Span

_BOX = re.compile(r"(?:[-*] |\d+\. )\[(?P<tick> |selected|x|X)\] ")
_OF_ANY_LIST = "task todo to-do list checklist item"


def listing(work: Work) -> Answer | None:
    """What is left in a list that is named by its document, its heading or its own words."""
    wanted = set(kinds.stems_of(f"{work.subject} {work.phrase}"))
    wanted -= set(kinds.stems_of(_OF_ANY_LIST))
    tasks = [
        (line, is_done)
        for line, is_done, lead in _tasks(work)
        if wanted.issubset(
            kinds.stems_of(f"{line.passage.document} {line.passage.heading} {lead} {line.text}")
        )
    ]
    if not (tasks and work.errand.is_understood):
        return None
    state = "done" if work.errand.job == "done_tasks" else "open"
    found = [line for line, is_done in tasks if is_done == (state == "done")]
    if not found:
        return work.decline(f"Of {counted(len(tasks), 'task')}, none is {state}.")
    lines = [f"{len(found):,} of {counted(len(tasks), 'task')} {state}:", *map(_text, found)]
    return work.quote(found, headline="\n".join(lines))


def whether_done(work: Work) -> Answer | None:
    """Only a task that has all of the question's words, and few others, can answer it."""
    found = [
        (line, is_done)
        for line, is_done, _ in _tasks(work, work.subject)
        if tokens.coverage(work.subject, _text(line)) == 1
        and tokens.coverage(_text(line), work.subject) > 0.5
    ]
    if len({is_done for _, is_done in found}) != 1 or work.plan.scope.period:
        return None
    is_done, asks_if_needed = (
        found[0][1],
        "need" in tokens.stems(work.plan.text.replace(work.subject, "")),
    )
    return work.quote(
        [line for line, _ in found], headline="yes" if is_done != asks_if_needed else "no"
    )


def _tasks(work: Work, words: str = "") -> Iterator[tuple[Span, bool, str]]:
    """Give each task, whether it is done, and the line that its list stands under."""
    passages = work.passages(work.holdings, " ".join(tokens.telling_words(words)))
    for passage in (each for each in passages if "] " in each.text):
        lead = ""
        for line in spans.lines([passage]):
            if box := _BOX.match(line.text):
                yield line, box["tick"] != " ", lead
            elif not line.marker:
                lead = line.text


def _text(task: Span) -> str:
    return _BOX.sub("", task.text, count=1)
