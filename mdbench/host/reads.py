"""Watching what this process reads: files, folders, modules and environment variables.

Python reports most of that to an audit hook. `os.stat` and `os.environ` report nothing, so they
are wrapped. This module imports no library, so that a worker can start watching before any loads.
"""

import functools
import os
import platform
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from mdbench.host import windows

Stamp = tuple[int, int, int, int]
"""A file's mode, size, and times of last change: enough to tell that it was left alone."""

_PROCESS = "it starts another process"
_NATIVE = "it runs native code"
_UNSEEN = {
    **dict.fromkeys(("subprocess.Popen", "os.system", "os.fork", "os.forkpty"), _PROCESS),
    **dict.fromkeys(("os.exec", "os.posix_spawn", "os.spawn", "os.startfile"), _PROCESS),
    **dict.fromkeys(("socket.connect", "socket.sendto"), "it uses the network"),
    **dict.fromkeys(("sqlite3.connect", "ctypes.dlsym"), _NATIVE),
}
_READ_NOTHING = (
    "numpy",
    "scipy",
    "sklearn",
    "pandas",
    "pydantic_core",
    "charset_normalizer",
    "psutil",
    "yaml",
)
"""Libraries whose native code opens no file of its own, but for `scipy.io`."""
_CODE = (".py", ".so", ".pyd")
_STANDARD_LIBRARY = (
    sysconfig.get_path("stdlib") + os.sep,
    str(Path(sys.base_prefix, "DLLs")) + os.sep,  # Its native modules, on Windows.
)
_stat = os.stat


def stamp_of(path: str) -> Stamp | None:
    try:
        found = _stat(path)
    except (OSError, ValueError):
        return None
    changed = found.st_ctime_ns
    if sys.platform == "win32":
        changed = windows.change_time(path)
    return found.st_mode, found.st_size, found.st_mtime_ns, changed


class Reads:
    """What has been read since the recording began."""

    def __init__(self) -> None:
        self.home = str(Path.cwd())
        self.paths: dict[str, Stamp | None] = {}
        """Each path that was opened or asked about, as it was then. Relative ones start at home."""
        self.touched: set[str] = set()
        """The paths that were met since the owner last emptied this set."""
        self.opened: set[str] = set()
        self.listed: set[str] = set()
        self.searched: set[str] = set()
        """The folders in which Python looked for modules."""
        self.written: set[str] = set()
        self.variables: set[str] = set()
        self.imports: set[str] = set()
        self.unseen = ""
        """Why it may have read more than this, if it may."""
        self._scratch: tuple[str, ...] = ()
        self._being_copied: set[str] = set()

    @property
    def files(self) -> set[Path]:
        """The files that were opened for reading, other than modules."""
        data = (Path(self.home, path) for path in self.opened if not path.endswith(_CODE))
        return {path for path in data if path.is_file()}

    def hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            self._open(arguments[0], flags=arguments[2])
        elif event in ("os.listdir", "os.scandir"):
            if path := self.meet(arguments[0] or os.curdir):
                (self.searched if "importlib" in _caller() else self.listed).add(path)
        elif event == "import" and arguments[1]:
            self._native_module(*arguments[:2])
        elif event in ("os.rename", "os.remove"):
            for path in arguments[:2]:
                self._write(path)
        elif event in ("tempfile.mkdtemp", "tempfile.mkstemp"):
            self._scratch += (os.fsdecode(arguments[0]),)
        elif event in _UNSEEN and not _is_harmless(event):
            self.unseen = _UNSEEN[event]

    def meet(self, given: object) -> str | None:
        """Note a path, unless it is this process's own work or tells nothing of a fit."""
        path = self._name(given)
        if path is None or (path in self.written and path not in self.paths):
            return None
        if path not in self.paths:
            self.paths[path] = stamp_of(path)
        self.touched.add(path)
        return path

    def variable(self, name: str) -> None:
        if sys.platform == "win32":  # It ignores their case, and Python holds them in capitals.
            name = name.upper()
        if name in self._being_copied:
            self._being_copied.remove(name)
        else:
            self.variables.add(name)

    def all_variables(self, names: set[str]) -> None:
        # To depend on them all would be to refit in every new shell.
        self._being_copied = names
        self.unseen = self.unseen or "it reads the whole environment"

    def _open(self, given: object, flags: int) -> None:
        reads = not flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL)
        if reads and (path := self.meet(given)):
            self.opened.add(path)
        if flags & (os.O_WRONLY | os.O_RDWR):
            self._write(given)

    def _write(self, given: object) -> None:
        if path := self._name(given):
            self.written.add(path)

    def module(self, name: str) -> None:
        self.imports.add(name.partition(".")[0])
        if ".popen_" in name:  # multiprocessing and joblib start processes unannounced.
            self.unseen = self.unseen or _PROCESS

    def _native_module(self, name: str, file: str) -> None:
        library = name.partition(".")[0]
        if self.meet(file) and (library not in _READ_NOTHING or name.startswith("scipy.io")):
            self.unseen = self.unseen or f"{_NATIVE} ({library})"

    def _name(self, given: object) -> str | None:
        if not isinstance(given, str | bytes | os.PathLike):  # A file descriptor
            return None
        path = os.fsdecode(given)
        if path.endswith(".pyc"):
            with suppress(ValueError):
                path = source_from_cache(path)
        with suppress(OSError):  # The working folder may be gone.
            if not Path(path).is_absolute() and str(Path.cwd()) != self.home:
                path = str(Path(path).absolute())
        standard = path.startswith(_STANDARD_LIBRARY) and "-packages" not in path
        about_packages = ".dist-info" in path or ".egg-info" in path
        about_system = f"{path}/".startswith(("/proc/", "/sys/"))
        if standard or about_packages or about_system or path.startswith(self._scratch):
            return None
        return path


