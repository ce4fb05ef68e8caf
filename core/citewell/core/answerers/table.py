"""Which answerer each kind of question goes to."""

from citewell.core.answerers import claim, explanation, fact, quiz, yes_no
from citewell.core.answerers.context import Answerer
from citewell.core.records.questions import Kind

ANSWERERS: dict[Kind, Answerer] = {
    "fact": fact.draft,
    "yes_no": yes_no.draft,
    "claim": claim.draft,
    "explain": explanation.draft,
    "quiz": quiz.draft,
}

# Asked to explain, a model always finds something to say. So a short answer goes first: it is
# shown meanwhile, and decides "not found".
AFTER_A_SHORT_ANSWER: frozenset[Kind] = frozenset({"explain"})
