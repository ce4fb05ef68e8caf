import pytest

from citewell.core.errors import RequestError
from citewell.core.system import own_files


def test_a_copy_that_the_person_keeps_elsewhere_is_theirs(folder):
    own_files.write(folder / "a.csv", b"old", force=False)
    (folder / "a.csv").rename(folder / "kept.csv")
    with pytest.raises(RequestError, match="--force"):
        own_files.write(folder / "kept.csv", b"new", force=False)
    assert [(each.name, each.read_bytes()) for each in folder.iterdir()] == [("kept.csv", b"old")]
