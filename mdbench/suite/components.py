"""From a suite's entries to components."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Union

from mdbench.core.component import Component, Consumer, how_to_install, nested
from mdbench.core.dataset import Data
from mdbench.core.metric import Metric
from mdbench.core.protocol import Protocol
from mdbench.core.sources import Source
from mdbench.errors import suggest
from mdbench.host.fingerprint import is_built_in, outside_code
from mdbench.host.registry import Registry
from mdbench.suite.dry_build import DryBuild
from mdbench.suite.problems import Mistake, at, validated

if TYPE_CHECKING:
    import pandas as pd


import sys
from typing import TYPE_CHECKING

from pydantic import Field, InstanceOf

from mdbench.core.additions import Additions
from mdbench.core.arrays import digest
from mdbench.core.atomic import write_atomically
from mdbench.core.dataset import Dataset
from mdbench.core.sources import user_cache
from mdbench.errors import InputError
from mdbench.tables import axis_named, axis_of

if TYPE_CHECKING:
    import pandas as pd

Entry = Union[str, Mapping[str, Any], Component, Data, Path, "pd.DataFrame"]
Point = Mapping[str, Any]
"""Values for some of a component's parameters."""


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


def by_label[Built](
    entries: Sequence[Entry], build: Callable[[Entry], Iterable[tuple[str, Built]]]
) -> dict[str, Built]:
    built: dict[str, Built] = {}
    for index, entry in enumerate(entries):
        with at(index):
            for label, value in build(entry):
                if label in built:
                    raise Mistake(f"Two entries are called '{label}'. Give one another `label`.")
                built[label] = value
    return built


@dataclass(frozen=True)
class Builder:
    """Makes components. Their paths start at `folder`."""

    registry: Registry
    folder: Path
    declared: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """What a suite has declared, by kind and label. A label comes before a name."""
    dry_build: DryBuild | None = None
    follows_paths: bool = True
    """False for the entries of a board, which may be anyone's."""

    @property
    def context(self) -> dict[str, Any]:
        """For the validators of parameters."""
        return {"folder": self.folder if self.follows_paths else None, "builder": self}

    def build(self, kind: str, entry: Entry) -> Any:
        """The component that a name, an object, or a mapping with one as `name` stands for."""
        if isinstance(entry, str) and entry in self.declared.get(kind, {}):
            return self.declared[kind][entry]
        parameters = dict(entry) if isinstance(entry, Mapping) else {"name": entry}
        if kind == "dataset":
            parameters = _dataset_parameters(parameters)
        given = parameters.pop("name", None)
        if isinstance(given, Component) and given.kind != kind:
            raise Mistake(f"{given.name} is a {given.kind}, and a {kind} is needed here.")
        if isinstance(given, str | type):
            with at("name"):
                given = self.find(kind, given)
        elif not isinstance(given, Component):
            raise Mistake(f"Write a {kind} as its name, or as {{name: NAME, PARAMETER: VALUE}}.")
        options = _take_host_options(given, parameters, self.context)
        (component,) = self.make(given, [parameters])
        if options:
            component = component.model_copy(update=options)
        _check_describable(component)
        if remedy := how_to_install(type(component)):
            raise Mistake(f"A library that {kind} '{component.name}' needs is missing. {remedy}")
        _require_order(component)
        return component

    def make(self, given: Component | type[Component], points: Sequence[Point]) -> list[Any]:
        """A class, or a copy of an object, with each of some sets of parameters."""
        # An object that needs no change was made by the caller, in this process.
        is_outside = not is_built_in(given) if isinstance(given, type) else outside_code(given)
        if self.dry_build and is_outside and (isinstance(given, type) or any(points)):
            make = partial(replace(self, dry_build=None).make, given, points)
            self.dry_build.require_survival(f"{given.kind} '{getattr(given, 'name', '')}'", make)
        if isinstance(given, Component):
            return [varied(given, point, self.context) if point else given for point in points]
        what = f"{given.kind} '{given.name}'"
        return [validated(given, point, what, self.context) for point in points]

    def labelled(self, kind: str, entries: Sequence[Entry]) -> dict[str, Any]:
        def build(entry: Entry) -> list[tuple[str, Any]]:
            rest, label = take_label(entry)
            component = self.build(kind, rest)
            return (
                expanded(component, label)
                if kind == "metric"
                else [(label or component.default_label, component)]
            )

        return by_label(entries, build)

    def find(self, kind: str, name: object) -> type[Component]:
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
        hint = suggest(str(name), [*classes, *self.declared.get(kind, ())])
        raise Mistake(f"There is no {kind} '{name}'. {hint}{broken}")


def expanded[C: (Metric, Protocol)](component: C, label: str | None) -> list[tuple[str, Any]]:
    """The entries that one stands for, with their labels."""
    return [
        (f"{label}-{ending}" if label else part.default_label, part)
        for ending, part in component.expanded_entries().items()
    ] or [(label or component.default_label, component)]


def varied[C: Component](component: C, point: Mapping[str, Any], context: dict[str, Any]) -> C:
    """`component` with other parameters.

    A key such as "a,b" sets several to one value, and "settings.a" reaches inside a mapping.
    """
    what = f"{component.kind} '{component.name}'"
    parameters = {name: getattr(component, name) for name in component.model_fields_set}
    for key, value in point.items():
        for path in key.split(","):
            first, *inner = path.strip().split(".")
            name = first.replace("-", "_")
            if name not in type(component).model_fields and first in _settings(component):
                raise Mistake(f"{what} has '{first}' in its settings. Write settings.{first}.", key)
            present = parameters.get(name, getattr(component, name, {}))
            parameters[name] = _with(present, inner, value, key)
    return validated(type(component), parameters, what, context)


