"""Having the writer write from some texts, as resources/collection-briefs.toml tells it to."""

import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, Literal

from citewell import resources
from citewell.core.answerers.collection.work import Work
from citewell.core.generation import writing
from citewell.core.generation.writing import Sentence
from citewell.core.records.answers import Citation
from citewell.core.records.events import Drafted
from citewell.core.records.statements import Statement
from citewell.core.text.lists import MARKER

Brief = Literal["changes", "draft", "page"]


def written(work: Work, brief: Brief, texts: Iterable[str], request: str) -> list[Sentence]:
    """Give the whole sentences of its reply, none of which has been checked."""
    assert work.writer, "Only Careful writes."
    own = _briefs()[brief]
    message = writing.with_sources(texts, f"{request}\n\n{own['after'].strip()}".strip())
    pieces = work.writer().write(own["instructions"].strip(), message, own["limit"], work.progress)
    text, is_cut_off = writing.streamed(pieces, lambda piece: work.listener(Drafted(piece)))
    return writing.sentences(text)[: -1 if is_cut_off else None]


def summed_up(work: Work, brief: Brief, text: str, sources: Sequence[Citation]) -> list[Statement]:
    """Give those sentences of its summary that the sources bear out, each with its passage."""
    sentences = (MARKER.sub("", each.text) for each in written(work, brief, [text], ""))
    checked = (work.checker.support(each, sources) for each in sentences)
    return [
        Statement(each.text, sources[each.shares.index(max(each.shares))].passage.id)
        for each in checked
        if each.text and not each.text.endswith(":")
    ]


@cache
def _briefs() -> dict[str, Any]:
    return tomllib.loads((resources.FOLDER / "collection-briefs.toml").read_text(encoding="utf-8"))
