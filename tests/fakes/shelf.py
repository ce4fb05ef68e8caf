"""A knowledge base, a folder of files and an engine, wired together for brevity."""

import json

from citewell.core.conversation import Conversation
from citewell.core.history.file import History
from citewell.core.ingest import batch
from citewell.core.ingest.embedding import embed_pending
from citewell.core.records.questions import Request
from citewell.core.store.passages import Selection
from citewell.core.text.extraction import extract
from citewell.core.text.parts import Source, Step


def corpus(*texts):
    return "".join(json.dumps({"text": text}) + "\n" for text in texts)


def holding(folder, *words):
    """The names of the files below it whose bytes have any of these words, in any letter case."""
    contents = ((p.name, p.read_bytes().lower()) for p in folder.rglob("*") if p.is_file())
    return [name for name, data in contents if any(w.lower().encode() in data for w in words)]


def parse_here(parser, path, **options):
    return (each for each in extract(Source(path)) if not isinstance(each, Step))


class Shelf:
    def __init__(self, kb, engine, folder):
        self.kb, self.engine, self.folder = kb, engine, folder

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def put(self, name, text):
        (report,) = self.add(self.write(name, text))
        return report

    def add(self, *paths, **options):
        return self._embedded(batch.add(self.kb, paths, **options))

    def sync(self, **options):
        """Each file's status, by its path in the folder."""
        reports = self._embedded(batch.sync(self.kb, **options))
        prefix = len(str(self.folder)) + 1
        return {r.path[prefix:].replace("\\", "/"): r.status for r in reports}

    def passages(self, **selection):
        return list(self.kb.passages.each(Selection(**selection)))

    def texts(self, **selection):
        return [passage.text for passage in self.passages(**selection)]

    def names(self):
        return [document.name for document in self.kb.documents.all()]

    def search(self, question, **options):
        found = self.engine.search(self.kb, Request(question=question, **options))
        return [citation.passage.text for citation in found]

    def ask(self, question, **options):
        return self.engine.ask(self.kb, Request(question=question, **options))

    def save(self, question, **options):
        conversation = Conversation(self.engine, lambda: self.kb, keeps=lambda answer: True)
        return conversation.ask(Request(question=question, **options))

    def saved(self):
        """Each saved question and what was said, oldest first."""
        with History(self.kb.path) as history:
            return [(each.question, each.said) for each in reversed(history.entries.headings())]

    def corrected(self):
        with History(self.kb.path) as history:
            return [each.answer for each in history.corrections.all()]

    def _embedded(self, reports):
        reports = list(reports)
        embed_pending(self.kb, self.engine.loader)
        return reports
