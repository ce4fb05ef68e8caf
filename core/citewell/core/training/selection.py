"""From a pair and its passages to what the generator must read.

Reading is nearly all of the cost. A passage without the answer's words gives the answer next to no
probability, so unless the recipe is `exact` it isn't read, and counts as 0, as in Fast decoding.
The loss is then an upper bound, and the retriever can rank many more than k passages for nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from citewell.core.evaluation.outcomes import as_label
from citewell.core.generation import prompts
from citewell.core.ingest.question_files import Labelled
from citewell.core.language import tokens, words
from citewell.core.models.protocols import Generator, Prompt, Tokens
from citewell.core.rag import labels
from citewell.core.records.answers import Citation
from citewell.core.records.questions import NOT_ENOUGH, ReaderJob
from citewell.core.training.recipe import Recipe
from citewell.core.understanding import jobs

POOL = 50
_MAX_READ = 2
_MIN_COVERAGE, _NEAR_BEST = 0.5, 0.9
_UNREAD_PRIOR = 0.1  # Where words can't tell, passages are read by prior until this is left.


@dataclass(frozen=True)
class Case:
    """One term of the loss."""

    question: str
    kind: ReaderJob
    prompt: Prompt
    ranked: tuple[Citation, ...]  # The passages under the prior. Those that are read come first.
    texts: tuple[str, ...]  # Of those that are read.
    wanted: tuple[Tokens, ...]  # The answer, or else every label's spellings.
    choices: labels.Labels | None = None
    label: str | None = None
    has_stand_in: bool = False  # The last passage read speaks for the unread ones.
    has_evidence: bool = True  # If not, the retriever has nothing to learn from it.


def case(
    pair: Labelled, found: Sequence[Citation], generator: Generator, recipe: Recipe
) -> Case | None:
    """Make a pair's term of the loss, or None if it teaches nothing. `found` is best first."""
    kind, label = _kind(pair, generator, recipe)
    top = list(found[: recipe.k])
    if not top:
        return None
    if label or not pair.answers:
        read = top if recipe.exact else _likeliest(top)
        if label in (None, labels.UNKNOWN) and not recipe.exact:  # Any passage teaches the same.
            read = top = read[:_MAX_READ]
        return _case(pair.question, kind, read, top[len(read) :], generator, label=label)
    answer, bearing = _bearing(pair, top if recipe.exact else found)
    read = top if recipe.exact else bearing[:_MAX_READ] or _likeliest(top)
    # A bearing passage that goes unread is no rival either.
    unread = [each for each in (found if bearing and not recipe.exact else top) if each not in read]
    unread = [each for each in unread if each not in bearing]
    # In RAG-Token a wrong passage still predicts the easy tokens, so 0 would be far out.
    has_stand_in = recipe.variant == "token" and bool(unread)
    if has_stand_in:
        read, unread = [*read, unread[0]], unread[1:]
    return _case(pair.question, kind, read, unread, generator, answer, None, has_stand_in)


def without_evidence(
    pair: Labelled, found: Sequence[Citation], generator: Generator, recipe: Recipe
) -> Case | None:
    """Make a case of the pair without the passages that bear its answer, so declining is right.

    A generator that only ever sees answers forgets how to decline.
    """
    if _kind(pair, generator, recipe) != ("fact", None) or not _bearing(pair, found)[1]:
        return None
    others = (c for c in found if max(_coverage(a, c) for a in pair.answers) < _MIN_COVERAGE)
    nearest = next(others, None)
    return _case(pair.question, "fact", [nearest], [], generator) if nearest else None


def _kind(pair: Labelled, generator: Generator, recipe: Recipe) -> tuple[ReaderJob, str | None]:
    """The kind of question, and the right label if it has labels."""
    kind, given = jobs.reading_for(pair.question, recipe.task), next(iter(pair.answers), None)
    if kind == "claim":
        label = as_label(given or NOT_ENOUGH)
        return kind, labels.UNKNOWN if label == NOT_ENOUGH else label
    if kind != "yes_no":
        return kind, None
    label = " ".join(words.normalised(given)) if given else labels.UNKNOWN
    choices = prompts.instruction(generator, kind, pair.question, [""]).labels
    return (kind, label) if choices and label in choices.spellings else ("fact", None)


def _case(
    question: str,
    kind: ReaderJob,
    read: Sequence[Citation],
    unread: Sequence[Citation],
    generator: Generator,
    answer: str | None = None,
    label: str | None = None,
    has_stand_in: bool = False,
) -> Case | None:
    """With neither an answer nor a label, the generator is to decline."""
    texts = prompts.shown(read, generator.style, kind, question)
    told = prompts.instruction(generator, kind, question, texts)
    if told.labels:
        wanted = tuple(told.labels.tokens)
    elif answer:
        wanted = (generator.answer(answer)[: told.search.max_tokens + 1],)
    elif told.search.refusals:
        wanted = (generator.answer(generator.text(told.search.refusals[0])),)
    else:
        return None
    has_evidence = bool(answer) or label not in (None, labels.UNKNOWN)
    ranked = (*read, *unread)
    return Case(
        question, kind, told.prompt, ranked, texts, wanted, told.labels, label, has_stand_in,
        has_evidence,
    )  # fmt: skip


def _bearing(pair: Labelled, found: Sequence[Citation]) -> tuple[str, list[Citation]]:
    """The answer that the passages bear best, and the passages that bear it, best match first."""
    shares = {answer: [_coverage(answer, each) for each in found] for answer in pair.answers}
    answer = max(shares, key=lambda each: max(shares[each], default=0), default="")
    least = max(_MIN_COVERAGE, _NEAR_BEST * max(shares.get(answer) or [0]))
    return answer, [
        c for c, share in zip(found, shares.get(answer, ()), strict=False) if share >= least
    ]


def _coverage(answer: str, citation: Citation) -> float:
    """The share of the answer's words that the passage has; more if it has them in order."""
    text = prompts.as_read(citation)
    return 2.0 if words.holds(text, answer) else tokens.coverage(answer, text)


def _likeliest(top: Sequence[Citation]) -> list[Citation]:
    enough = (1 - _UNREAD_PRIOR) * sum(each.prior for each in top)
    before = accumulate((each.prior for each in top), initial=0.0)
    return [each for each, mass in zip(top, before, strict=False) if mass < enough]
