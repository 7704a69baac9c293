"""What the sizes of a folder's lists and similarities say of one reading of its associations."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mdbench.api.folder.contents import Item
from mdbench.core.dataset import Data
from mdbench.core.parts import AXES, Axis
from mdbench.host.registry import name_rules
from mdbench.tables import axis_of
from mdbench.tables.file_table import mostly_numbers
from mdbench.tables.words import are_automatic

_EXACT, _ROOMY = 2, 1
"""How well a size fits. It is roomy if the last indices would have no pair."""


def is_numbered(data: Data, axis: Axis) -> bool:
    """Whether the file has no names for a side, but only positions."""
    return are_automatic(data.names(axis))


def keys_of(names: Sequence[str], axis: Axis) -> tuple[str, ...]:
    return tuple(name_rules().key(name, axis) for name in names)


@dataclass(frozen=True, eq=False)
class Sizes:
    item: Item
    data: Data
    """`item`, read without the lists."""
    around: Sequence[Item]

    def agreement(self) -> int:
        """How well the files whose side is known fit this way round."""
        return sum(
            max((self._fit(each, axis) for each in self.around if each.axis == axis), default=0)
            for axis in AXES
        )

    def support(self) -> int:
        """How many sides a list or a similarity bears out."""
        return sum(any(self._bears_out(each, axis) for each in self.around) for axis in AXES)

    def best_lists(self, axis: Axis) -> list[Item]:
        """The lists that could equally well name a side that has only numbers."""
        lists = [each for each in self.around if each.lists]
        if not is_numbered(self.data, axis):
            lists = [each for each in lists if self._has_numbers(each, axis)]
        # With as many miRNAs as diseases, a list of no known side can be placed only by the other.
        if self.data.shape[0] == self.data.shape[1] and {each.axis for each in lists} <= {
            axis,
            None,
        }:
            lists = [each for each in lists if each.axis]
        ranks = {each: rank for each in lists if (rank := self._rank(each, axis))}
        return [each for each, rank in ranks.items() if rank == max(ranks.values())]

    def name_option(self, listed: Item, axis: Axis) -> Any:
        """A list as a suite gives it. A similarity's size may settle what the indices cannot."""
        source = listed.source
        sizes = {each.size for each in self._similarities() if each.axis in (axis, None)}
        possible = [each for each in listed.lists if len(each.names) >= len(self.data.names(axis))]
        sized = [each for each in possible if len(each.names) in sizes]
        if not self.item.is_matrix and len(possible) > 1 and len(sized) == 1:
            source["header"] = bool(sized[0].above)
        return source if len(source) > 1 else source["path"]

    def size(self, axis: Axis) -> int:
        """A side's size, with the last indices that have no pair but are in its similarities."""
        count = len(self.data.names(axis))
        own = (each for each in self._similarities() if each.axis == axis and self._fit(each, axis))
        sizes = {each.size for each in own if each.size <= 1.1 * count + 2}
        return sizes.pop() if len(sizes) == 1 else count

    def _similarities(self) -> list[Item]:
        return [each for each in self.around if each.kind == "similarity"]

    def _fit(self, other: Item, axis: Axis) -> int:
        count = len(self.data.names(axis))
        sizes = [len(each.names) for each in other.lists] or [other.size]
        if count in sizes or self._has_numbers(other, axis):
            return _EXACT
        may_lack_pairs = not self.item.is_matrix and is_numbered(self.data, axis)
        return _ROOMY if may_lack_pairs and count < sizes[0] <= 1.5 * count + 2 else 0

    def _has_numbers(self, listed: Item, axis: Axis) -> bool:
        """Whether a list has numbers of its own, among which are all that the pairs use."""
        numbers = listed.lists[0].numbers if listed.lists else None
        if numbers is None or self.item.is_matrix:
            return False
        degrees = zip(self.data.names(axis), self.data.degrees(axis), strict=True)
        return {name for name, degree in degrees if degree} <= set(map(str, numbers))

    def _rank(self, listed: Item, axis: Axis) -> tuple[int, ...]:
        """How good a list is as the names of a side, or nothing if it cannot be them."""
        names, fit = listed.lists[0].names, self._fit(listed, axis)
        is_told, is_text = listed.axis == axis, not mostly_numbers(names)
        if not fit or not (is_told or (listed.axis is None and is_text and fit == _EXACT)):
            return ()
        is_list, in_words = listed.kind == "names", axis_of(names) == axis
        return is_told, fit, is_list, listed.nearness(self.item), is_text, in_words

    def _bears_out(self, other: Item, axis: Axis) -> bool:
        if other.axis not in (axis, None):
            return False
        if is_numbered(self.data, axis) or not other.lists:
            return self._fit(other, axis) >= (_ROOMY if other.axis else _EXACT)
        own = set(keys_of(self.data.names(axis), axis))
        listed = set(keys_of(other.lists[0].names, axis))
        return len(own & listed) >= 0.8 * max(len(own), len(listed))