_recordings: list[Reads] = []


def start_recording() -> Reads:
    """Record from now on, in every thread."""
    _install()
    _recordings.append(Reads())
    return _recordings[-1]


@contextmanager
def recording() -> Iterator[Reads]:
    reads = start_recording()
    try:
        yield reads
    finally:
        _recordings.remove(reads)


@contextmanager
def unrecorded() -> Iterator[None]:
    """For the host's own reading."""
    paused = _recordings[:]
    _recordings.clear()
    try:
        yield
    finally:
        _recordings.extend(paused)


@functools.cache
def _install() -> None:
    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        for reads in _recordings:
            reads.hear(event, arguments)

    sys.addaudithook(hear)
    sys.meta_path.insert(0, _WatchedImports())
    for name in ("stat", "lstat", "access", "readlink"):
        setattr(os, name, _watching(getattr(os, name)))
    if sys.platform == "win32":  # There, these do not go through `os.stat`.
        for name in ("exists", "lexists", "isfile", "isdir", "islink"):
            setattr(os.path, name, _watching(getattr(os.path, name)))
    os.environ.__class__ = _WatchedEnvironment
    if os.supports_bytes_environ:
        os.environb.__class__ = _WatchedEnvironment


def _watching(ask: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(ask)
    def watched(path: Any, *arguments: Any, **options: Any) -> Any:
        if options.get("dir_fd") is None:
            for reads in _recordings:
                reads.meet(path)
        return ask(path, *arguments, **options)

    # Libraries choose their methods by looking these functions up in these sets.
    for able in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
        if ask in able:
            able.add(watched)
    return watched


class _WatchedImports:
    """Finds nothing, but is asked first for every module, those that do not exist included."""

    def find_spec(self, name: str, *_: object) -> None:
        for reads in _recordings:
            reads.module(name)


class _WatchedEnvironment(os._Environ):  # type: ignore[type-arg]
    def __getitem__(self, name: Any) -> Any:
        for reads in _recordings:
            reads.variable(os.fsdecode(name))
        return super().__getitem__(name)

    def __iter__(self) -> Iterator[Any]:
        for reads in _recordings:
            reads.all_variables(set(map(os.fsdecode, super().__iter__())))
        return super().__iter__()


def _callers() -> Iterator[str]:
    """The files of the frames that led to the present event, the nearest first."""
    frame: Any = sys._getframe()
    while frame := frame.f_back:
        if frame.f_code.co_filename != __file__:
            yield frame.f_code.co_filename


def _caller() -> str:
    return next(_callers(), "")


def _is_harmless(event: str) -> bool:
    """threadpoolctl asks libraries for their threads, and `platform` asks Windows its version."""
    if event == "subprocess.Popen":
        return any(name == platform.__file__ for name in _callers())
    return event == "ctypes.dlsym" and _called_by("threadpoolctl.py")


def _called_by(file: str) -> bool:
    return next((name for name in _callers() if "ctypes" not in name), "").endswith(file)
