"""The components that the installed plugins, and a suite's own files, offer."""

import contextlib
import inspect
import io
from collections.abc import Callable, Iterable
from functools import partial
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

import pluggy

from mdbench.core.analysis import Analysis, EvidenceSource
from mdbench.core.annotator import Annotator
from mdbench.core.component import Component
from mdbench.core.dataset import Dataset
from mdbench.core.metric import Metric
from mdbench.core.model import Model, fitting_method
from mdbench.core.protocol import Protocol
from mdbench.core.report_format import Report
from mdbench.core.similarity import Similarity
from mdbench.errors import InputError, MdbenchError, describe
from mdbench.host import hookspecs
from mdbench.host.fingerprint import built_in_plugins, is_built_in, stamp_of
from mdbench.host.plugin_files import forget_folders, import_file
from mdbench.host.sandbox import Sandbox

KINDS: dict[str, tuple[type[Component], str]] = {
    "model": (Model, "models"),
    "similarity": (Similarity, "similarities"),
    "dataset": (Dataset, "datasets"),
    "protocol": (Protocol, "protocols"),
    "metric": (Metric, "metrics"),
    "analysis": (Analysis, "analyses"),
}
"""Each kind's base class, and the plural that names its hook and its list in a suite."""

OFFERED: dict[str, tuple[type[Component], str]] = {
    **KINDS,
    "annotator": (Annotator, "annotators"),
    "evidence": (EvidenceSource, "evidence"),
    "report": (Report, "reports"),
}
"""All that a plugin can offer. Suites list only the `KINDS`."""

IMPORT_SECONDS = 120.0
_survivors: set[object] = set()


class Registry:
    """Component classes by kind and name. `broken` says which plugins failed to load, and why."""

    def __init__(
        self,
        files: Iterable[Path | str] = (),
        time_limit: float = IMPORT_SECONDS,
        sandbox: Sandbox | None = None,
    ) -> None:
        """`sandbox` is where plugins are tried first, if the caller has a use for it after."""
        self.files: list[Path] = []
        self.broken: dict[str, str] = {}
        self.origins: dict[type[Component], str] = {}
        self._classes: dict[str, dict[str, type[Component]]] = {kind: {} for kind in OFFERED}
        self._time_limit = time_limit
        if paths := dict.fromkeys(Path(file).resolve() for file in files):
            forget_folders()
        with contextlib.nullcontext(sandbox) if sandbox else Sandbox() as sandbox:
            for entry in sorted(entry_points(group="mdbench"), key=lambda entry: entry.value):
                load: Callable[[], object] = partial(_load_entry, entry.value)
                own = entry.module in built_in_plugins()
                if own or self._survives(sandbox, entry.value, load, entry.value):
                    self._add(entry.value, load)
            for path in paths:
                if not path.is_file():
                    raise InputError(f"{path}: there is no such plugin file. Check the path.")
                load, version = partial(import_file, path), (path, stamp_of(path))
                if self._survives(sandbox, path.name, load, version) and self._add(path.name, load):
                    self.files.append(path)

    def classes(self, kind: str) -> dict[str, type[Component]]:
        return dict(sorted(self._classes[kind].items()))

    def one_of_each(self, kind: str) -> list[Any]:
        """For a kind that suites do not list. The built-in ones come first."""
        offered = sorted(self._classes[kind].values(), key=is_built_in, reverse=True)
        return [component() for component in offered]

    def _survives(
        self, sandbox: Sandbox, origin: str, load: Callable[[], object], version: object
    ) -> bool:
        """Load a plugin in another process first, in case that exits, crashes or hangs."""
        if version not in _survivors:
            try:
                sandbox.call(_load_quietly, load, time_limit=self._time_limit)
            except MdbenchError as error:
                self.broken[origin] = str(error).rstrip(".")
                return False
            _survivors.add(version)
        return True

    def _add(self, origin: str, load: Callable[[], object]) -> list[type[Component]]:
        try:
            with contextlib.chdir(Path.cwd()):
                offered = _offered_by(load())
        except (Exception, SystemExit) as error:
            self.broken[origin] = describe(error)
            return []
        for component in offered:
            earlier = self._classes[component.kind].setdefault(component.name, component)
            if earlier is not component:
                raise InputError(
                    f"{self.origins[earlier]} and {origin} both define a {component.kind} named "
                    f"'{component.name}'. Rename one of them."
                )
            self.origins[component] = origin
        return offered


def _load_entry(value: str) -> object:
    return EntryPoint("", value, "mdbench").load()


def _load_quietly(load: Callable[[], object]) -> None:
    # Only a crash or a hang matters here. The main process reports ordinary errors and output.
    with (
        contextlib.suppress(Exception, SystemExit),
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(io.StringIO()),
    ):
        _offered_by(load())


def _offered_by(plugin: object) -> list[type[Component]]:
    # A manager to each plugin, so that one that raises takes no other down with it.
    manager = pluggy.PluginManager("mdbench")
    manager.add_hookspecs(hookspecs)
    manager.register(plugin)
    manager.check_pending()
    offered = [
        _checked(component, base)
        for base, plural in OFFERED.values()
        for answer in getattr(manager.hook, f"mdbench_{plural}")()
        for component in answer
    ]
    if not offered:
        raise TypeError(
            "it offers no component. Return the classes from a function such as "
            "`mdbench_models`, decorated with `@mdbench.hookimpl`"
        )
    return offered


def _checked(component: object, base: type[Component]) -> type[Component]:
    if not (isinstance(component, type) and issubclass(component, base)):
        raise TypeError(f"{component!r} is not a subclass of mdbench.{base.__name__}")
    if not isinstance(getattr(component, "name", None), str):
        raise TypeError(f'{component.__name__} needs a name, as in `name = "mine"`')
    if inspect.isabstract(component):
        missing = ", ".join(sorted(component.__abstractmethods__))
        raise TypeError(f"{component.__name__} does not define {missing}")
    if issubclass(component, Model) and not fitting_method(component):
        raise TypeError(f"{component.__name__} does not define score")
    return component


def summary_of(component: type[Component]) -> str:
    """The first paragraph of a component's own docstring."""
    return " ".join(inspect.cleandoc(component.__doc__ or "").split("\n\n")[0].split())
