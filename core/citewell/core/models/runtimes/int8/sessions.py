"""Opening a graph in ONNX Runtime, and handing it keys and values."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Arrays = Sequence[NDArray[np.float32]]


def _start() -> Any:
    """Import ONNX Runtime with one pool of memory, or each graph would keep a pool of its own."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # It is on by default, from the import onwards.
    # The plain kernel is about a tenth faster, on prompts as short as ours.
    os.environ.setdefault("ORT_GQA_DISABLE_FLASH_ATTENTION", "1")
    import onnxruntime as ort

    kind = ort.OrtAllocatorType.ORT_ARENA_ALLOCATOR
    pool = ort.OrtMemoryInfo("Cpu", kind, 0, ort.OrtMemType.DEFAULT)
    ort.create_and_register_allocator(pool, ort.OrtArenaCfg({}))
    return ort


onnxruntime = _start()


def open_session(path: Path, threads: int) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    # The graphs are written as they should run, and some of the runtime's fusions are slower.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = False  # It would be planned anew for nearly every shape.
    # Otherwise its idle threads spin, and take the cores from the next graph's.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.add_session_config_entry("session.use_env_allocators", "1")
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def named(prefix: str, arrays: Arrays) -> dict[str, NDArray[np.float32]]:
    return {f"{prefix}{number}": array for number, array in enumerate(arrays)}


def joined(parts: Sequence[Arrays]) -> Arrays:
    """Several prompts' keys and values, end to end."""
    if len(parts) == 1:
        return parts[0]
    return [np.concatenate(same, axis=2) for same in zip(*parts, strict=True)]
