"""The files that a component reads, for the leak audit: those it opens, and those it only names."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from mdbench.core.component import Component

_MAX_SCRIPT_BYTES = 300_000
_SCRIPT_DEPTH = 2
"""A launcher, and the script that it starts."""
_QUOTED = re.compile(r""""([^"\n]+)"|'([^'\n]+)'""")
_WORD = re.compile(r"""[^\s"'`=,;()<>|&\[\]{}]+""")
_FINDS_ITS_OWN_FOLDER = re.compile(r"__file__|dirname|mfilename|\$\{?0|BASH_SOURCE")


def named_files(component: Component) -> set[Path]:
    """Its declared files, and those that its parameters or its scripts spell out."""
    declared = {file for file in component.files() if isinstance(file, Path)}
    words = {word for text in _texts(component.parameters()) for word in _words(text)}
    files, folders = declared | _files(words), set()
    for _ in range(_SCRIPT_DEPTH):
        for file in files:
            script = _script(file)
            words |= _words(script)
            # A declared script runs as a copy, beside other declared files, unless it is a program.
            runs_in_place = file not in declared or os.access(file, os.X_OK)
            if runs_in_place and _FINDS_ITS_OWN_FOLDER.search(script):
                folders.add(str(file.parent))
        folders |= {path for path in _absolute(words) if os.path.isdir(path)}  # noqa: PTH112
        names = words | _last_parts(words)
        files |= _files(words) | _files(f"{folder}/{name}" for folder in folders for name in names)
    return {file.resolve() for file in files}


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def _words(text: str) -> set[str]:
    """Whatever could be a path: the whole, a part in quotation marks, or a run without spaces."""
    quoted = (double or single for double, single in _QUOTED.findall(text))
    words = {text, text.partition("=")[2], *quoted, *_WORD.findall(text)}
    return {word for word in words if re.search("[A-Za-z]", word) and len(word) < 1000}


def _last_parts(words: Iterable[str]) -> set[str]:
    """What follows a variable, as in $DATA/similarity.csv."""
    return {word.partition("/")[2] for word in words if word.startswith("$")}


def _script(file: Path) -> str:
    if not file.is_file() or file.stat().st_size > _MAX_SCRIPT_BYTES:
        return ""
    content = file.read_bytes()
    return "" if b"\0" in content else content.decode(errors="replace")


# os.path's functions answer False where pathlib's raise, as for a name that is too long.
def _absolute(words: Iterable[str]) -> set[str]:
    paths = (os.path.expanduser(word) for word in words)  # noqa: PTH111
    return {path for path in paths if Path(path).is_absolute()}


def _files(words: Iterable[str]) -> set[Path]:
    return {Path(path) for path in _absolute(words) if os.path.isfile(path)}  # noqa: PTH113


_CODE = (".py", ".pyc", ".so", ".pyd")
_recordings: list[set[Path]] = []


@contextmanager
def noting_opened(files: set[Path]) -> Iterator[None]:
    """Add to `files` the data files that the block opens for reading, and that outlast it."""
    _listen()
    _recordings.append(set())
    try:
        yield
    finally:
        files.update(filter(_is_data, _recordings.pop()))


@cache
def _listen() -> None:
    """Once, since an audit hook cannot be removed."""

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and _recordings:
            name, _, flags = arguments
            if not isinstance(name, int) and not flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
                _recordings[-1].add(Path(os.fsdecode(name)).absolute())

    sys.addaudithook(hear)


def _is_data(path: Path) -> bool:
    is_of_system = path.is_relative_to("/proc") or path.is_relative_to("/sys")
    is_of_packages = path.parent.suffix in (".dist-info", ".egg-info")
    is_other = is_of_system or is_of_packages or path.suffix in _CODE
    return not is_other and os.path.isfile(path)  # noqa: PTH113 (pathlib raises for odd names)
