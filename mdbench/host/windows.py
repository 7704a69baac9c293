"""What Windows offers and Python does not reach. Nothing here exists elsewhere."""

import ctypes
import struct
import sys

if sys.platform == "win32":
    from ctypes.wintypes import HANDLE

    _EXTENDED_LIMITS, _KILL_ON_CLOSE = 9, 0x2000
    _BASIC_INFORMATION, _READ_ATTRIBUTES, _SHARE_ALL, _OPEN_EXISTING = 0, 0x80, 7, 3
    _NO_CRASH_DIALOG = 0x2
    _TICKS_BEFORE_1970 = 116_444_736_000_000_000

    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateJobObjectW.restype = _kernel.GetCurrentProcess.restype = HANDLE
    # Looked up now, since a look-up during a fit would count as the plugin's native code.
    _open, _close = _kernel.CreateFileW, _kernel.CloseHandle
    _information = _kernel.GetFileInformationByHandleEx
    _open.restype = HANDLE

    def bind_descendants() -> None:
        """Have all that this process starts end with it, through a job that only it holds."""
        job = HANDLE(_kernel.CreateJobObjectW(None, None))
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only LimitFlags is set.
        limits = struct.pack("qqINNINII6Q4N", 0, 0, _KILL_ON_CLOSE, *[0] * 16)
        _kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, len(limits))
        _kernel.AssignProcessToJobObject(job, HANDLE(_kernel.GetCurrentProcess()))

    def crash_quietly() -> None:
        """A crashed process would otherwise stay, with a dialog, until its time limit."""
        _kernel.SetErrorMode(_NO_CRASH_DIALOG)

    def change_time(path: str) -> int:
        """What `st_ctime_ns` is elsewhere, or 0. Python gives the time of creation in its place."""
        file = HANDLE(_open(path, _READ_ATTRIBUTES, _SHARE_ALL, None, _OPEN_EXISTING, 0, None))
        if file.value == HANDLE(-1).value:
            return 0
        times = (ctypes.c_int64 * 5)()  # FILE_BASIC_INFO, whose fourth field is ChangeTime.
        _information(file, _BASIC_INFORMATION, times, ctypes.sizeof(times))
        _close(file)
        return max(times[3] - _TICKS_BEFORE_1970, 0) * 100
