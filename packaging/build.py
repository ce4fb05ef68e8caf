"""Build Citewell for this system, as a program that needs no Python.

    python3 packaging/bootstrap.py package

It leaves in dist/ an archive with an install script on Linux, an installer on Windows (which needs
Inno Setup), and a disk image on macOS.
"""

import os
import platform
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QGuiApplication, QIcon

import licences
from citewell import resources

HERE = Path(__file__).resolve().parent
MADE, DIST = HERE.parent / "build" / "packaging", HERE.parent / "dist"
VERSION = metadata.version("citewell")
NAME = f"citewell-{VERSION}-{platform.system()}-{platform.machine()}".lower()


def main() -> None:
    MADE.mkdir(parents=True, exist_ok=True)
    draw_icons()
    licences.write(MADE / "THIRD-PARTY-LICENCES.txt")
    places = "--distpath", DIST, "--workpath", MADE
    run(sys.executable, "-m", "PyInstaller", "--noconfirm", *places, HERE / "citewell.spec")
    {"Linux": linux, "Windows": windows, "Darwin": macos}[platform.system()]()


def draw_icons() -> None:
    application = QGuiApplication(["build", "-platform", "offscreen"])
    QIcon(str(resources.FOLDER / "icon.svg")).pixmap(1024).save(str(MADE / "citewell.png"))
    with Image.open(MADE / "citewell.png") as picture:
        for ending in ("ico", "icns"):
            picture.save(MADE / f"citewell.{ending}")
    application.shutdown()


def linux() -> None:
    folder = DIST / "citewell"
    # Only Windows and macOS tell the two programs apart, and each holds all the Python code.
    (folder / "citewell-gui").unlink()
    (folder / "citewell-gui").hardlink_to(folder / "citewell")
    run("strip", *(folder / "_internal" / "torch" / "lib").glob("libtorch_[cp]*.so"))
    shutil.copytree(HERE / "linux", folder, dirs_exist_ok=True)
    shutil.copy(resources.FOLDER / "icon.svg", folder / "citewell.svg")
    shutil.copy(MADE / "THIRD-PARTY-LICENCES.txt", folder)
    run("tar", "-czf", DIST / f"{NAME}.tar.gz", "-C", DIST, folder.name)


def windows() -> None:
    usual = Path(os.environ["PROGRAMFILES(X86)"], "Inno Setup 6", "ISCC.exe")
    options = f"/DVersion={VERSION}", f"/O{DIST}", f"/F{NAME}"
    run(shutil.which("iscc") or usual, *options, HERE / "windows" / "citewell.iss")


def macos() -> None:
    bundle = DIST / "Citewell.app"
    keep_one_openmp(bundle)
    run("codesign", "--force", "--deep", "--sign", "-", bundle)
    options = "-ov", "-volname", "Citewell", "-srcfolder", bundle
    run("hdiutil", "create", *options, DIST / f"{NAME}.dmg")


def keep_one_openmp(bundle: Path) -> None:
    """torch and FAISS each bring libomp, and two copies in one program crash it."""
    copies = [path for path in bundle.rglob("libomp*.dylib") if not path.is_symlink()]
    kept = next((path for path in copies if "torch" in path.relative_to(bundle).parts), None)
    for path in copies:
        if kept and path != kept:
            path.unlink()
            path.symlink_to(os.path.relpath(kept, path.parent))


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


if __name__ == "__main__":
    main()
