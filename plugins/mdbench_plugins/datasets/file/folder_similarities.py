"""Laying a folder's similarities on its dataset, and testing whether they follow the pairs."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from mdbench import AXES, Axis, Data, Floats, InputError, follows_pairs, training_view
from mdbench.names import entity_key
from mdbench.tables import BUNDLES, are_automatic
from mdbench_plugins.datasets.file.file_options import FileOptions
from mdbench_plugins.datasets.file.folder_contents import Item, reason
from mdbench_plugins.similarities.matrix import SuppliedMatrix

_MOST_PARTNERS = 4


@dataclass(frozen=True, eq=False)
class Placed:
    """A similarity as a part of a recipe or, with no `axis`, the question that keeps it out."""

    item: Item
    axis: Axis | None = None
    options: dict[str, Any] = field(default_factory=dict)
    values: Floats | None = None
    names: Item | None = None
    """The list that names its rows, if that is not the dataset's."""
    follows: str | None = None
    """How it follows the known pairs."""
    question: str = ""

    @property
    def verdict(self) -> str:
        if self.follows:
            return f"It follows the pairs, and so leaks: {self.follows}"
        return (
            "It was not shown to follow the pairs, which does not prove it independent: one that "
            "was made from older associations passes too"
        )


def is_numbered(data: Data, axis: Axis) -> bool:
    """Whether the file has no names for a side, but only positions or numbers."""
    return are_automatic(data.names(axis)) or all(map(str.isdecimal, data.names(axis)))


def place_all(file: FileOptions, data: Data, chosen: Item, around: Sequence[Item]) -> list[Placed]:
    placer = _Placer(file, data, chosen, around)
    placed = [placer.place(item) for item in around if item.kind == "similarity"]
    return [_tested(each, placed, data) for each in placed]


class _Placer:
    def __init__(self, file: FileOptions, data: Data, chosen: Item, around: Sequence[Item]) -> None:
        self._file, self._data, self._chosen = file, data, chosen
        self._lists = [each for each in around if each.kind == "names"]
        self._view = training_view(file, SuppliedMatrix(path=file.path))

    def place(self, item: Item) -> Placed:
        found, problems = [], []
        for axis in AXES:
            try:
                found.append(self._on_side(item, axis))
            except InputError as error:
                fits = item.axis == axis or item.size == len(self._data.names(axis))
                problems.append((not fits, reason(error, item.path)))
        if len(found) == 1:
            return found[0]
        if found:
            question = "Is it of the miRNAs or of the diseases? Both sides have its size."
        else:
            question = f"Does it belong to these associations? As it stands, {min(problems)[1]}"
        return Placed(item, question=self._data.nouns.worded(question))

    def _on_side(self, item: Item, axis: Axis) -> Placed:
        options, listed = ({}, None) if item.names else self._alignment(item, axis)
        options = item.source | options
        if self._file.encoding:
            options["encoding"] = self._file.encoding
        values = SuppliedMatrix(**options).compute(self._view, axis).values
        if not values.all():
            options["zero_is_undefined"] = True
        return Placed(item, axis, options, values, listed)

    def _alignment(self, item: Item, axis: Axis) -> tuple[dict[str, Any], Item | None]:
        """How a similarity without names finds its entities: by a list, or by the file's order."""
        noun = self._data.nouns.of(axis)
        own = tuple(
            entity_key(name, noun) for name in self._view.side[f"listed-{axis}s"][:, 0].tolist()
        )
        orders = {}
        for listed in (each for each in self._lists if each.size == item.size):
            keys = tuple(entity_key(name, noun) for name in listed.names)
            if 2 * len(set(keys) & set(own)) > min(len(keys), len(own)):
                orders[listed] = keys
        nearest = max((each.nearness(item) for each in orders), default=0)
        orders = {each: keys for each, keys in orders.items() if each.nearness(item) == nearest}
        has_size = item.size in (len(own), len(self._data.names(axis)))
        if self._is_in_order(axis) and has_size and (not orders or own in orders.values()):
            return {"in_order": True}, None
        if len(set(orders.values())) != 1:
            raise InputError(
                f"it has no names, and no single list of {item.size} names gives its order. Add "
                "it to a recipe with `names` set to its list. If the last indices of the pairs "
                "are unused, set `shape`."
            )
        listed = next(iter(orders))
        return {"names": listed.source if listed.sheet else listed.source["path"]}, listed

    def _is_in_order(self, axis: Axis) -> bool:
        """Whether a side is in the authors' own order, and not that of first appearance."""
        path = self._file.path
        is_bundled = path.suffix.lower() in BUNDLES and any(
            each.path == path for each in self._lists
        )
        is_listed = is_bundled or bool(self._file.name_file(axis))
        return is_listed or self._chosen.is_matrix or are_automatic(self._data.names(axis))


def _tested(placed: Placed, others: Sequence[Placed], data: Data) -> Placed:
    if placed.values is None:
        return placed
    partners = [
        each.values for each in others if each.values is not None and each.axis != placed.axis
    ]
    profiles = data.known if placed.axis == "mirna" else data.known.T
    cause = follows_pairs(placed.values, profiles, partners[:_MOST_PARTNERS])
    return replace(placed, follows=cause)


def recipe_of(placed: Sequence[Placed], folder: Path) -> list[dict[str, Any]]:
    """The leaking recipe of those that were placed, if any was. Several of a side are averaged."""
    titles = [each.item.title for each in placed] + ["gip"]
    sides: dict[str, Any] = {}
    for axis in AXES:
        parts = [
            {"name": "matrix", "label": _label(each.item, titles, folder), **each.options}
            for each in placed
            if each.axis == axis
        ]
        sides[axis] = [*([{"fusion": "mean", "parts": parts}] if parts[1:] else parts), "gip"]
    is_used = any(each.axis for each in placed)
    return [{"name": "supplied", "all-pairs": True, **sides}] if is_used else []


def _label(item: Item, titles: Sequence[str], folder: Path) -> str:
    return item.shown(folder) if titles.count(item.title) > 1 else item.title
