"""Asked for the station master, a small model names the baker, if he is the only one there."""

from citewell.core.generation import prompts
from citewell.core.generation.prompted import entailment
from citewell.core.language import tokens, topics
from citewell.core.models.protocols import Generator
from citewell.core.progress import Progress
from citewell.core.records.answers import Reply


def name_has_another_role(
    question: str, reply: Reply, generator: Generator, progress: Progress
) -> bool:
    """Whether the passage denies that the answer has the role that the question asks for.

    It is asked only if it has no word of that role, so "Chief Executive" still answers a question
    about the CEO.
    """
    asked, passage = topics.role(question), prompts.as_read(reply.citations[0])
    if not asked or not tokens.stems(asked[0]) or tokens.coverage(asked[0], passage):
        return False
    if not prompts.understands(generator, "claim"):
        return False
    labels = entailment(generator, f"{reply.text} {asked[1]}", passage, progress)
    return labels["refuted"] > labels["supported"]
