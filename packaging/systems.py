"""The systems and Pythons that every dependency has wheels for.

    python3 packaging/systems.py    # With uv on the PATH, checks that this is still so.

Older Pythons must get as far as the refusal, so this keeps to the syntax of 3.6.
"""

import itertools
import os
import platform
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import NamedTuple

TORCH = "torch==2.13.0"
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
GLIBC = {"linux-x86_64": "2.34", "linux-aarch64": "2.39"}
MACOS, SQLITE = "15", "3.35"
# By Python's name for each, with uv's.
PLATFORMS = {
    "linux-x86_64": "x86_64-manylinux_2_34",
    "linux-aarch64": "aarch64-manylinux_2_39",
    "macos-arm64": "aarch64-apple-darwin",
    "win-amd64": "x86_64-pc-windows-msvc",
}


class System(NamedTuple):
    platform: str
    release: str  # Of glibc on Linux, or of macOS. Empty if it is neither's.
    python: str
    is_standard: bool  # CPython, in 64 bits and with its global lock.
    sqlite: str


def this() -> System:
    name, release = sysconfig.get_platform(), ""
    if platform.system() == "Darwin":
        name, release = f"macos-{platform.machine()}", platform.mac_ver()[0]
    elif platform.system() == "Linux" and platform.libc_ver()[0] == "glibc":
        release = platform.libc_ver()[1]
    is_standard = platform.python_implementation() == "CPython" and sys.maxsize > 2**32
    is_standard = is_standard and not sysconfig.get_config_var("Py_GIL_DISABLED")
    return System(name, release, ".".join(map(str, sys.version_info[:2])), is_standard, _sqlite())


def refusal(system: System) -> str:
    """Why Citewell can't be installed there, and the fix. Empty if it can."""
    if system.python not in PYTHONS or not system.is_standard:
        kind = "" if system.is_standard else "another kind of "
        return (
            f"Citewell needs the usual 64-bit Python, from {PYTHONS[0]} to {PYTHONS[-1]}, and this "
            f"is {kind}{system.python}. Install one from python.org or with 'uv python install "
            f"{PYTHONS[0]}', and run this command with it."
        )
    if system.platform not in PLATFORMS:
        return (
            f"Citewell's libraries aren't published for {system.platform}. It needs Linux on "
            "x86-64 or Arm, Windows on x86-64, or a Mac with Apple silicon. On such a Mac, use an "
            "arm64 Python, outside Rosetta. On Windows on Arm, use Linux under WSL."
        )
    glibc = GLIBC.get(system.platform)
    if glibc and _is_older(system.release, glibc):
        return (
            f"Citewell needs glibc {glibc} or later here, and this has {system.release or 'none'}. "
            "Use Debian 13, Ubuntu 24.04, RHEL 10 or a later one, in a container if need be."
        )
    if system.platform.startswith("macos") and _is_older(system.release, MACOS):
        return f"Citewell needs macOS {MACOS} or later, and this is {system.release}. Update macOS."
    if _is_older(system.sqlite, SQLITE):
        return (
            f"Citewell needs SQLite {SQLITE} or later, and this has {system.sqlite or 'none'}. "
            f"Install one with 'uv python install {PYTHONS[0]}', and run this command with it."
        )
    return ""


def _sqlite() -> str:
    try:
        import sqlite3
    except ImportError:
        return ""
    return sqlite3.sqlite_version


def _is_older(version: str, least: str) -> bool:
    ours, theirs = ([int(n) for n in each.split(".") if n.isdigit()] for each in (version, least))
    return ours < theirs


def main() -> int:
    failures = 0
    for target, python in itertools.product(PLATFORMS.values(), PYTHONS):
        wanted = f"--python-platform={target}", f"--python-version={python}", "--only-binary=:all:"
        done = subprocess.run(
            ["uv", "pip", "compile", "--quiet", *wanted, "pyproject.toml", "-"],
            input=TORCH.encode(),
            cwd=Path(__file__).resolve().parent.parent,
            env={**os.environ, "MACOSX_DEPLOYMENT_TARGET": f"{MACOS}.0"},
            stdout=subprocess.DEVNULL,
        )
        print(target, python, "fails" if done.returncode else "resolves to wheels", flush=True)
        failures += done.returncode != 0
    return failures


if __name__ == "__main__":
    sys.exit(main())
