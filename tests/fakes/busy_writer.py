"""A program that imports, edits and deletes for ever, for tests to kill or to compete with."""

import itertools
import sys
from pathlib import Path

from citewell.core.ingest import batch
from citewell.core.ingest.embedding import embed_pending
from citewell.core.store.library import Library
from citewell.core.store.passages import Selection
from tests.fakes.encoders import FakeLoader

if __name__ == "__main__":
    folder, loader = Path(sys.argv[1]), FakeLoader()
    with Library().open(create=True) as kb:
        for turn in itertools.count():
            for report in batch.add(kb, [folder]):
                print(report.status, flush=True)
            embed_pending(kb, loader)
            print("embedded", flush=True)
            own = kb.documents.find_all([str(folder)])
            ids = kb.passages.ids(Selection(own[:1]))
            for edited, deleted in zip(ids[:3], ids[3:6], strict=True):
                kb.edits.edit(edited, f"edited in turn {turn}")
                kb.edits.delete(deleted)
                kb.edits.undo()
                print("edited", flush=True)
            kb.documents.remove(own[:2] + own[-2:])
            print("removed", flush=True)
