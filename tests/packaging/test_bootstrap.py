import ast
import importlib
import subprocess
import venv
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "packaging"


@pytest.fixture
def bootstrap(monkeypatch, tmp_path):
    """Its .venv is in a scratch folder, and has an empty module where pip would be."""
    monkeypatch.syspath_prepend(FOLDER)
    module, folder = importlib.import_module("bootstrap"), tmp_path / ".venv"
    monkeypatch.setattr(module, "PYTHON", folder / module.PYTHON.relative_to(module.VENV))
    monkeypatch.setattr(module, "VENV", folder)

    def set_up_pip(builder, context):
        (next(folder.rglob("site-packages")) / "pip.py").touch()

    monkeypatch.setattr(venv.EnvBuilder, "_setup_pip", set_up_pip)
    return module


@pytest.fixture
def installs(bootstrap, monkeypatch):
    """Sets up with a stand-in for pip, and says whether anything was installed."""
    monkeypatch.setattr(bootstrap, "INSTALLED", ("library",))
    monkeypatch.setattr(bootstrap, "succeeds", lambda *arguments: True)

    def set_up():
        commands = []
        monkeypatch.setattr(bootstrap, "module", lambda *arguments: commands.append(arguments))
        bootstrap.set_up("run")
        (next(bootstrap.VENV.rglob("site-packages")) / "library.py").touch()
        return bool(commands)

    return set_up


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        ({"python": "3.10"}, "uv python install"),
        ({"python": "3.15"}, "from 3.11 to 3.14"),
        ({"is_standard": False}, "usual 64-bit"),
        ({"release": "2.9"}, "Debian 13"),
        ({"platform": "linux-aarch64", "release": "2.38"}, "glibc 2.39"),
        ({"release": ""}, "has none"),
        ({"platform": "macos-x86_64"}, "Apple silicon"),
        ({"platform": "macos-arm64", "release": "14.7.1"}, "Update macOS"),
        ({"platform": "win-arm64"}, "WSL"),
        ({"sqlite": "3.34.1"}, "SQLite 3.35"),
    ],
)
def test_an_unsupported_system_is_refused_before_anything_is_made(
    bootstrap, monkeypatch, change, advice
):
    usual = bootstrap.systems.System("linux-x86_64", "2.34", "3.11", True, "3.35.0")
    assert bootstrap.systems.refusal(usual) == ""
    monkeypatch.setattr(bootstrap.systems, "this", lambda: usual._replace(**change))
    monkeypatch.setattr("sys.argv", ["bootstrap.py", "run"])
    with pytest.raises(SystemExit, match=advice):
        bootstrap.main()
    assert not bootstrap.VENV.exists()


@pytest.mark.parametrize("name", ["bootstrap.py", "systems.py"])
def test_an_old_python_can_parse_its_way_to_the_refusal(name):
    assert ast.parse((FOLDER / name).read_text("utf-8"), feature_version=(3, 6)).body


def test_a_sound_environment_is_set_up_once(installs):
    assert (installs(), installs()) == (True, False)


@pytest.mark.parametrize("lost", ["python", "library.py", "pip.py"])
def test_a_broken_environment_is_made_again(bootstrap, installs, lost):
    installs()
    (bootstrap.PYTHON if lost == "python" else next(bootstrap.VENV.rglob(lost))).unlink()
    assert (installs(), installs()) == (True, False)
    assert subprocess.run([bootstrap.PYTHON, "-c", "import pip"]).returncode == 0


def test_another_pythons_environment_is_made_again(bootstrap, installs, monkeypatch, tmp_path):
    installs()
    monkeypatch.setattr("sys.base_prefix", str(tmp_path))
    assert installs()


def test_what_a_linked_environment_points_to_is_left_alone(bootstrap, installs, folder):
    (folder / "mine.txt").touch()
    bootstrap.VENV.symlink_to(folder)
    assert installs()
    assert [path.name for path in folder.iterdir()] == ["mine.txt"]
