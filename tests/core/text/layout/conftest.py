import pytest

from tests.fakes.drawings import Drawing


@pytest.fixture
def page(tmp_path):
    return Drawing(tmp_path / "drawn.pdf")
