# PyInstaller's recipe. Run it through build.py, which first makes the icons and the licence list.
import re
import sys
from importlib import metadata
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

ROOT = Path(SPECPATH).parent
MADE = ROOT / "build" / "packaging"
SOURCES = [ROOT / part for part in ("core", "app", "resources")]

# Readers and runtimes are imported by name, when they are first needed.
ours = [
    ".".join(path.relative_to(source).with_suffix("").parts).removesuffix(".__init__")
    for source in SOURCES
    for path in (source / "citewell").rglob("*.py")
]
analysis = Analysis(
    [str(ROOT / "packaging" / "entry.py")],
    pathex=list(map(str, SOURCES)),
    hiddenimports=[*ours, "PySide6.QtSvg", *collect_submodules("chardet")],  # It is partly compiled.
    datas=[
        (str(ROOT / "resources" / "citewell" / "resources"), "citewell/resources"),
        (str(ROOT / "docs"), "citewell/resources/manual"),
        (str(MADE / "THIRD-PARTY-LICENCES.txt"), "."),
        (str(ROOT / "LICENSE"), "."),
        *collect_data_files("chardet"),
        *collect_data_files("rapidocr", includes=["models/PP-OCR*"]),
        *collect_data_files("spellchecker"),
        *collect_data_files("stopwords"),
        *collect_data_files("kernels"),  # transformers imports it.
        *copy_metadata("citewell", recursive=True),
    ],
    excludes=[
        *("tkinter", "readline", "pytest", "hypothesis", "mypy", "matplotlib", "sklearn", "scipy"),
        *("rapidocr", "cv2", "shapely"),  # Only rapidocr's models are used.
        *("PySide6.QtQml", "PySide6.QtQuick", "PySide6.QtOpenGL", "PySide6.QtTest"),
    ],
)
UNWANTED = re.compile(
    r"""
    virtualkeyboard | qt6?(qml|quick)  # That keyboard is under the GPL, and brings all of Qt Quick.
    | ^torch/(test|include|bin)/(?!torch_shm_manager) | ^torch/lib/.*test
    | ^pyarrow/(include|src|tests)/ | arrow_(python_)?(flight|s3|gcs|azure) | ^pyarrow/_(flight|s3fs|gcsfs|azurefs)
    | ^pyarrow/libarrow_python\.so(\.\d+\.0\.0)?$  # Copies of the one that is loaded.
    | libonnxruntime\.(so|\d)  # Its Python module holds the same code.
    """,
    re.IGNORECASE | re.VERBOSE,
)


def wanted(entries):
    return [entry for entry in entries if not UNWANTED.search(Path(entry[0]).as_posix())]


archive = PYZ(analysis.pure)
icon = str(MADE / ("citewell.icns" if sys.platform == "darwin" else "citewell.ico"))
# The last one is what a macOS bundle starts.
programs = [
    EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)
    for name, console in (("citewell", True), ("citewell-gui", False))
]
folder = COLLECT(*programs, wanted(analysis.binaries), wanted(analysis.datas), name="citewell")

if sys.platform == "darwin":
    KIND = "app.citewell.knowledge-base"
    BUNDLE(
        folder,
        name="Citewell.app",
        icon=icon,
        bundle_identifier="app.citewell",
        version=metadata.version("citewell"),
        info_plist={
            "CFBundleExecutable": "citewell-gui",
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "Citewell knowledge base",
                    "CFBundleTypeRole": "Editor",
                    "LSItemContentTypes": [KIND],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": KIND,
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["citewell"]},
                }
            ],
        },
    )
