"""Noting the files that a component opens in this process, for the leak audit."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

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
