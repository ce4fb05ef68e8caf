"""Which documents a phrase means: "the council minutes", "my PDFs from 2025", "each contract".

Every word of the phrase must be accounted for, so that nothing is counted on a guess.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from citewell.core.language import periods
from citewell.core.language.kinds import known, stems_of
from citewell.core.records.scopes import Period
from citewell.core.retrieval.holdings import Holding
from citewell.core.store.knowledge_base import KnowledgeBase

_SHORTEST_ABBREVIATION = 4  # Letters, as in "comms" and "specs".


@dataclass(frozen=True)
class Picked:
    holdings: tuple[Holding, ...]
    labelled: tuple[str, ...] = ()  # The words that names, titles, folders or types matched.
    mentioned: tuple[str, ...] = ()  # Those that only the documents' text has.
    is_a_kind: bool = False  # It has a word for documents, as "files" and "invoices" are.

    def explained(self) -> str:
        """Say how they were picked, or nothing if they are simply all there are."""
        ways = {
            f"match “{' '.join(self.labelled)}” by name, title, folder or type": self.labelled,
            f"mention “{' '.join(self.mentioned)}”": self.mentioned,
        }
        said = " and ".join(way for way, words in ways.items() if words)
        return f"These are the documents that {said}." if said else ""


def pick(
    kb: KnowledgeBase, among: Sequence[Holding], phrase: str, *, is_loose: bool = False
) -> Picked:
    """Narrow the holdings by each word in turn. Any time in the phrase is left to `dated`.

    If it `is_loose`, a word for a kind of document may go unmatched, since people call a PDF "the
    paper" whatever its title says, and a word may be short for one in a name.
    """
    kinds, left = known(), list(among)
    words = {stem: word for word in periods.words_without_times(phrase) for stem in stems_of(word)}
    labelled, mentioned = list[str](), list[str]()
    telling = [stem for stem in words if stem not in kinds.any]
    having = {stem: _labelled(among, stem, is_loose) for stem in telling}
    # The words of the label that fits best go first. Another may be only in that document's text.
    best = [e for e, _ in Counter(chain.from_iterable(having.values())).most_common(1)]
    for stem in sorted(telling, key=lambda s: (set(best).isdisjoint(having[s]), s in kinds)):
        if found := _labelled(left, stem, is_loose):
            labelled.append(stem)
        elif stem in kinds:
            found = left * is_loose
        else:
            ids = kb.keywords.mentions(words[stem], {each.document.id for each in left}, ())
            mentioning = {each.document_id for each in kb.passages.get(ids)}
            found = [each for each in left if each.document.id in mentioning]
            mentioned.append(stem)
        left = found
    typed = {stem: word for word in reversed(phrase.split()) for stem in stems_of(word)}
    by_label, by_text = (
        tuple(dict.fromkeys(typed.get(stem, words[stem]) for stem in telling if stem in each))
        for each in (labelled, mentioned)
    )
    return Picked(tuple(left), by_label, by_text, is_a_kind=any(stem in kinds for stem in words))


def named(kb: KnowledgeBase, among: Sequence[Holding], phrase: str) -> list[Holding]:
    """Find the documents that a phrase for one may mean, with any date that it gives."""
    exact = [each for each in among if each.document.name.casefold() == phrase.casefold()]
    if exact:
        return exact
    picked, period = pick(kb, among, phrase, is_loose=True), periods.period(phrase)
    found = dated(picked.holdings, period)
    return found if picked.labelled or period or len(found) == 1 or not picked.mentioned else []


def dated(holdings: Sequence[Holding], period: Period | None) -> list[Holding]:
    return [each for each in holdings if period is None or period.overlaps(each.date)]


def is_for_mail(phrase: str) -> bool:
    return any("mbox" in known().endings.get(stem, ()) for stem in stems_of(phrase))


def _labelled(holdings: Sequence[Holding], stem: str, is_loose: bool = False) -> list[Holding]:
    """A folder that is named for it settles the matter: "minutes" aren't "meeting-rules.md"."""
    alike, endings = {stem, *known().titles.get(stem, ())}, known().endings.get(stem, ())
    is_a_title = stem in known().titles
    is_short_for = is_loose and len(stem) >= _SHORTEST_ABBREVIATION and stem.isalpha()
    filed = [each for each in holdings if stem in each.places]
    filed = filed or [each for each in holdings if alike & each.places]
    if filed and stem in known():
        return filed
    return [
        each
        for each in holdings
        if stem in each.places
        or each.ending in endings
        or (alike & each.labels and (is_loose or not endings))
        or (is_a_title and alike & each.masthead)
        or (is_short_for and any(label.startswith(stem) for label in each.labels))
    ]
