"""A reply, a notice or a checklist from the documents, with each sentence of fact checked."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from citewell.core.answerers.collection import briefs
from citewell.core.answerers.collection.work import Work, as_source
from citewell.core.generation.source_text import text_of
from citewell.core.generation.writing import Sentence
from citewell.core.language import amounts, tokens
from citewell.core.records.answers import Answer, Citation, Reply
from citewell.core.records.bodies import Composed
from citewell.core.records.documents import counted
from citewell.core.records.events import PassagesFound
from citewell.core.records.plans import Plan
from citewell.core.records.sources import Source
from citewell.core.records.statements import Statement
from citewell.core.retrieval import gathering, scoring, spans
from citewell.core.text.lists import MARKER
from citewell.core.trust.checker import as_evidence
from citewell.core.understanding import errands

UNSUPPORTED = "[unsupported]"
NEEDS_CAREFUL = "Writing a draft needs Careful. Choose it, or add --effort careful, and ask again."

_THEN = " Then: "  # Between the request for a draft and each change that was asked for.
_BLANK = re.compile(r"\[[^\]\d\n]*\]")  # For the person to fill in. One with a figure is a claim.
_OF_THE_WRITER = re.compile(r"\b(?:I|[Mm]y|me)\b")
_OPENING_END = re.compile(r"[,:] | that ")
# Of a claim's words, the share that its sources must have. The check forgives an added instruction.
_LEAST_COVERAGE = 0.6
_LONGEST_OPENING = 8  # Words.
_LONGEST_WORDING = 25  # Words. A longer sentence has room for a claim, however politely it opens.


def first(work: Work) -> Answer | None:
    """Write a draft. A saved follow-up comes here too, with the changes that it asked for."""
    return _draft(work, work.plan.text, "")


def again(work: Work) -> Answer | None:
    """Rewrite the last turn's draft, from the same sources."""
    last = next(iter(work.request.history[-1:]), None)
    errand = errands.errand_of(last.question.partition(_THEN)[0])[0] if last else None
    if not (last and errand and errand.job == "draft"):
        return None
    plan = replace(work.plan, text=f"{last.question}{_THEN}{work.plan.asked}", errand=errand)
    return _draft(replace(work, plan=plan), plan.text, last.answer or "")


def _draft(work: Work, request: str, earlier: str) -> Answer:
    if not work.writer:
        return work.decline(NEEDS_CAREFUL)
    asked, *changes = request.split(_THEN)
    topic = Plan(asked, work.subject or asked, "topic", acronyms=work.plan.acronyms)
    sources = gathering.sources(work.search(), topic, gathering.TOGETHER)
    if not sources or _relevance(sources[0]) <= scoring.UNRELATED:
        return work.decline("The documents have nothing on this to write from.")
    # A writer works in whatever it is shown, so any other source must be plainly on the subject.
    sources[1:] = [each for each in sources[1:] if _relevance(each) >= 0]
    citations = [each for source in sources for each in source.citations]
    work.listener(PassagesFound(work.plan, tuple(citations)))
    if earlier:
        draft = earlier.replace(f" {UNSUPPORTED}", "")
        request = f"{asked}\n\nYour draft:\n{draft}\n\nRewrite the draft: {changes[-1]}"
    written = briefs.written(work, "draft", map(text_of, sources), request)
    said, wording = list[Statement](), list[str]()
    for sentence in written:
        work.progress.report("Checking the draft", len(said), len(written))
        statement, is_wording = _checked(work, sentence.text, citations)
        said.append(statement)
        wording += [statement.text] * is_wording
    if not said:
        return work.decline("The writer gave no draft. Say what it should be about.")
    text = _joined(written, said, wording)
    unsupported = sum(each.passage_id is None and each.text not in wording for each in said)
    warning = (
        f"The documents don't bear out {counted(unsupported, 'sentence')}, marked {UNSUPPORTED}."
    )
    return work.answer(
        Reply(text, _weighed(citations, said), written=text, sentences=tuple(said)),
        Composed(work.writer().name, tuple(wording)),
        f"{warning} Check or remove before you send it." * bool(unsupported),
    )


def _relevance(source: Source) -> float:
    """Give the reranker's best logit for it, or 0 if there is no reranker."""
    judged = (each.features.get("relevance") for each in source.citations)
    return max((each for each in judged if each is not None), default=0.0)


def _checked(work: Work, sentence: str, citations: Sequence[Citation]) -> tuple[Statement, bool]:
    """Give it with the passage that bears it out, if any does, and whether it is only wording."""
    request, claim = work.plan.text, _BLANK.sub("", MARKER.sub("", sentence)).strip()
    is_plain = (
        amounts.stated(claim) <= amounts.stated(request)
        and len(claim.split()) <= _LONGEST_WORDING
        and not MARKER.match(sentence)  # A bare name looks like a signature, but a list asserts it.
    )
    if not tokens.stems(claim) or (is_plain and errands.is_wording(sentence)):
        return Statement(sentence, None), True
    # What the person said is as good as a document. An item is put as a sentence, to be judged.
    for each in _claims(claim if claim[-1] in ".!?" else f"{claim.rstrip(':;,')}."):
        # No document can vouch for the person's own circumstances, which writers like to invent.
        sources = [*(() if _OF_THE_WRITER.search(each) else citations), as_source(request)]
        is_close = tokens.coverage(each, " ".join(map(as_evidence, sources))) >= _LEAST_COVERAGE
        # A letter can't lose a clause as an answer can.
        if is_close and (support := work.checker.support(each, sources)).text == each:
            shares = support.shares[:-1]
            behind = citations[shares.index(max(shares))].passage.id if any(shares) else None
            return Statement(sentence, behind), behind is None
    return Statement(sentence, None), False


def _claims(sentence: str) -> Iterator[str]:
    """Give the sentence, and then what follows any opening that is only wording, as "Please note
    that" is. No document says that part."""
    yield sentence
    for cut in _OPENING_END.finditer(sentence):
        opening, rest = sentence[: cut.end()].strip(), sentence[cut.end() :]
        is_plain = len(opening.split()) <= _LONGEST_OPENING and not amounts.stated(opening)
        if is_plain and errands.is_wording(opening):
            yield rest[:1].upper() + rest[1:]


def _joined(written: Sequence[Sentence], said: Sequence[Statement], wording: Sequence[str]) -> str:
    """The mark is part of the text, so that it goes wherever the draft is pasted."""
    parts = (
        ("\n" if sentence.opens_line else " ")
        + each.text
        + f" {UNSUPPORTED}" * (each.passage_id is None and each.text not in wording)
        for sentence, each in zip(written, said, strict=True)
    )
    return "".join(parts).strip()


def _weighed(citations: Sequence[Citation], said: Sequence[Statement]) -> tuple[Citation, ...]:
    """A passage's weight is its share of the sentences that are cited."""
    count = sum(each.passage_id is not None for each in said)

    def weighed(citation: Citation) -> Citation:
        own = [each.text for each in said if each.passage_id == citation.passage.id]
        marked = spans.behind(citation.passage, own)
        return replace(citation, posterior=len(own) / max(count, 1), evidence=marked)

    return tuple(sorted(map(weighed, citations), key=lambda each: -(each.posterior or 0)))
