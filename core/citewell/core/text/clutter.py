"""The files in a folder or a zip file that aren't a person's own documents."""

import re
from collections.abc import Callable, Collection
from fnmatch import fnmatch
from pathlib import PurePath

from citewell.core.text.formats import known_format

_HIDDEN = "Hidden, or a program's lock file."
_DEPENDENCIES = "It holds a program's dependencies or caches. Add it by name to read it."
_BUILT = "It is a program's output or settings. Add it by name to read it."
_SECRET = "Its name says that it holds keys or passwords. Add it by name to read it."

# Hidden files, and the lock and scratch files of office programs and editors.
_HIDDEN_NAME = re.compile(r"\..*|~\$.*|.*~|#.*#|.*\.lock|__macosx", re.DOTALL)
_DEPENDENCY_FOLDER = re.compile(
    r"node_modules|bower_components|jspm_packages|(site|dist)-packages|__pycache__|__pypackages__"
    r"|.*\.(egg|dist)-info|deriveddata|cmakefiles"
)
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta", "CACHEDIR.TAG", "CMakeCache.txt")
# People also give these names to folders of their own: "Build" may be about a house.
_OUTPUT_FOLDER = re.compile(
    r"_?build|cmake-build-.*|dist|out|target|obj|_site|coverage|htmlcov|vendor|third[-_]party|pods"
    r"|deps|venv"
)
_PROJECT_MARKS = (
    ".git package.json pyproject.toml setup.py cargo.toml go.mod pom.xml build.gradle* makefile "
    "cmakelists.txt composer.json gemfile podfile mix.exs pubspec.yaml *.csproj *.sln"
)
_GENERATED_FILE = re.compile(
    r".*(\.min\.js|[.-]bundle\.js|\.chunk\.js|\.d\.ts|_pb2(_grpc)?\.py|\.pb\.(go|cc|h)"
    r"|\.(g|designer|generated)\.\w+|[.-]lock\.json|\.(deps|runtimeconfig|assets)\.json)"
    r"|npm-shrinkwrap\.json"
)
_SECRET_FILE = re.compile(
    r"(.*[-_. ])?(secrets?|credentials?|creds|passwords?|tokens?|(api|private)[-_ ]?keys?|keys"
    r"|keyfile|keystore|service[-_]?account(key)?|adminsdk|bitwarden)([-_. ].*)?\.\w+"
    r"|auth\.json|wp-config\.php|local\.settings\.json|env\.\w+|.*\.env\.\w+"
)
# In source code these are ordinary words, as in "tokens.py" or "test_password.py".
_SECRET_CODE = re.compile(r"(secrets?|credentials?|creds|api[-_]?keys?|env|wp-config)\.\w+")
_KEY_FILE = re.compile(r".*\.(env|pem|ppk|p12|pfx|kdbx)|id_(rsa|dsa|ecdsa|ed25519)(\..*)?")


def hidden_reason(name: str) -> str | None:
    return _HIDDEN if _HIDDEN_NAME.fullmatch(name.lower()) else None


def reason_for_folder(name: str, beside: Callable[[], Collection[str]]) -> str | None:
    """Say why a folder is passed over, if it is. `beside` lists the folder that it is in."""
    if _DEPENDENCY_FOLDER.fullmatch(name.lower()):
        return _DEPENDENCIES
    if _OUTPUT_FOLDER.fullmatch(name.lower()) or name == "bin":
        marks = "*.csproj *.sln" if name == "bin" else _PROJECT_MARKS
        if any(fnmatch(other.lower(), mark) for other in beside() for mark in marks.split()):
            return _BUILT
    return None


def reason_for_contents(names: Collection[str]) -> str | None:
    """Say why a folder that holds these is passed over, whatever it is called."""
    return _DEPENDENCIES if any(mark in names for mark in _ENVIRONMENT_MARKS) else None


def reason_for_file(path: PurePath) -> str | None:
    """Say why a file is passed over, given its path from the top of its folder or zip file."""
    name, known = path.name.lower(), known_format(path)
    if _KEY_FILE.fullmatch(name):
        return _SECRET
    if not (known and known.is_machine_made):
        return None
    if (_SECRET_CODE if known.reader == "code" else _SECRET_FILE).fullmatch(name):
        return _SECRET
    folders = [each.lower() for each in path.parts[:-1]]
    is_of_saved_page = known.reader == "code" and any(at.endswith("_files") for at in folders)
    is_built = _GENERATED_FILE.fullmatch(name) or any(map(_OUTPUT_FOLDER.fullmatch, folders))
    return _BUILT if is_built or is_of_saved_page else None
