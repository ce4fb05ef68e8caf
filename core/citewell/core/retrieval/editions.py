"""Finding the two versions of a document that a question means."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from citewell.core.language import periods, versions
from citewell.core.retrieval import picking
from citewell.core.retrieval.holdings import Holding
from citewell.core.store.knowledge_base import KnowledgeBase

# They say which version is meant, whether or not its name has them.
_AGE = re.compile(
    r"\b(?:old|new)(?:er|est)?\b|\b(?:latest|current|previous|original|revised|updated|earlier|later"
    r"|two|both)\b|\b(?:last|this) year['’]?s\b",
    re.IGNORECASE,
)
_OLDER, _NEWER = {"old", "draft", "original", "previous"}, {"new", "final", "revised", "updated"}


def two(
    kb: KnowledgeBase, holdings: Sequence[Holding], phrases: Sequence[str]
) -> tuple[Holding, Holding] | None:
    """Give the older and the newer, or None unless the phrases point to exactly one such pair.

    One phrase means the newest two of what it names. Two may share their words, as "the 2024" and
    "the 2026 policy" do.
    """
    by_name = {each.name.casefold(): each for each in holdings}
    said = [word for phrase in phrases for word in (phrase, *phrase.split())]
    files = list(dict.fromkeys(by_name[e.casefold()] for e in said if e.casefold() in by_name))
    if len(files) == 2:
        return _in_order(files)
    sides = [side for phrase in phrases or [""] for side in _meant(kb, holdings, phrase)]
    if len(sides) >= 2 and len(sides[-2]) == len(sides[-1]) == 1 and sides[-2] != sides[-1]:
        pair = [*sides[-2], *sides[-1]]
        return _in_order(pair) if _are_versions(*pair) else None
    families = _families(holdings)
    fitting = [f for f in families if all(set(side).intersection(f) for side in sides)]
    if len(fitting) != 1:
        return None
    (family,) = fitting
    singled = [own[0] for side in sides if len(own := [e for e in family if e in side]) == 1]
    singled = sorted(set(singled), key=family.index)
    if len(singled) == 1:  # "What changed in v2" looks back, and "since the first" forward.
        at = family.index(singled[0])
        singled = [family[at - 1], family[at]] if at else [family[0], family[-1]]
    old, new = (singled or family)[-2:]
    return old, new


def _meant(kb: KnowledgeBase, holdings: Sequence[Holding], phrase: str) -> list[list[Holding]]:
    """Give what a phrase may mean: once for each time that it names, as "2024 and 2026" does."""
    plain = _AGE.sub("", phrase)
    times = [periods.period(periods.spelt(span.first)) for span in periods.find(plain)]
    found = picking.named(
        kb, holdings, " ".join(periods.words_without_times(plain)) if times else plain
    )
    return [picking.dated(found, each) for each in times] or [found]


def _families(holdings: Sequence[Holding]) -> list[list[Holding]]:
    """Group the versions of each document, oldest first. A diary's days aren't versions."""
    groups: dict[str, list[Holding]] = {}
    for each in holdings:
        groups.setdefault(_series(each), []).append(each)
    return [sorted(own, key=_age) for name, own in groups.items() if name and len(own) > 1]


def _series(holding: Holding) -> str:
    names = PurePath(holding.name).stem, holding.title
    return next(
        filter(None, (versions.series(_AGE.sub("", e.replace("_", " "))) for e in names)), ""
    )


def _are_versions(one: Holding, other: Holding) -> bool:
    titles = {versions.series(each.title) for each in (one, other)}
    return (_series(one) == _series(other) != "") or (len(titles) == 1 and titles != {""})


def _in_order(pair: Sequence[Holding]) -> tuple[Holding, Holding]:
    """They stay as they were named, unless their names or dates say otherwise."""
    old, new = sorted(pair, key=lambda each: _age(each)[:-1])
    return old, new


def _age(holding: Holding) -> tuple[object, ...]:
    """Go by a date, a number or a word in its name, and then by its text's or file's date."""
    name = re.sub(r"[\W_]+", " ", PurePath(holding.name).stem.lower())
    label, own = (
        each.first.toordinal() if each else 0 for each in (holding.label_date, holding.own_date)
    )
    word = bool(_NEWER.intersection(name.split())) - bool(_OLDER.intersection(name.split()))
    return (
        label,
        tuple(map(int, re.findall(r"\d{1,9}", name))),
        word,
        own,
        holding.document.modified,
    )
