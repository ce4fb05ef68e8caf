"""The licences of everything that a packaged build holds."""

from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

_NOTICE = """Citewell is under the MIT licence. This build also holds Python, under the PSF
licence, and the libraries below.

Qt and PySide6 are used under the LGPL, version 3. They are separate, unmodified shared libraries,
which you may replace. Their sources are at code.qt.io. The texts of the LGPL 3, and of the GPL that
it builds on, come next.

Apart from OCR's, models aren't part of the build.
'citewell models list' gives the licence of each.
"""
_NAMES = ("licen", "copying", "notice", "thirdpartynotices")
# Qt's wheels don't hold these.
_QT = [Path(__file__).parent / "qt" / name for name in ("LGPL-3.txt", "GPL-3.txt")]


def write(path: Path) -> None:
    sections = (_section(each) for _, each in sorted(_needed("citewell", {}).items()))
    qt = (file.read_text("utf-8") for file in _QT)
    path.write_text(f"\n{'=' * 100}\n".join([_NOTICE, *qt, *sections]), "utf-8")


def _needed(name: str, found: dict[str, metadata.Distribution]) -> dict[str, metadata.Distribution]:
    for needed in map(Requirement, metadata.requires(name) or ()):
        key = canonicalize_name(needed.name)
        if key not in found and (not needed.marker or needed.marker.evaluate({"extra": ""})):
            found[key] = metadata.distribution(key)
            if key != "rapidocr":  # The build holds its models, and none of its code.
                _needed(key, found)
    return found


def _section(library: metadata.Distribution) -> str:
    about = library.metadata
    classifiers = [each for each in about.get_all("Classifier", ()) if each.startswith("License")]
    named = [*about.get_all("License-Expression", ()), *about.get_all("License", ()), *classifiers]
    texts = [
        Path(str(file.locate())).read_text("utf-8", "replace")
        for file in library.files or ()
        if file.suffix not in (".py", ".pyc")
        and any(part.lower().startswith(_NAMES) for part in file.parts)
    ]
    return "\n\n".join([f"{library.name} {library.version}", *named[:1], *dict.fromkeys(texts)])
