"""The components that the installed plugins, and a suite's own files, offer."""

import inspect
from collections.abc import Callable, Iterable
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path

import pluggy

from mdbench.core.analysis import Analysis
from mdbench.core.component import Component
from mdbench.core.dataset import Dataset
from mdbench.core.metric import Metric
from mdbench.core.model import Model
from mdbench.core.protocol import Protocol
from mdbench.core.similarity import Similarity
from mdbench.errors import InputError, describe
from mdbench.host import hookspecs
from mdbench.host.plugin_files import forget_folders, import_file

KINDS: dict[str, tuple[type[Component], str]] = {
    "model": (Model, "models"),
    "similarity": (Similarity, "similarities"),
    "dataset": (Dataset, "datasets"),
    "protocol": (Protocol, "protocols"),
    "metric": (Metric, "metrics"),
    "analysis": (Analysis, "analyses"),
}
"""Each kind's base class, and the plural that names its hook and its list in a suite."""


class Registry:
    """Component classes by kind and name. `broken` says which plugins failed to load, and why."""

    def __init__(self, files: Iterable[Path | str] = ()) -> None:
        self.files: list[Path] = []
        self.broken: dict[str, str] = {}
        self.origins: dict[type[Component], str] = {}
        self.shipped: set[type[Component]] = set()
        self._classes: dict[str, dict[str, type[Component]]] = {kind: {} for kind in KINDS}
        for entry in sorted(entry_points(group="mdbench"), key=lambda entry: entry.value):
            offered = self._add(entry.value, entry.load)
            if entry.dist and entry.dist.name == "mdbench-mirna":
                self.shipped.update(offered)
        if paths := dict.fromkeys(Path(file).resolve() for file in files):
            forget_folders()
        for path in paths:
            if not path.is_file():
                raise InputError(f"{path}: there is no such plugin file. Check the path.")
            if self._add(path.name, partial(import_file, path)):
                self.files.append(path)

    def classes(self, kind: str) -> dict[str, type[Component]]:
        return dict(sorted(self._classes[kind].items()))

    def _add(self, origin: str, load: Callable[[], object]) -> list[type[Component]]:
        try:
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


def _offered_by(plugin: object) -> list[type[Component]]:
    # A manager to each plugin, so that one that raises takes no other down with it.
    manager = pluggy.PluginManager("mdbench")
    manager.add_hookspecs(hookspecs)
    manager.register(plugin)
    manager.check_pending()
    offered = [
        _checked(component, base)
        for base, plural in KINDS.values()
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
    return component


def summary_of(component: type[Component]) -> str:
    """The first paragraph of a component's own docstring."""
    return " ".join(inspect.cleandoc(component.__doc__ or "").split("\n\n")[0].split())
