import os

import pytest
from huggingface_hub import constants

from citewell.core.engine import Engine
from citewell.core.store import integrity
from citewell.core.store.library import Library
from citewell.core.text.parser import Parser
from citewell.core.trust import confidence
from tests.fakes.encoders import FakeLoader
from tests.fakes.shelf import Shelf, parse_here

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OMP_NUM_THREADS", "1")  # The tests run in several processes.


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test touches the real user's files, and every one meets an awkward path."""
    folder = tmp_path_factory.mktemp("home") / "Citéwell #1 資料 100%"
    monkeypatch.setenv("CITEWELL_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def stand_ins(request, tmp_path_factory, monkeypatch):
    """Fake models don't get the real ones' calibration, and nothing is downloaded or kept."""
    if not request.node.get_closest_marker("real_models"):
        monkeypatch.setattr(confidence, "_fits", list)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path_factory.mktemp("hub")))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
        monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path_factory.mktemp("assets")))


@pytest.fixture
def no_child_parser(monkeypatch):
    """For tests that import again and again: starting the child process is most of the cost."""
    monkeypatch.setattr(Parser, "parse", parse_here)


@pytest.fixture
def library():
    return Library()


@pytest.fixture
def engine():
    return Engine(FakeLoader())


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "my papérs").mkdir()
    return tmp_path / "my papérs"


@pytest.fixture
def shelf(library, engine, folder):
    """Whatever a test does to the knowledge base, it must be sound afterwards."""
    with library.open(create=True) as kb:
        yield Shelf(kb, engine, folder)
        assert integrity.problems(kb.db) == []
