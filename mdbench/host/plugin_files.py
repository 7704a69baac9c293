"""Importing a plugin from a file, with the modules that stand beside it."""

import importlib
import os
import sys
from pathlib import Path
from types import ModuleType

from mdbench.core.arrays import digest

_folders: list[Path] = []


def import_file(path: Path, copy: Path | None = None) -> ModuleType:
    """Run a plugin file afresh, or its `copy`. Modules in its folder become importable."""
    name, source = f"mdbench_file_{digest(str(path))[:12]}", copy or path
    module = ModuleType(name)
    module.__file__ = str(source)
    if str(source.parent) not in sys.path:
        sys.path.append(str(source.parent))
        _folders.append(source.parent)
    sys.modules[name] = module
    # Bytecode is dated to the second, so it could hide a quick edit.
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        importlib.invalidate_caches()
        exec(compile(source.read_bytes(), source, "exec"), vars(module))
    finally:
        sys.dont_write_bytecode = before
    return module


def forget_folders() -> None:
    """Undo earlier imports, so that no stale or other suite's `helper.py` is reused."""
    while _folders:
        folder = _folders.pop()
        sys.path[:] = [entry for entry in sys.path if entry != str(folder)]
        for name, module in list(sys.modules.items()):
            top, file = name.split(".")[0], getattr(module, "__dict__", {}).get("__file__")
            beside = str(file).startswith((f"{folder / top}.py", f"{folder / top}{os.sep}"))
            # An installed package may live in that folder too, and is not ours to forget.
            if beside and not _installed(top):
                del sys.modules[name]


def _installed(top: str) -> bool:
    return any(finder.find_spec(top, None) for finder in sys.meta_path)
