import pytest

from citewell.core.ingest import batch
from citewell.core.records.documents import Chunk
from citewell.core.records.questions import Request
from citewell.core.store.files import Stamp
from tests.fakes.shelf import corpus

MODES = ["hybrid", "dense", "keyword"]


@pytest.mark.parametrize("mode", MODES)
def test_the_matching_passage_comes_first_and_priors_sum_to_one(shelf, mode):
    shelf.put("c.jsonl", corpus("The gate is red.", "Rent falls due monthly.", "A gate creaks."))
    found = shelf.engine.search(shelf.kb, Request(question="red gate", retrieval=mode, k=50))
    assert found[0].passage.text == "The gate is red."
    assert sum(citation.prior for citation in found) == pytest.approx(1)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("count", [100, 400])  # Below and above what makes a new snapshot due.
def test_after_deleting_all_the_nearest_the_five_survivors_come_back(shelf, mode, count):
    shelf.put("c.jsonl", corpus(*(f"harbour {'tide ' * (n % 7)}item{n}" for n in range(count))))
    ranked = shelf.engine.search(shelf.kb, Request(question="harbour", k=count, retrieval=mode))
    with shelf.kb.db.writing():
        for citation in ranked[:-5]:
            shelf.kb.edits.delete(citation.passage.id)
    survivors = {citation.passage.text for citation in ranked[-5:]}
    assert set(shelf.search("harbour", k=5, retrieval=mode)) == survivors


@pytest.mark.parametrize("mode", MODES)
def test_a_document_filter_applies_before_the_top_k(shelf, mode):
    shelf.put("near.jsonl", corpus(*(f"harbour tide {n}" for n in range(200))))
    shelf.put("far.txt", "A long walk past many other things to the harbour.")
    within = shelf.kb.documents.find_all(["far.txt"])
    assert shelf.search("harbour tide", retrieval=mode, documents=within) == [
        "A long walk past many other things to the harbour."
    ]


@pytest.mark.parametrize(
    "question",
    ['"gate', "gate AND OR NOT", "NEAR(gate, 2) *", "text:gate ^ -red {a}", "gate'; --", "gate\0"],
)
def test_search_operators_in_a_question_are_only_words(shelf, question):
    shelf.put("c.jsonl", corpus("The gate is red.", "Rent falls due monthly."))
    assert shelf.search(question, retrieval="keyword") == ["The gate is red."]


def test_a_question_with_no_words_finds_nothing_by_keyword(shelf):
    shelf.put("a.txt", "The gate is red.")
    assert shelf.search('"*" ()', retrieval="keyword") == []


@pytest.mark.parametrize("question", ["INV-20417", "How much is due on inv-20417?", "INV20417"])
def test_an_identifier_beats_a_thousand_look_alikes(shelf, question):
    others = [f"INV-{n}" for n in range(20000, 21000) if n != 20417]
    others += ["INV-20417-B", "INV-204170", "PO-20417", "INV 20417 A"]
    shelf.put("c.jsonl", corpus(*(f"Invoice {each} is due." for each in [*others, "INV-20417"])))
    assert shelf.search(question)[0] == "Invoice INV-20417 is due."


@pytest.mark.parametrize(
    ("question", "index"), [("養護工区", 0), ("大阪", 1), ("猫", 2), ("ภาษาไทย", 3), ("किताब", 4)]
)
def test_words_are_found_in_any_script(shelf, question, index):
    texts = [
        "設施分為養護工区和道班房",
        "住所は大阪です",
        "私は猫が好き",
        "เราเรียนภาษาไทยกัน",
        "यह किताब है",
    ]
    shelf.put("c.jsonl", corpus(*texts))
    assert shelf.search(question, retrieval="keyword")[0] == texts[index]


def test_a_party_named_only_at_the_start_picks_out_its_contracts_later_clause(shelf):
    clauses = "".join(f"\n\n## Part {n}\n\nThe supplier keeps record {n}." for n in range(6))
    for party in ["Alder", "Birch", "Cedar", "Damson", "Elm", "Fir", "Gorse", "Hazel"]:
        notice = f"\n\n## Notice\n\nThe notice period is {len(party)} weeks."
        shelf.write(f"{len(party)}{ord(party[0])}.md", f"# Deal\n\nWith {party}.{clauses}{notice}")
    shelf.add(shelf.folder)
    for question in ("What is the notice period with Damson?", "Damson's notice period?"):
        answer = shelf.ask(question)
        assert (answer.text, answer.citations[0].inherited) == ("6 weeks", "Damson")
    assert "With Damson" in shelf.search("Who is Damson?")[0]


def test_a_name_that_a_document_keeps_using_is_not_inherited(shelf):
    parts = "".join(f"\n\n## Part {n}\n\nThe record is number {n}." for n in range(6))
    shelf.put("a.md", f"With Damson.{parts}\n\n## End\n\nThen Damson left.")
    assert {c.inherited for c in shelf.ask("Which record has Damson?").citations} == {""}


def test_a_name_in_one_row_of_a_table_is_not_inherited_by_the_others(shelf):
    rows = "".join(f"Town{n},{n}\n" for n in range(60))
    shelf.put("a.csv", f"Place,Total\nDamson Vale,7\n{rows}")
    assert {c.inherited for c in shelf.ask("What total has Damson Vale?").citations} == {""}


def test_a_table_of_contents_ranks_below_the_body(shelf):
    body = "The notice period, which either side may give, is two months."
    shelf.kb.staging.fill([Chunk("Notice period 12", listing=True), Chunk(body)])
    shelf.kb.documents.publish(shelf.folder / "a.pdf", Stamp(), "hash", "file", None)
    assert shelf.search("notice period", retrieval="keyword") == [body, "Notice period 12"]


def test_text_that_a_document_repeats_is_cited_once(shelf):
    shelf.put("c.jsonl", corpus(*["The gate is red."] * 9, "The gate creaks."))
    assert shelf.search("red gate") == ["The gate is red.", "The gate creaks."]


def test_keywords_find_a_large_import_before_its_vectors_are_done(shelf):
    path = shelf.write("c.jsonl", corpus(*(f"item{n} is here" for n in range(100))))
    list(batch.add(shelf.kb, [path]))
    answer = shelf.ask("Where is item42?")
    assert (answer.text, answer.citations[0].passage.text) == ("here", "item42 is here")
    assert answer.backlog.pending == 1
