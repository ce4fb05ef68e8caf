"""A folder that can't be written, even when the tests run as root."""

import ctypes
import sys
from contextlib import contextmanager

_CAPABILITIES_VERSION, _OVERRIDES_PERMISSIONS = 0x20080522, 1 << 1


@contextmanager
def read_only(folder):
    modes = {each: each.stat().st_mode for each in (folder, *folder.rglob("*"))}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    try:
        with _bound_by_permissions():
            yield
    finally:
        for path, mode in modes.items():
            path.chmod(mode)


@contextmanager
def _bound_by_permissions():
    """Gives up root's right to ignore them, on this thread and any that it starts."""
    if sys.platform != "linux":
        yield
        return
    libc, sets = ctypes.CDLL(None), (ctypes.c_uint32 * 6)()
    header = (ctypes.c_uint32 * 2)(_CAPABILITIES_VERSION, 0)
    assert libc.capget(header, sets) == 0
    effective = sets[0]
    sets[0] &= ~_OVERRIDES_PERMISSIONS
    assert libc.capset(header, sets) == 0
    try:
        yield
    finally:
        sets[0] = effective
        libc.capset(header, sets)
