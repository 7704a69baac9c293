"""Digests of the code, parameters and files that a result depends on."""

import ast
import importlib.util
import inspect
import sys
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from importlib import metadata
from pathlib import Path

import cloudpickle

from mdbench.core.arrays import digest
from mdbench.core.component import Component
from mdbench.core.sources import Source, sha256_of

HOST = Path(__file__).parents[1]
_DATA_SUFFIXES = {".tsv", ".csv", ".json"}


def file_digest(file: Path | Source) -> str:
    """The SHA-256 of a declared file, or of a folder's files."""
    if isinstance(file, Source):
        return file.sha256
    if file.is_dir():
        return digest([(str(each.relative_to(file)), sha256_of(each)) for each in files_in(file)])
    return sha256_of(file)


def files_in(folder: Path) -> list[Path]:
    found = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return sorted(path for path in found if path.is_file())


class Fingerprints:
    """Digests as the files stand now. Make a new one for each run."""

    def __init__(self) -> None:
        self._code: dict[type[Component], str] = {}
        self._imports: dict[Path, tuple[set[Path], set[str]]] = {}

    def component(self, component: Component) -> str:
        # A path counts by its content, so that moving a project keeps its results.
        files = list(component.files())
        declared = {str(file) for file in files}
        parameters = {
            name: value
            for name, value in component.parameters().items()
            if str(value) not in declared
        }
        nested = [self.component(value) for _, value in component if isinstance(value, Component)]
        code = self.code(type(component))
        return digest(code, parameters, [file_digest(file) for file in files], nested)

    def code(self, component: type[Component]) -> str:
        """Its modules, all that they import from their own project, and library versions."""
        if component not in self._code:
            files, libraries = self.sources(component)
            self._code[component] = digest(
                component.__qualname__,
                sorted(sha256_of(file) for file in files),
                sorted(self._version(library) for library in libraries),
                b"" if is_importable(component) else _live_code(component),
            )
        return self._code[component]

    @cached_property
    def host(self) -> str:
        """The part of mdbench that stands between a split and its record."""
        stages = "view", "splits", "fitting", "tuning", "ranking"
        files = [*HOST.glob("core/*.py"), *(HOST / "runner" / f"{stage}.py" for stage in stages)]
        return digest([sha256_of(file) for file in sorted(files)], self._version("numpy"))

    def sources(self, component: type[Component]) -> tuple[set[Path], set[str]]:
        """The project files that a component runs, and the libraries that they import."""
        waiting = [file for base in component.__mro__ if (file := _file_of(base))]
        waiting = [file for file in waiting if not _in_host(file) and "pydantic" not in file.parts]
        return self.imported_by(file for file in waiting if file.stem != "abc")

    def imported_by(self, modules: Iterable[Path]) -> tuple[set[Path], set[str]]:
        waiting = list(modules)
        files: set[Path] = set()
        libraries: set[str] = set()
        while waiting:
            if (file := waiting.pop()) not in files:
                files.add(file)
                if file not in self._imports:
                    self._imports[file] = _dependencies(file)
                waiting += self._imports[file][0]
                libraries |= self._imports[file][1]
        return files, libraries

    @cached_property
    def _distributions(self) -> dict[str, list[str]]:
        return dict(metadata.packages_distributions())

    def _version(self, library: str) -> str:
        try:
            return f"{library} {_installed_version(library)}"
        except metadata.PackageNotFoundError:
            names = self._distributions.get(library, ())
            return f"{library} {sorted(map(_installed_version, names))}"


_installed_version = lru_cache(metadata.version)


def _in_host(file: Path) -> bool:
    return file.is_relative_to(HOST)


def _file_of(component: type) -> Path | None:
    name = getattr(sys.modules.get(component.__module__), "__file__", None)
    return Path(name) if name and Path(name).is_file() else None


def is_importable(component: type) -> bool:
    """False for a class made in a script, a notebook or a function. Workers get those whole."""
    made_here = component.__module__ == "__main__" or "<locals>" in component.__qualname__
    return not made_here and _file_of(component) is not None


def _live_code(component: type[Component]) -> bytes:
    """Such a class's methods, with the variables that they read, which no file records."""
    members = [
        member
        for base in component.__mro__
        if issubclass(base, Component) and not is_importable(base)
        for name, member in vars(base).items()
        if name in base.__class_vars__
        or inspect.isfunction(member)
        or isinstance(member, property | staticmethod | classmethod)
    ]
    return bytes(cloudpickle.dumps(members))


def _dependencies(file: Path) -> tuple[set[Path], set[str]]:
    if file.suffix != ".py":
        return set(), set()
    root = next(folder for folder in file.parents if not (folder / "__init__.py").exists())
    files: set[Path] = set()
    libraries: set[str] = set()
    package = ".".join(file.parent.relative_to(root).parts)
    if package:
        files |= {each for each in file.parent.iterdir() if each.suffix in _DATA_SUFFIXES}
    for name in _imported_names(file.read_bytes(), package):
        top, *rest = name.split(".")
        if top in sys.stdlib_module_names or name == "mdbench" or not (home := _home(top, root)):
            continue
        if "site-packages" in home.parts and top not in (package.split(".")[0], "mdbench"):
            libraries.add(top)
        elif top != "mdbench" or (rest and rest[0] == "tables"):
            module = home.joinpath(top, *rest)
            candidates = (module.with_suffix(".py"), module / "__init__.py")
            files |= {each for each in candidates if each.is_file()}
    return files, libraries


def _home(top: str, beside: Path) -> Path | None:
    """The folder that holds a top-level module or package."""
    spec = importlib.util.find_spec(top)
    if spec and spec.origin:
        return Path(spec.origin).parents[1 if spec.submodule_search_locations else 0]
    return beside if (beside / top).is_dir() or (beside / f"{top}.py").is_file() else None


@lru_cache(maxsize=1024)
def _imported_names(source: bytes, package: str) -> frozenset[str]:
    return frozenset(name for node in ast.walk(ast.parse(source)) for name in _names(node, package))


def _names(node: ast.AST, package: str) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and (package or not node.level):
        module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
        yield module
        yield from (f"{module}.{alias.name}" for alias in node.names)
