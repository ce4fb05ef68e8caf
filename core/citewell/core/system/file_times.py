"""When a file last changed in any way, which copying tools can't set as they can its date."""

import os
import sys
from pathlib import Path

if sys.platform == "win32":
    import _winapi
    import ctypes

    _READ_ATTRIBUTES, _SHARE_ALL, _FOLDERS_TOO, _BASIC_INFO = 0x80, 7, 0x02000000, 0
    _TICKS_TO_1970 = 116_444_736_000_000_000  # Windows counts from 1601, in steps of 100 ns.

    def changed_ns(path: Path, stat: os.stat_result) -> int:
        """On Windows, `st_ctime` is when the file was made, so this asks the system itself."""
        try:
            handle = _winapi.CreateFile(
                str(path), _READ_ATTRIBUTES, _SHARE_ALL, 0, _winapi.OPEN_EXISTING, _FOLDERS_TOO, 0
            )
        except OSError:  # Some files can be listed but not opened.
            return stat.st_ctime_ns
        info = (ctypes.c_int64 * 5)()  # FILE_BASIC_INFO, whose fourth field is ChangeTime.
        ctypes.windll.kernel32.GetFileInformationByHandleEx(
            ctypes.c_void_p(handle), _BASIC_INFO, info, ctypes.sizeof(info)
        )
        _winapi.CloseHandle(handle)
        # FAT and some network drives keep no such time.
        return int(info[3] - _TICKS_TO_1970) * 100 if info[3] else stat.st_ctime_ns

else:

    def changed_ns(path: Path, stat: os.stat_result) -> int:
        """`stat` is that of the file at `path`."""
        return stat.st_ctime_ns
