"""Having the writer write from some texts, as resources/collection-briefs.toml tells it to."""

import tomllib
from collections.abc import Iterable
from functools import cache
from typing import Any, Literal

from citewell import resources
from citewell.core.answerers.collection.work import Work
from citewell.core.generation import writing
from citewell.core.generation.writing import Sentence
from citewell.core.records.events import Drafted

Brief = Literal["changes", "draft"]


def written(work: Work, brief: Brief, texts: Iterable[str], request: str) -> list[Sentence]:
    """Give the whole sentences of its reply, none of which has been checked."""
    assert work.writer, "Only Careful writes."
    own = _briefs()[brief]
    message = writing.with_sources(texts, f"{request}\n\n{own['after'].strip()}".strip())
    pieces = work.writer().write(own["instructions"].strip(), message, own["limit"], work.progress)
    text, is_cut_off = writing.streamed(pieces, lambda piece: work.listener(Drafted(piece)))
    return writing.sentences(text)[: -1 if is_cut_off else None]


@cache
def _briefs() -> dict[str, Any]:
    return tomllib.loads((resources.FOLDER / "collection-briefs.toml").read_text(encoding="utf-8"))
