"""Set Citewell up in .venv, if that hasn't been done, and run, test or package it.

    python3 packaging/bootstrap.py run [arguments for citewell]
    python3 packaging/bootstrap.py test [arguments for pytest]
    python3 packaging/bootstrap.py package

It needs nothing but Python and a package index, and installs nothing outside .venv.
"""

# Older Pythons must get as far as the refusal, so this keeps to the syntax of 3.6.

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

import systems
from systems import TORCH

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
EXTRAS = {"run": "", "test": "[dev]", "package": "[packaging]"}
PIP = ("pip", "install", "--disable-pip-version-check", "--no-compile")
# It prints which Python it is, and fails if a package that it is given isn't there.
PROBE = """import importlib.util, os, sys
print(ascii((os.path.realpath(sys.base_prefix), sys.version_info[:2])))
sys.exit(not all(map(importlib.util.find_spec, sys.argv[1:])))"""
INSTALLED = ("citewell.app", "click", "faiss", "numpy", "PySide6", "torch", "transformers")


def main() -> int:
    action, *arguments = sys.argv[1:] or [""]
    if action not in EXTRAS:
        sys.exit(__doc__)
    refusal = systems.refusal(systems.this())
    if refusal:
        sys.exit(refusal)
    try:
        set_up(action)
    except subprocess.CalledProcessError:
        sys.exit("Setting up failed; the cause is above. Fix that, and run this command again.")
    except OSError as error:
        sys.exit(f"Setting up failed: {error}. Delete {VENV}, and run this command again.")
    if action == "package":
        return subprocess.call([PYTHON, ROOT / "packaging" / "build.py"], cwd=ROOT)
    if action == "test":
        return subprocess.call([PYTHON, "-m", "pytest", *arguments], cwd=ROOT)
    return subprocess.call([PYTHON, "-m", "citewell.app", *arguments])


def set_up(purpose: str) -> None:
    """Does nothing if it has been done for this pyproject.toml, so later starts work offline."""
    marker = VENV / f"ready-for-{purpose}"
    version = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if not is_sound():
        create()
    if marker.exists() and marker.read_text() == version:
        return
    print("Setting Citewell up in .venv. This takes a few minutes, once.", file=sys.stderr)
    if sys.platform == "linux" and not has_torch():
        install_torch_without_cuda()
    module(*PIP, TORCH, "--editable", f".{EXTRAS[purpose]}")
    # pip would do this on one core. A few files that nothing imports fail to compile.
    succeeds("compileall", "-q", "-j0", "-x", r"[/\\]tests?[/\\]", str(VENV))
    marker.write_text(version)


def is_sound() -> bool:
    """Whether .venv runs, is of this Python, and still holds what was installed in it."""
    packages = ["pip", *(INSTALLED if any(VENV.glob("ready-for-*")) else ())]
    try:
        theirs = subprocess.run([PYTHON, "-I", "-c", PROBE, *packages], capture_output=True)
    except OSError:
        return False
    ours = ascii((os.path.realpath(sys.base_prefix), sys.version_info[:2]))
    return theirs.returncode == 0 and theirs.stdout.strip() == ours.encode()


def create() -> None:
    if VENV.is_symlink() or VENV.is_file():
        VENV.unlink()  # What a link points to isn't ours to clear.
    elif VENV.exists():
        print(".venv is broken or from another Python, so it is made again.", file=sys.stderr)
    venv.create(VENV, clear=True, with_pip=True, symlinks=os.name != "nt")


def has_torch() -> bool:
    """Any build of the right version will do: the person may have chosen CUDA's."""
    return any(VENV.glob(f"lib/*/site-packages/{TORCH.replace('==', '-')}*.dist-info"))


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
