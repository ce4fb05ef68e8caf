import pytest

from tests.fakes.user import User


@pytest.fixture
def user(qtbot, library, engine, folder):
    with User(qtbot, library, engine, folder) as user:
        yield user
