"""Noticing that another passage gives a different answer."""

from dataclasses import replace

import numpy as np

from citewell.core.generation.reader import Decoded
from citewell.core.language import words
from citewell.core.progress import Progress
from citewell.core.rag import labels
from citewell.core.records.answers import Statement

# Set by judgement. A rival must match the question, be sure of itself, and reject the answer.
_MIN_PRIOR = 0.01
_MIN_LIKELIHOOD = 0.4
_MIN_LABEL_LIKELIHOOD = 0.8
_MAX_AGREEMENT = 0.1
_MAX_OVERLAP = 0.8


def rivals(decoded: Decoded, progress: Progress) -> tuple[Statement, ...]:
    """Each answer that some passage gives in place of the best one, with that passage."""
    asked, attribution, candidates = decoded.prompted, decoded.attribution, decoded.candidates
    best, passages = candidates[0], attribution.passages
    agreement = np.exp(best.log_likelihoods)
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
            (z, attribution.text(other))
            for z in dissenters
            for other in candidates
            if labels.UNKNOWN not in (best.label, other.label)
            and np.exp(other.log_likelihoods[z]) >= _MIN_LABEL_LIKELIHOOD
        ]
    else:
        beams = asked.cache.searches(dissenters, replace(asked.plan.search, beams=1), progress)
        said = [
            (z, text)
            for z, beam in zip(dissenters, beams, strict=True)
            for own in beam.finished
            if own.probability >= _MIN_LIKELIHOOD and (text := attribution.quoted(own.tokens, z))
        ]
    found = [Statement(attribution.text(best), None)]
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
