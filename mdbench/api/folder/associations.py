"""Reading a table of a folder as the associations: which way round, and under which names."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mdbench.api.folder.contents import Item
from mdbench.api.folder.sizes import Sizes, is_numbered, keys_of
from mdbench.core.dataset import Data
from mdbench.core.parts import AXES, Axis
from mdbench.errors import InputError
from mdbench.runner.loading import LoadedDataset
from mdbench.suite.components import Builder

Options = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Candidate:
    """A table read as the associations, or the doubt that stopped it."""

    item: Item
    around: Sequence[Item]
    """The name lists and similarities that could belong to it."""
    entry: Options = field(default_factory=dict)
    loaded: LoadedDataset | None = None
    doubt: InputError | None = None
    lists: Mapping[Axis, Item] = field(default_factory=dict)
    support: int = 0
    """How many of its sides a name list or a similarity bears out."""

    @property
    def dataset(self) -> LoadedDataset:
        if self.loaded is None:
            raise self.doubt or InputError(f"{self.item.path}: it was not read.")
        return self.loaded

    @property
    def data(self) -> Data:
        return self.dataset.data

    def written(self, axis: Axis) -> tuple[str, ...]:
        """The names of a side as the files have them, before any merged."""
        return tuple(self.dataset.side(f"listed-{axis}s")[:, 0].tolist())

    def is_in_order(self, axis: Axis) -> bool:
        """Whether a side is in the authors' own order, and not that of first appearance."""
        has_own_lists = self.item.path.suffix.lower() in (".mat", ".npz") and any(
            each.path == self.item.path and each.kind == "names" for each in self.around
        )
        is_listed = has_own_lists or f"{axis}_names" in self.entry
        return is_listed or self.item.is_matrix or is_numbered(self.data, axis)


@dataclass(frozen=True)
class Reader:
    """Reads tables with the dataset `file`, so that a suite gives just what was seen here."""

    builder: Builder
    folder: Path
    options: Options
    """What the user has said."""

    def candidate(self, item: Item, items: Sequence[Item]) -> Candidate:
        around = _around(item, items)
        entry = {"name": "file", **item.source, **self.options}
        self.builder.build("dataset", entry)  # A mistake in the options is no doubt about a file.
        try:
            entry = self._oriented(item, entry, around)
            sizes = Sizes(item, self._data(entry), around)
            lists = dict(self._lists(sizes))
            for axis, listed in lists.items():
                entry[f"{axis}_names"] = sizes.name_option(listed, axis)
            shape = [
                len(sizes.data.names(axis)) if f"{axis}_names" in entry else sizes.size(axis)
                for axis in AXES
            ]
            if tuple(shape) != sizes.data.shape:
                entry.setdefault("shape", shape)
            loaded = LoadedDataset(self.builder.build("dataset", entry))
            _ = loaded.data
        except InputError as doubt:
            # It stays a rival of the others if, with its doubt settled, it would fit as well.
            lenient = {"threshold": 1} if item.is_matrix else {"label_column": "none"}
            ways = self._ways(item, {"name": "file", **item.source, **lenient}, around)
            support = max((sizes.support() for _, sizes in ways), default=0)
            return Candidate(item, around, doubt=doubt, support=support)
        return Candidate(item, around, entry, loaded, lists=lists, support=sizes.support())

    def _data(self, entry: Options) -> Data:
        return LoadedDataset(self.builder.build("dataset", entry)).data

    def _ways(
        self, item: Item, entry: Options, around: Sequence[Item]
    ) -> Iterator[tuple[Options, Sizes]]:
        """Each way round in which the table can be read."""
        for way in item.orientations:
            with suppress(InputError):
                yield entry | way, Sizes(item, self._data(entry | way), around)

    def _oriented(self, item: Item, entry: Options, around: Sequence[Item]) -> Options:
        try:
            self._data(entry)
        except InputError:
            if {"rows", "mirna_column", "disease_column"} & entry.keys():
                raise
            ways = [(sizes.agreement(), way) for way, sizes in self._ways(item, entry, around)]
            if len({agreement for agreement, _ in ways}) < 2:
                raise
            return max(ways, key=lambda each: each[0])[1]
        return entry

    def _lists(self, sizes: Sizes) -> Iterator[tuple[Axis, Item]]:
        for axis in AXES:
            best = [] if f"{axis}_names" in self.options else sizes.best_lists(axis)
            if len({keys_of(each.lists[0].names, axis) for each in best}) > 1:
                files = " or ".join(each.shown(self.folder) for each in best)
                raise InputError(
                    f"{sizes.item.path}: {files} could list its {axis}s, and they differ. "
                    f"Set `{axis}_names` to the one that is in its order."
                )
            if best:
                yield axis, best[0]


def _around(item: Item, items: Sequence[Item]) -> list[Item]:
    """The lists and similarities that lie no nearer to other associations than to `item`."""
    rivals = [each for each in items if each.kind == "associations" and each.path != item.path]

    def is_taken(other: Item) -> bool:
        return any(other.nearness(rival) > other.nearness(item) for rival in rivals)

    return [each for each in items if each.kind in ("names", "similarity") and not is_taken(each)]
