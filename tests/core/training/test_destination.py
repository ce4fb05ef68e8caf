import pytest

from citewell.core.errors import RequestError
from citewell.core.training import destination


@pytest.mark.parametrize("theirs", ["checkpoint/model.pt", "report.json"])
def test_another_programs_checkpoint_folder_is_not_taken_for_a_training(folder, theirs):
    (folder / "checkpoint").mkdir()
    destination.check(folder)
    (folder / theirs).touch()
    with pytest.raises(RequestError, match="other files"):
        destination.check(folder)
