"""Telling what a knowledge base from elsewhere is being kept from."""

from citewell.app.cli.terminal import warn
from citewell.app.output import keeping_phrases
from citewell.core.ingest.embedding import withheld_encoder
from citewell.core.store.knowledge_base import KnowledgeBase


def warn_if_untrusted(kb: KnowledgeBase) -> None:
    if wanted := keeping_phrases.trusting(kb.files.withheld(), withheld_encoder(kb)):
        warn(
            "This knowledge base came from elsewhere, so what it names is left alone:\n"
            f"{wanted}\nIf it is yours, or you trust whoever made it, sync it once with --trust."
        )
