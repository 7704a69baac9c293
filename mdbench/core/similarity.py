"""Similarities between miRNAs, or between diseases."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from mdbench.core.component import Consumer
from mdbench.core.parts import AXES, Axis, Part
from mdbench.core.sources import Source
from mdbench.core.training import Training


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

    def data_files(self) -> Sequence[Path | Source]:
        # A supplied similarity is computed in the dataset's own order, so it cannot be misaligned.
        return () if self.is_supplied() else super().data_files()

    def vouched_by(self) -> str | None:
        """On whose word a supplied similarity owes nothing to the associations.

        Reports quote it. If it is None, a leak-free recipe refuses the similarity.
        """
        return "the plugin's author"

    @abstractmethod
    def compute(self, train: Training, axis: Axis) -> Part:
        """The similarity of every two entities of `axis`."""
