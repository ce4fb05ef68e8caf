"""Living with the native libraries of torch, FAISS and ONNX Runtime."""

import ctypes
import os
import sys
from importlib.util import find_spec
from pathlib import Path


def cores() -> int:
    """Physical cores that this program may use. OMP_NUM_THREADS overrides it, as for torch."""
    import psutil  # Every program imports this file, and few need that.

    chosen = os.environ.get("OMP_NUM_THREADS", "")
    if chosen.isdecimal() and int(chosen):
        return int(chosen)
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(filter(None, (psutil.cpu_count(logical=False), allowed)), default=1)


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


def allow_two_openmps() -> None:
    """On macOS, torch and FAISS each bring libomp, and the second to start aborts the program.

    This lifts that check. It is safe only because of `keep_faiss_serial`.
    """
    if sys.platform == "darwin":
        os.environ.setdefault("KMP_DUPLICATE_LIB_OK", "TRUE")


def keep_faiss_serial() -> None:
    """Call it on each thread that uses FAISS. Two teams of OpenMP threads crash each other."""
    if sys.platform == "darwin":
        import faiss

        faiss.omp_set_num_threads(1)
