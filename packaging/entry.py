"""Where both packaged programs start: `citewell` and `citewell-gui`."""

import os
import runpy
import sys
from pathlib import Path

# There is no interpreter to run these with, so `paths.module_command` asks for them here.
MODULES = (
    "citewell.app",
    "citewell.core.text.worker",
    "citewell.core.models.runtimes.int8.converter",
    "citewell.core.models.vocabulary",
)


def main() -> None:
    module, arguments = MODULES[0], sys.argv[1:]
    if arguments[:1] == ["-m"] and arguments[1:2] and arguments[1] in MODULES:
        module, arguments = arguments[1], arguments[2:]
    elif Path(sys.executable).stem == "citewell-gui":
        arguments = ["gui", *(f"--kb={file}" for file in arguments[:1])]
    for name in ("stdout", "stderr"):  # A Windows program with no console has neither.
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w"))  # noqa: SIM115
    # Other apps, such as the one that a source opens in, mustn't load our copies of libraries.
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
    sys.argv[1:] = arguments
    runpy.run_module(module, run_name="__main__")


if __name__ == "__main__":
    main()
