"""Noticing that another passage gives a different answer."""

from collections.abc import Sequence
from dataclasses import replace

from citewell.core.generation.attribution import Evidence
from citewell.core.generation.prompted import Consultation
from citewell.core.language import words
from citewell.core.progress import Progress
from citewell.core.rag import labels
from citewell.core.rag.candidates import Candidate
from citewell.core.records.answers import Citation, Statement

# Set by judgement. A rival must match the question, be sure of itself, and reject the answer.
_MIN_PRIOR = 0.01
_MIN_LIKELIHOOD = 0.4
_MIN_LABEL_LIKELIHOOD = 0.8
_MAX_AGREEMENT = 0.1
_MAX_OVERLAP = 0.8


def rivals(
    asked: Consultation,
    evidence: Evidence,
    passages: Sequence[Citation],
    candidates: Sequence[Candidate],
    progress: Progress,
) -> tuple[Statement, ...]:
    """Each answer that some passage gives in place of the best one, with that passage."""
    best = candidates[0]
    agreement = best.log_likelihoods.exp()
    room = 1 - agreement - asked.refusals(len(agreement), progress)
    dissenters = [
        z
        for z in range(len(agreement))
        if passages[z].prior >= _MIN_PRIOR
        and agreement[z] < _MAX_AGREEMENT
        and room[z] >= _MIN_LIKELIHOOD
    ]
    if best.label:
        said = [
            (z, evidence.text(other))
            for z in dissenters
            for other in candidates
            if labels.UNKNOWN not in (best.label, other.label)
            and other.log_likelihoods[z].exp() >= _MIN_LABEL_LIKELIHOOD
        ]
    else:
        beams = asked.ledger.searches(dissenters, replace(asked.plan.search, beams=1), progress)
        said = [
            (z, text)
            for z, beam in zip(dissenters, beams, strict=True)
            for own in beam.finished
            if own.probability >= _MIN_LIKELIHOOD and (text := evidence.quoted(own.tokens, z))
        ]
    found = [Statement(evidence.text(best), None)]
    for z, text in said:
        if all(_differ(text, other.text) for other in found):
            found.append(Statement(text, passages[z].passage.id))
    return tuple(found[1:])


def _differ(one: str, other: str) -> bool:
    """ "2027" doesn't differ from "March 2027". "1 March 2027" does from "31 March 2027"."""
    ours, theirs = set(words.normalised(one)), set(words.normalised(other))
    if ours <= theirs or theirs <= ours:
        return False
    has_other_figures = any(character.isdigit() for word in ours ^ theirs for character in word)
    return has_other_figures or words.f1(one, other) < _MAX_OVERLAP
