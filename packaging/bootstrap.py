"""Set Citewell up in .venv, if that hasn't been done, and run, test or package it.

    python3 packaging/bootstrap.py run [arguments for citewell]
    python3 packaging/bootstrap.py test [arguments for pytest]
    python3 packaging/bootstrap.py package

It needs nothing but Python and a package index, and installs nothing outside .venv.
"""

import hashlib
import os
import platform
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
TORCH = "torch==2.13.0"
OLDEST_PYTHON = (3, 11)
EXTRAS = {"run": "", "test": "[dev]", "package": "[packaging]"}
PIP = ("pip", "install", "--disable-pip-version-check", "--no-compile")


def main() -> int:
    action, *arguments = sys.argv[1:] or [""]
    if action not in EXTRAS:
        sys.exit(__doc__)
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Citewell needs Python 3.11 or later, and this is {platform.python_version()}.")
    try:
        set_up(action)
    except subprocess.CalledProcessError:
        sys.exit("Setting up failed; the cause is above. Fix that, and run this command again.")
    if action == "package":
        return subprocess.call([PYTHON, ROOT / "packaging" / "build.py"], cwd=ROOT)
    if action == "test":
        return subprocess.call([PYTHON, "-m", "pytest", *arguments], cwd=ROOT)
    return subprocess.call([PYTHON, "-m", "citewell.app", *arguments])


def set_up(purpose: str) -> None:
    """Does nothing if it has been done for this pyproject.toml, so later starts work offline."""
    marker = VENV / f"ready-for-{purpose}"
    version = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if marker.exists() and marker.read_text() == version:
        return
    print("Setting Citewell up in .venv. This takes a few minutes, once.", file=sys.stderr)
    if not PYTHON.exists() or not succeeds("pip", "--version"):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    if sys.platform == "linux":
        install_torch_without_cuda()
    module(*PIP, "--editable", f".{EXTRAS[purpose]}")
    # pip would do this on one core. A few files that nothing imports fail to compile.
    succeeds("compileall", "-q", "-j0", "-x", r"[/\\]tests?[/\\]", str(VENV))
    marker.write_text(version)


def install_torch_without_cuda() -> None:
    """On Linux, plain torch brings gigabytes of CUDA libraries that Citewell doesn't use."""
    if not succeeds(*PIP, f"{TORCH}+cpu"):  # Only if pip has been told where the CPU builds are.
        module(*PIP, "uv")
        module("uv", "pip", "install", "--python", str(PYTHON), "--torch-backend=cpu", TORCH)


def module(*arguments: str) -> None:
    """Standard output is kept for the program itself, which may be asked for JSON."""
    subprocess.run([PYTHON, "-m", *arguments], cwd=ROOT, stdout=sys.stderr, check=True)


def succeeds(*arguments: str) -> bool:
    return subprocess.run([PYTHON, "-m", *arguments], capture_output=True).returncode == 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
