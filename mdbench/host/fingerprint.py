"""Digests of what can be known of a fit beforehand: code, parameters and declared files.

That is all there is to a built-in component. Outside code may read anything besides.
"""

import io
import pkgutil
import platform
import sys
from collections.abc import Iterator, Mapping
from functools import cache, cached_property, lru_cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from types import CodeType
from typing import Any

import cloudpickle
import numpy as np
from pydantic import BaseModel

from mdbench.core.arrays import digest
from mdbench.core.component import Component, declared_paths, nested
from mdbench.core.sources import Source, files_in, sha256_of
from mdbench.host import plugin_files

HOST = Path(__file__).parents[1]
DISTRIBUTION = "mdbench-mirna"
_FITTING_CODE = ("core", "exchange", "host", "networks", "runner", "suite", "tables")
LIBRARIES = (
    "numpy",
    "scipy",
    "scikit-learn",
    "pandas",
    "python-calamine",
    "chardet",
    "rapidfuzz",
)
"""Those with which built-in components compute, or read files."""


def file_digest(file: Path | Source) -> str:
    """The SHA-256 of a declared file, or of a folder's files."""
    if isinstance(file, Source):
        return file.sha256
    if file.is_dir():
        return digest([(str(each.relative_to(file)), sha256_of(each)) for each in files_in(file)])
    return sha256_of(file)


def stamp_of(path: Path) -> object:
    """Enough to tell, without reading it, that a file or a folder's files were left alone."""
    try:
        found = [file.stat() for file in (files_in(path) if path.is_dir() else [path])]
    except OSError:
        return None
    return tuple((each.st_ino, each.st_size, each.st_mtime_ns, each.st_ctime_ns) for each in found)


def library_version(name: str) -> str:
    return metadata.version(name)


@cache
def built_in_plugins() -> tuple[str, ...]:
    """The packages of the plugins that are distributed with mdbench."""
    entries = metadata.distribution(DISTRIBUTION).entry_points.select(group="mdbench")
    return tuple(entry.module for entry in entries)


def is_built_in(kind: type) -> bool:
    return is_built_in_package(kind.__module__.partition(".")[0])


def is_built_in_package(name: str) -> bool:
    return name in (HOST.name, *built_in_plugins())


def outside_code(*components: object) -> list[type[Component]]:
    """The classes among `components` and their parameters that run code which is not mdbench's."""
    found = (
        type(each)
        for each in nested(components)
        if not is_built_in(type(each)) or getattr(each, "runs_other_code", False)
    )
    return list(dict.fromkeys(found))


def module_file(kind: type) -> Path | None:
    """None for a class made in a script, a notebook or a function. Workers get those whole."""
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    return Path(file) if file and not _is_made_here(kind) else None


def source_files(kind: type) -> list[Path]:
    """Where outside code defines a class and its bases: whole packages, or modules and helpers."""
    found: list[Path] = []
    for base in kind.__mro__:
        if is_built_in(base) or base in Component.__mro__ or not (file := module_file(base)):
            continue
        package = sys.modules[base.__module__.partition(".")[0]]
        folders = map(Path, getattr(package, "__path__", ()))
        in_package = [each for folder in folders for each in sorted(folder.rglob("*.py"))]
        found += in_package or sorted(plugin_files.with_imports(file))
    return list(dict.fromkeys(found))


