import pytest

from citewell.app.gui.state.garbage import GarbageCollector
from tests.fakes.user import User


@pytest.fixture(autouse=True)
def garbage_collector(qapp):
    collector = GarbageCollector(qapp)
    yield
    collector.stop()


@pytest.fixture
def user(qtbot, library, engine, folder):
    with User(qtbot, library, engine, folder) as user:
        yield user
