"""The order in which a model is shown the miRNAs and the diseases.

A dataset's own order can betray held-out pairs. In a file that is sorted by disease, a miRNA's row
number tells its first disease. So entities are shown in the order of a hash of their names, and
what comes back is returned to the dataset's order.
"""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from mdbench.core.arrays import Ints, taken
from mdbench.core.dataset import Data
from mdbench.core.parts import AXES, Axis

Axes = Sequence[Axis | None]
"""What each dimension of an array runs over, with None for anything but miRNAs and diseases."""


@dataclass(frozen=True, eq=False)
class Order:
    """For each row and each column that a model sees, its index in the dataset."""

    mirnas: Ints
    diseases: Ints
    is_hashed: bool

    @classmethod
    def of(cls, data: Data, hashed: bool = True) -> Self:
        """The order of the hashes or, without `hashed`, the dataset's own."""
        if not hashed:
            return cls(np.arange(len(data.mirnas)), np.arange(len(data.diseases)), False)
        return cls(_by_hash(data.mirnas), _by_hash(data.diseases), True)

    @cached_property
    def back(self) -> Order:
        """The order that undoes this one."""
        return replace(self, mirnas=np.argsort(self.mirnas), diseases=np.argsort(self.diseases))

    def indices(self, axis: Axis) -> Ints:
        return self.mirnas if axis == "mirna" else self.diseases

    def array[Scalar: np.generic](
        self, values: NDArray[Scalar], axes: Axes = AXES
    ) -> NDArray[Scalar]:
        for dimension, axis in enumerate(axes):
            if axis:
                values = taken(values, self.indices(axis), dimension)
        return values

    def pairs(self, pairs: Ints) -> Ints:
        """Rows of (miRNA, disease), renumbered and sorted again, so that no trace is left."""
        moved = self.renumbered(pairs)
        return moved[np.lexsort(moved.T[::-1])]

    def names(self, data: Data, axis: Axis) -> tuple[str, ...]:
        """Entities that have only numbers get new ones, since the old ones are the file's order."""
        names = data.names(axis)
        if self.is_hashed and (numbers := _numbering(names, axis)):
            return tuple(names[index] for index in np.argsort(numbers))
        return tuple(names[index] for index in self.indices(axis))

    def data(self, data: Data) -> Data:
        """The names, pairs, papers and groups of `data`."""
        return Data(
            self.names(data, "mirna"),
            self.names(data, "disease"),
            self.renumbered(data.pairs),
            data.evidence,
            mirna_groups=data.mirna_groups[self.mirnas],
            disease_groups=data.disease_groups[self.diseases],
            nouns=data.nouns,
        )

    def renumbered(self, pairs: Ints) -> Ints:
        return np.column_stack([self.back.mirnas[pairs[:, 0]], self.back.diseases[pairs[:, 1]]])


def _by_hash(names: Sequence[str]) -> Ints:
    # Exported splits are in this order, so it must never change.
    hashes = [hashlib.sha256(name.encode(errors="surrogatepass")).hexdigest() for name in names]
    return np.argsort(hashes, kind="stable")


def _numbering(names: Sequence[str], axis: Axis) -> list[int]:
    """The numbers in names such as "7" or "mirna-7", if they run without a gap. Else nothing."""
    found = [re.fullmatch(f"(?:{axis}-)?([0-9]{{1,9}})", name) for name in names]
    numbers = [int(each[1]) for each in found if each]
    is_whole_run = len(set(numbers)) == len(names) == np.ptp(numbers or [0]) + 1
    return numbers if is_whole_run else []
