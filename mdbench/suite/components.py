"""From a suite's entries to components."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from mdbench.core.component import Component
from mdbench.errors import suggest
from mdbench.host.registry import Registry
from mdbench.suite.problems import Mistake, at, validated

Entry = str | Mapping[str, Any] | Component
_Built = TypeVar("_Built")


def take(entry: Entry, *keys: str) -> tuple[Entry, dict[str, Any]]:
    """An entry without the keys that the host reads, and those keys."""
    if not isinstance(entry, Mapping):
        return entry, {}
    rest = {key: value for key, value in entry.items() if key not in keys}
    return rest, {key: entry[key] for key in keys if key in entry}


def take_label(entry: Entry) -> tuple[Entry, str | None]:
    rest, taken = take(entry, "label")
    label = taken.get("label")
    if taken and not (isinstance(label, str) and label.strip()):
        raise Mistake("A label must be text. Put it in quotes.", "label")
    return rest, label


def by_label(
    entries: Sequence[Entry], build: Callable[[Entry], Iterable[tuple[str, _Built]]]
) -> dict[str, _Built]:
    built: dict[str, _Built] = {}
    for index, entry in enumerate(entries):
        with at(index):
            for label, value in build(entry):
                if label in built:
                    raise Mistake(f"Two entries are called '{label}'. Give one another `label`.")
                built[label] = value
    return built


class Builder:
    """Makes components. Their paths start at `folder`."""

    def __init__(self, registry: Registry, folder: Path) -> None:
        self.registry, self.folder = registry, folder

    def build(self, kind: str, entry: Entry) -> Any:
        """The component that a name, or a mapping of `name` and parameters, stands for."""
        if isinstance(entry, Component) and entry.kind == kind:
            return entry
        if isinstance(entry, str):
            entry = {"name": entry}
        if not isinstance(entry, Mapping) or "name" not in entry:
            raise Mistake(f"Write a {kind} as its name, or as {{name: NAME, PARAMETER: VALUE}}.")
        parameters = dict(entry)
        with at("name"):
            component = self._find(kind, parameters.pop("name"))
        context = {"folder": self.folder, "build": self.build}
        return validated(component, parameters, f"{kind} '{component.name}'", context)

    def labelled(self, kind: str, entries: Sequence[Entry]) -> dict[str, Any]:
        def build(entry: Entry) -> list[tuple[str, Any]]:
            rest, label = take_label(entry)
            component = self.build(kind, rest)
            return [(label or component.default_label, component)]

        return by_label(entries, build)

    def _find(self, kind: str, name: object) -> type[Component]:
        if isinstance(name, type) and issubclass(name, Component) and name.kind == kind:
            return name
        classes = self.registry.classes(kind)
        folded = {known.casefold(): component for known, component in classes.items()}
        if found := classes.get(str(name)) or folded.get(str(name).strip().casefold()):
            return found
        broken = "".join(
            f" Plugin {origin} did not load: {reason}."
            for origin, reason in self.registry.broken.items()
        )
        raise Mistake(f"There is no {kind} '{name}'. {suggest(str(name), classes)}{broken}")
