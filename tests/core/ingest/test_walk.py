import pytest

from citewell.core.ingest.walk import exclusion, walk
from citewell.core.store.files import Folder
from citewell.core.text.limits import WATCHED_DATA_BYTES

OWN = """
    notes.md app/package.json app/src/tokens.py app/bin/run.sh app/private/diary.md
    app/data/keep.json house/Build/plan.pdf house/passwords.txt house/keys.md saved.html
"""
OTHERS = """
    app/node_modules/x/README.md app/dist/index.html app/src/__pycache__/a.py app/data/made.json
    app/package-lock.json app/src/vendor.min.js app/py/pyvenv.cfg app/py/lib/a.py house/Build/a.js
    app/.env app/prod.env app/server.pem app/secrets.py app/client_secret_1.json id_rsa.txt
    app/my-service-account.json saved_files/menu.js
"""


@pytest.fixture
def project(tmp_path):
    for name in (*OWN.split(), *OTHERS.split()):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "app" / ".gitignore").write_text("private/\ndata/*\n!data/keep.json\n")
    return tmp_path


def wanted(top):
    return {at.path.relative_to(top).as_posix() for at in walk(Folder(top)) if not at.skipped}


def test_build_output_dependencies_and_secrets_are_passed_over(project):
    assert wanted(project) == set(OWN.split())


def test_a_folder_that_is_passed_over_is_one_entry_and_can_be_added_by_name(project):
    modules = project / "app" / "node_modules"
    (entry,) = [each for each in walk(Folder(project)) if each.path.is_relative_to(modules)]
    assert "dependencies" in entry.skipped
    assert wanted(modules) == {"x/README.md"}


def test_a_change_among_dependencies_is_of_no_interest(project):
    assert exclusion(Folder(project), project / "app/node_modules/x/README.md")
    assert not exclusion(Folder(project), project / "app/src/tokens.py")


def test_a_dump_of_data_is_read_only_when_it_is_named(tmp_path):
    for name in ("dump.json", "book.txt"):
        with (tmp_path / name).open("wb") as sparse:
            sparse.truncate(WATCHED_DATA_BYTES + 1)
    assert wanted(tmp_path) == {"book.txt"}
