import numpy as np
import pyarrow
import pyarrow.parquet
import pytest

from citewell.core.ingest.given_vectors import GivenVectors
from citewell.core.progress import SILENT
from tests.fakes.encoders import WordEncoder

TEXTS = [f"harbour tide item{n}" for n in range(1500)]
VECTORS = WordEncoder("e5-small-v2").encode_passages([f"Port\n{text}" for text in TEXTS])


def add(shelf, policy="check", **columns):
    columns = columns or {"id": range(len(TEXTS)), "title": ["Port"] * len(TEXTS), "text": TEXTS}
    path = shelf.folder / "wiki.parquet"
    pyarrow.parquet.write_table(pyarrow.table(columns), path)
    (report,) = shelf.add(path, vectors=GivenVectors(shelf.engine.loader, policy))
    return report, len(shelf.engine.loader.encoder(None, SILENT).embedded)


@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_a_corpus_with_vectors_is_not_embedded_again(shelf, kind):
    titles, vectors = ["Port"] * len(TEXTS), list(VECTORS.astype(kind))
    report, embedded = add(shelf, ID=range(1500), Title=titles, Text=TEXTS, embeddings=vectors)
    assert (report.status, report.passages, embedded) == ("added", 1500, 8)
    assert shelf.search("Port harbour tide item1234", retrieval="dense")[0] == TEXTS[1234]
    assert shelf.passages()[1234].source.source_id == "1234"


def test_a_corpus_without_vectors_is_embedded(shelf):
    assert add(shelf, text=["one", None, "two"])[1] == 2


@pytest.mark.parametrize(
    ("vectors", "message"),
    [
        (list(VECTORS[:2, :64]), "have 64 dimensions"),
        (list(VECTORS[:2, ::-1]), "weren't made by e5-small-v2"),
        (list(VECTORS[:2] * 5), "scaled differently"),
        ([VECTORS[0], None], "missing"),
        ([VECTORS[0], VECTORS[1, :9]], "differ in length"),
        ([VECTORS[0], VECTORS[1] * np.nan], "aren't numbers"),
    ],
)
def test_vectors_that_do_not_fit_fail_the_file_and_store_nothing(shelf, vectors, message):
    report, _ = add(shelf, text=TEXTS[:2], embeddings=vectors)
    assert (report.status, shelf.texts()) == ("failed", [])
    assert message in report.message


@pytest.mark.parametrize(("policy", "is_found"), [("trust", False), ("ignore", True)])
def test_foreign_vectors_can_be_trusted_or_ignored(shelf, policy, is_found):
    report, _ = add(shelf, policy, text=TEXTS[:2], embeddings=list(VECTORS[1::-1]))
    assert report.status == "added"
    assert (shelf.search(TEXTS[0], retrieval="dense")[0] == TEXTS[0]) == is_found


def test_a_table_that_is_no_corpus_says_which_columns_it_needs(shelf):
    assert 'no "text" column' in add(shelf, price=[1, 2])[0].message
