"""Annotators: what a field knows of its entities, for the reader of a list of candidates."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple

from mdbench.core.arrays import Array, Ints, Mask
from mdbench.core.component import Component
from mdbench.core.dataset import Data, Dataset
from mdbench.core.parts import Axis


class Fact(NamedTuple):
    """Something that helps to follow a candidate up."""

    label: str
    """Its column in the table of candidates, such as "targets"."""
    text: str
    url: str = ""


class Kinship(NamedTuple):
    """How the entities of one side belong together."""

    groups: Sequence[Array] = ()
    """For each kind of group, the closest first: what `why` calls each entity's own, or ""."""
    not_offered: Mask | None = None
    """True at names that are never listed as a candidate, such as an organism among diseases."""


class Annotator(Component):
    """Adds to each list of `predict`. It changes no score."""

    kind = "annotator"

    wants: ClassVar[tuple[str, ...]] = ()
    """The side data that `kinship` is given, where the dataset has it."""

    def kinship(self, data: Data, side: Mapping[str, Array]) -> Mapping[Axis, Kinship]:
        """For either side, or both."""
        return {}

    def facts(self, dataset: Dataset, data: Data, pairs: Ints) -> Sequence[Sequence[Fact]]:
        """Those for each of the candidate `pairs`."""
        return [()] * len(pairs)

    def remarks(self, dataset: Dataset, data: Data, pairs: Ints) -> Sequence[str]:
        """A word or two on each of some known `pairs`, such as "down", or ""."""
        return [""] * len(pairs)
