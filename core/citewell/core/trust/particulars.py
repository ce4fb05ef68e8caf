"""A code, a day or a number that the question names must be there. A look-alike is no answer."""

import re
from collections.abc import Sequence

from citewell.core.language import amounts, dates
from citewell.core.records.answers import Citation
from citewell.core.store import terms

_LABELLED = re.compile(r"\b([^\W\d_]{2,})(?: no\.?| number|:)? #?(\d{1,12})\b(?![.,:]\d)")


def are_missing(question: str, citations: Sequence[Citation], is_exact: bool) -> bool:
    """`is_exact` for a fact: "Does it end on 3 May?" and "How do I free port 80?" need no match."""
    texts = [f"{c.passage.document}\n{c.passage.heading}\n{c.passage.text}" for c in citations]
    everything = "\n".join(texts)
    if not all(amounts.has_code(everything, code) for code in amounts.codes(question)):
        return True
    if not is_exact:
        return False
    if days := dates.find(question):
        # A range in prose may well cover the day. An entry or a row is about its own day alone.
        passage = citations[0].passage
        own = dates.find(f"{passage.document}\n{' '.join(terms.table_rows(passage.text))}")
        return bool(own) and not any(d.matches(e) for d in days for e in dates.find(texts[0]))
    labels = {label.lower() for label, _ in _LABELLED.findall(texts[0])}
    return any(
        label.lower() in labels and terms.stems(label) and not dates.years(number)
        for label, number in _LABELLED.findall(question)
        if amounts.canonical(number) not in amounts.figures(everything)
    )
