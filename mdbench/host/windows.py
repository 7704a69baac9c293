"""What Windows offers and Python does not reach. Nothing here exists elsewhere."""

import ctypes
import struct
import sys

if sys.platform == "win32":
    from ctypes.wintypes import HANDLE

    _EXTENDED_LIMITS, _KILL_ON_CLOSE = 9, 0x2000
    _NO_CRASH_DIALOG = 0x2

    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateJobObjectW.restype = _kernel.GetCurrentProcess.restype = HANDLE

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
