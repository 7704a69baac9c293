"""Importing a plugin from a file, with the modules that stand beside it."""

import ast
import contextlib
import hashlib
import importlib.util
import os
import sys
from collections.abc import Iterator, Mapping
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType

PREFIX = "mdbench_file_"
_DATA_SUFFIXES = (".tsv", ".csv", ".json")
_files: dict[str, Path] = {}
_folders: list[Path] = []


def module_name(path: Path) -> str:
    return PREFIX + hashlib.sha256(os.fsencode(path)).hexdigest()[:12]


def loaded() -> dict[str, Path]:
    """The file of each plugin module that this process knows."""
    return dict(_files)


def import_on_demand(files: Mapping[str, Path]) -> None:
    """Make plugin files importable under their module names, and the modules beside them too."""
    if _Finder not in sys.meta_path:
        sys.meta_path.append(_Finder)
    _files.update(files)
    for folder in (path.parent for path in files.values()):
        if str(folder) not in sys.path:
            sys.path.append(str(folder))
            _folders.append(folder)


def import_file(path: Path) -> ModuleType:
    """Run a plugin file afresh."""
    name = module_name(path)
    import_on_demand({name: path})
    sys.modules.pop(name, None)
    # Bytecode is dated to the second, so it could hide a quick edit.
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        importlib.invalidate_caches()
        return importlib.import_module(name)
    finally:
        sys.dont_write_bytecode = before


def forget_folders() -> None:
    """Undo earlier imports, so that no stale or other suite's `helper.py` is reused."""
    _files.clear()
    while _folders:
        folder = _folders.pop()
        with contextlib.suppress(ValueError):
            sys.path.remove(str(folder))
        for name, module in list(sys.modules.items()):
            top, file = name.split(".")[0], getattr(module, "__dict__", {}).get("__file__")
            beside = str(file).startswith((f"{folder / top}.py", f"{folder / top}{os.sep}"))
            # An installed package may live in that folder too, and is not ours to forget.
            if beside and not _installed(top):
                for part in [each for each in sys.modules if each.split(".")[0] == top]:
                    del sys.modules[part]


def _installed(top: str) -> bool:
    return any(finder.find_spec(top, None) for finder in sys.meta_path)


def with_imports(plugin: Path) -> set[Path]:
    """A plugin file, the modules of its folder that it names, and their packages' tables."""
    root, waiting, found = plugin.parent, [plugin], set[Path]()
    while waiting:
        if (file := waiting.pop()) in found or not file.is_file():
            continue
        found.add(file)
        package = ".".join(file.parent.relative_to(root).parts)
        if package:
            found |= {each for each in file.parent.iterdir() if each.suffix in _DATA_SUFFIXES}
        for name in _imported(file, package):
            module = root
            for part in name.split("."):
                module /= part
                waiting += [module / "__init__.py", module.parent / f"{part}.py"]
    return found


def _imported(file: Path, package: str) -> Iterator[str]:
    try:
        tree = ast.parse(file.read_bytes())
    except SyntaxError:  # The fit that imports it will say so.
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


class _Finder:
    @staticmethod
    def find_spec(name: str, *_: object) -> ModuleSpec | None:
        if name not in _files:
            return None
        return spec_from_file_location(name, _files[name], loader=_Loader(name, str(_files[name])))


class _Loader(SourceFileLoader):
    def get_code(self, name: str) -> CodeType:
        """From the source, never from cached bytecode."""
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)
