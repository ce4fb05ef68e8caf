from citewell.core.ingest import batch


def test_a_folder_that_an_older_version_synced_says_what_newly_comes_in(shelf):
    gate = shelf.write("gate.txt", "The gate is red.")
    shelf.add(shelf.folder)
    shelf.kb.files.record_attempt(gate, 3)
    shelf.write("fees.py", "FEE = 5")
    (report,) = [each for each in batch.sync(shelf.kb) if each.status == "added"]
    assert report.message.startswith("New: Citewell now reads .py files.")
    shelf.write("rates.py", "RATE = 2")
    assert [each.message for each in batch.sync(shelf.kb) if each.status == "added"] == [None]


def test_a_document_that_was_imported_from_among_dependencies_is_kept(shelf):
    shelf.add(shelf.write("node_modules/x/README.md", "It pads a string."), shelf.folder)
    shelf.sync()
    assert shelf.names() == ["README.md"]