class Fingerprints:
    """Digests as the files stand now. Make a new one for each run."""

    def __init__(self) -> None:
        self._components: dict[int, tuple[Component, str]] = {}
        self._code: dict[type, str] = {}
        self._files: dict[Path | Source, str] = {}
        self._stamps: dict[Path, object] = {}
        self._source_files = cache(source_files)

    @cached_property
    def built_in(self) -> str:
        """The code of the host and of the built-in plugins, and the libraries under them."""
        folders = [HOST / name for name in _FITTING_CODE] + list(map(_folder, built_in_plugins()))
        files = (file for folder in folders for file in sorted(folder.rglob("*.*")))
        code = [_sha256(file, stamp_of(file)) for file in files if file.suffix != ".pyc"]
        versions = [library_version(name) for name in LIBRARIES]
        return digest(code, versions, platform.python_version_tuple()[:2])

    @cached_property
    def installed(self) -> str:
        """The name and version of every library, since outside code may import any of them."""
        return digest(sorted({each.name for folder in sys.path for each in _libraries_in(folder)}))

    def stamps(self, components: object) -> dict[Path, object]:
        """The `stamp_of` each of their source files and declared files, when it was digested."""
        kinds = outside_code(components)
        sources = [file for kind in kinds for file in self._source_files(kind)]
        return {path: self._stamps[path] for path in (*sources, *declared_paths(components))}

    def file(self, file: Path | Source) -> str:
        if file not in self._files:
            if isinstance(file, Path):
                self._stamps[file] = stamp_of(file)
            self._files[file] = file_digest(file)
        return self._files[file]

    def component(self, component: Component) -> str:
        if id(component) not in self._components:
            declared = component.files()
            contents = [(_name_of(file), self.file(file)) for file in declared]
            state = {key: value for key, value in component if not _only_describes(component, key)}
            if not is_built_in(type(component)):
                state["private"] = component.__pydantic_private__
            key = digest(self.code(type(component)), self._value(state, set(declared)), contents)
            # The component is kept, since Python may give a freed object's id to another.
            self._components[id(component)] = component, key
        return self._components[id(component)][1]

    def code(self, kind: type) -> str:
        if kind not in self._code:
            source = list(map(self.file, self._source_files(kind)))
            if is_built_in(kind):
                source.append(self.built_in)
            elif not ((file := module_file(kind)) and file.is_file()):
                source.append(_pickled(kind))
            # A plugin file's module is named after its path, and a project may move.
            module = "" if kind.__module__.startswith(plugin_files.PREFIX) else kind.__module__
            versions = list(map(library_version, getattr(kind, "libraries", ())))
            self._code[kind] = digest(module, kind.__qualname__, source, versions)
        return self._code[kind]

    def _value(self, value: object, declared: set[Path | Source]) -> object:
        """`value` as JSON that tells it from any other."""
        if value is None or type(value) in (bool, int, float, str):
            return value
        if isinstance(value, Component):
            return {"component": self.component(value)}
        if isinstance(value, Path):
            # A declared file counts by its content, so that moving a project keeps its results.
            return {"path": value.name if value in declared else str(value)}
        if isinstance(value, BaseModel) and is_built_in(type(value)):
            value = dict(value)
        if isinstance(value, Mapping):
            return {"items": [self._value(item, declared) for item in value.items()]}
        if type(value) in (list, tuple):
            return [self._value(item, declared) for item in value]  # type: ignore[attr-defined]
        if isinstance(value, set | frozenset):
            return {"set": sorted(digest(self._value(item, declared)) for item in value)}
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            return {"array": digest(value)}
        return {"object": _pickled(value)}


def _folder(package: str) -> Path:
    spec = find_spec(package)
    assert spec and spec.origin
    return Path(spec.origin).parent


@lru_cache(maxsize=2048)
def _sha256(file: Path, stamp: object) -> str:
    return sha256_of(file)


def _libraries_in(folder: str) -> Iterator[Path]:
    """Each is named for its version, which spares reading it."""
    return Path(folder).glob("*.dist-info")


def _name_of(file: Path | Source) -> str:
    return file.name if isinstance(file, Path) else file.file


def _only_describes(component: Component, name: str) -> bool:
    if name in ("citation", "developed_on", "deterministic"):
        return is_built_in(type(component))
    field = type(component).model_fields.get(name)
    return name in ("label", "reuse_fits") and field is not None and bool(field.exclude)


def _is_made_here(kind: type) -> bool:
    if kind.__module__ == "builtins":
        return False
    if kind.__module__ == "__main__" or kind.__module__ not in sys.modules:
        return True
    try:
        return pkgutil.resolve_name(f"{kind.__module__}:{kind.__qualname__}") is not kind
    except AttributeError, ValueError:
        return True


def _pickled(value: object) -> str:
    """A digest of all that a worker would be sent of `value`."""
    content = io.BytesIO()
    _Describer(content).dump(value)
    return digest(content.getvalue())


class _Describer(cloudpickle.Pickler):  # type: ignore[misc]
    """Pickles without what differs from session to session. The result is never loaded,
    so `slice` stands in for any function that takes the parts."""

    _GENERATED = ("__pydantic", "_abc_", "__abstractmethods__", "__class_vars__", "__dict__",
                  "__annotat", "__firstlineno__", "__signature__", "__weakref__")  # fmt: skip

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type) and _is_made_here(value):
            members = {k: v for k, v in vars(value).items() if not k.startswith(self._GENERATED)}
            return slice, (value.__qualname__, value.__bases__), members
        if isinstance(value, CodeType):
            names = value.co_names, value.co_varnames, value.co_freevars, value.co_argcount
            return slice, (value.co_code, value.co_consts, (value.co_exceptiontable, names))
        return super().reducer_override(value)