def _settings(component: Component) -> Mapping[str, Any]:
    settings = getattr(component, "settings", None)
    return settings if isinstance(settings, Mapping) else {}


def _with(present: object, path: Sequence[str], value: object, key: str) -> object:
    """A copy of `present` that has `value` at `path`."""
    if not path:
        return value
    if not isinstance(present, Mapping):
        raise Mistake(f"'{key}' reaches inside a parameter that is no mapping. Set it whole.", key)
    return {**present, path[0]: _with(present.get(path[0], {}), path[1:], value, key)}


def _dataset_parameters(parameters: dict[str, Any]) -> dict[str, Any]:
    """A path, a table or a `Data` may stand in the place of a dataset's name."""
    given = parameters.get("name")
    if isinstance(given, Data):
        return {**parameters, "name": GivenData(data=given)}
    if isinstance(given, Path) or is_frame(given):
        parameters = {**parameters, "name": "file", "path": given}
    if is_frame(parameters.get("path")):
        return frame_as_file(parameters.pop("path")) | parameters
    return parameters


def _additions(dataset: Any, keys: dict[str, Any], context: dict[str, Any]) -> Additions:
    """Those of `dataset`, which is a class or an instance, with the entry's `keys` over them."""
    earlier = Additions() if isinstance(dataset, type) else dataset.additions
    what = f"dataset '{dataset.name}'"
    named = validated(Additions, {"entities": keys.get("entities", earlier.entities)}, what)
    own: tuple[str, ...] = getattr(dataset, "entities", ())
    nouns = named.entities or own
    checked = validated(Additions, keys, what, context | {"nouns": nouns})
    return earlier.model_copy(update={key: getattr(checked, key) for key in keys})


def _take_host_options(
    given: Component | type[Component], parameters: dict[str, Any], context: dict[str, Any]
) -> dict[str, Any]:
    """Take the host's keys from an entry, unless they are the component's own parameters."""
    own = (given if isinstance(given, type) else type(given)).model_fields
    options: dict[str, Any] = {}
    taken = [key for key in Additions.model_fields if key in parameters and key not in own]
    if "additions" in own and taken:
        options["additions"] = _additions(given, {k: parameters.pop(k) for k in taken}, context)
    is_order = isinstance(order := parameters.get("order"), str) and order in ("file", "any")
    if "entity_order" in own and "order" in parameters and (is_order or "order" not in own):
        if not is_order:
            raise Mistake("`order` is either `file` or `any`.", "order")
        options["entity_order"] = parameters.pop("order")
    if "reuse_fits" in own and "reuse" in parameters and "reuse" not in own:
        if not isinstance(parameters["reuse"], bool):
            raise Mistake("`reuse` is either true or false.", "reuse")
        options["reuse_fits"] = parameters.pop("reuse")
    return options


def _require_order(component: Component) -> None:
    """Require `order` of an entry that has data files, whose rows may follow the dataset's."""
    for each in nested(component):
        files: Sequence[Path | Source] = ()
        if isinstance(each, Consumer) and not each.entity_order:
            with suppress(Exception):  # The run meets it again, and fails that model alone.
                files = each.data_files()
        if files:
            name = files[0].file if isinstance(files[0], Source) else files[0].name
            raise Mistake(
                f"The {each.kind} '{each.name}' declares {name}, and is shown the miRNAs and "
                "diseases in another order than the dataset's. If it finds them in its files by "
                "name, or not at all, add `order: any` to its entry. If it goes by position or "
                "by number, add `order: file`, and its figures will be marked."
            )


def _check_describable(component: Component) -> None:
    """Refuse parameters that cannot be written into the manifest as JSON."""
    if not isinstance(getattr(component, "name", None), str):
        raise Mistake(f'{type(component).__name__} needs a name, as in `name = "mine"`.')
    try:
        component.parameters()
    except ValueError as error:
        raise Mistake(
            f"A parameter of {component.kind} '{component.name}' cannot be written down ({error}). "
            "Use numbers, text, paths, lists, mappings and components, and put code in a method."
        ) from None


class GivenData(Dataset):
    """Pairs that were passed in from Python."""

    name = "data"

    data: InstanceOf[Data] = Field(exclude=True, repr=False)

    def load(self) -> Data:
        return self.data


def is_frame(value: object) -> bool:
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].DataFrame)


def frame_as_file(frame: pd.DataFrame) -> dict[str, Any]:
    """Options for the `file` dataset, so that a table is read by the rules for users' files."""
    if frame.empty:
        raise InputError("The DataFrame is empty. Give it a row for each pair, or a 0/1 matrix.")
    all_numbers = frame.select_dtypes(["number", "bool"]).shape == frame.shape
    is_matrix = all_numbers and frame.index.nlevels == 1 and not _has_headings(frame)
    named_rows = frame.index.dtype.kind not in "iu" or frame.index.name is not None
    named_columns = frame.columns.dtype.kind not in "iu"
    options: dict[str, Any] = {}
    if is_matrix:
        frame = frame.astype(float)
        options["rows"] = (
            "diseases" if axis_of(list(map(str, frame.columns))) == "mirna" else "mirnas"
        )
    content = frame.to_csv(index=named_rows, header=named_columns).encode()
    path = user_cache() / "frames" / digest(content)[:16] / "DataFrame.csv"
    try:
        write_atomically(path, content)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Set MDBENCH_CACHE to a folder.") from error
    return {"path": str(path), "encoding": "utf-8", **options}


def _has_headings(frame: pd.DataFrame) -> bool:
    """Whether its columns are those of a pair list, such as "miRNA" and "disease"."""
    return {"mirna", "disease"} <= {axis_named(str(column)) for column in frame.columns}
