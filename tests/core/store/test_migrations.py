"""Files stored by earlier releases. Their vectors came from the fake WordEncoder."""

import gzip
from pathlib import Path

from citewell.core.progress import SILENT
from citewell.core.records.documents import Backlog, Chunk
from citewell.core.store import integrity
from tests.fakes.shelf import Shelf


def test_a_format_1_file_opens_whole(library, engine, tmp_path):
    path = tmp_path / "old.citewell"
    path.write_bytes(gzip.decompress(Path(__file__).with_name("format_1.sqlite.gz").read_bytes()))
    with library.open(str(path)) as kb:
        shelf = Shelf(kb, engine, None)
        assert integrity.problems(kb.db) == []
        assert [(p.id, p.text, p.state, p.conflict) for p in kb.passages.get(range(1, 7))] == [
            (1, "The gate is blue.", "active", True),
            (2, "The rent is 940.", "muted", False),
            (3, "The roof is slate.", "deleted", False),
            (4, "住所は大阪です。", "active", False),
            (5, "The gate is green.", "active", False),
            (6, "The space is 14.", "active", False),
        ]
        assert kb.passages.one(1).source == Chunk(
            "The gate is red.", "Lease", ("Terms",), 2, "ii", 0, 16, ((0.1, 0.2, 0.9, 0.25),)
        )
        assert (shelf.names(), kb.documents.backlog()) == (["lease.pdf", "Parking"], Backlog(0, 1))
        kb.trust()
        assert kb.files.folders()[0].excludes == ("drafts",)
        assert shelf.search("大阪", retrieval="keyword") == ["住所は大阪です。"]
        assert shelf.search("space", retrieval="dense")[0] == "The space is 14."
        assert engine.loader.encoder(None, SILENT).embedded == []
        assert kb.edits.undo().text == "The rent is 940."
        assert kb.documents.is_outdated(kb.passages.one(1).document_id, reader=2)
        assert set(kb.db.column("SELECT reader FROM files")) == {1}
