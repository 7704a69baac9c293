"""Similarities between miRNAs, or between diseases."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Literal

import numpy as np

from mdbench.core.arrays import Floats, Mask
from mdbench.core.component import Consumer

if TYPE_CHECKING:
    from mdbench.core.training import Training

Axis = Literal["mirna", "disease"]
AXES: tuple[Axis, Axis] = ("mirna", "disease")


@dataclass(frozen=True, eq=False)
class Part:
    """A square matrix of similarities, and a mask of where it is defined. It is 0 elsewhere."""

    values: Floats
    defined: Mask

    @classmethod
    def of(cls, values: Floats) -> Part:
        """A part that is defined wherever `values` is not NaN."""
        defined = ~np.isnan(values)
        return cls(values if defined.all() else np.where(defined, values, 0.0), defined)


class Similarity(Consumer):
    """One way to compare the entities of a side."""

    kind = "similarity"
    axes: ClassVar[tuple[Axis, ...]] = AXES
    """The sides that it can describe."""
    uses_pairs: ClassVar[bool] = True
    """If False, it is computed once per dataset, from a view that has no pairs."""

    def is_supplied(self) -> bool:
        """Whether it was made elsewhere. By default, whether it reads files and uses no pairs."""
        return not self.uses_pairs and bool(self.files())

    def vouched_by(self) -> str | None:
        """On whose word a supplied similarity owes nothing to the associations.

        Reports quote it. If it is None, a leak-free recipe refuses the similarity.
        """
        return "the plugin's author"

    @abstractmethod
    def compute(self, train: Training, axis: Axis) -> Part:
        """The similarity of every two entities of `axis`."""
