"""Loading torch's libraries without freezing the program's other threads."""

import ctypes
import os
import sys
from importlib.util import find_spec
from pathlib import Path


def preload_torch() -> None:
    """Call it before importing torch. Python holds its lock while it loads an extension, which
    for torch stops the window for half a second; a call through ctypes lets go of the lock."""
    if sys.platform != "linux" or "torch" in sys.modules:
        return
    spec = find_spec("torch")
    if spec and spec.origin:
        folder, dlopen = Path(spec.origin).with_name("lib"), ctypes.CDLL(None).dlopen
        # In torch's own order. If one fails, the import loads it, or says why it can't.
        dlopen(bytes(folder / "libtorch_global_deps.so"), os.RTLD_NOW | os.RTLD_GLOBAL)
        dlopen(bytes(folder / "libtorch_python.so"), os.RTLD_NOW)
