"""What the public tables of human miRNAs and diseases share."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Self

from mdbench import Data, Source
from mdbench_plugins.datasets.resources.normalise import (
    NAME_FILES,
    group_by_standard_names,
    normalise,
    note_unmatched_diseases,
)
from mdbench_plugins.datasets.resources.public_files import sources
from mdbench_plugins.datasets.resources.side import HumanNames
from mdbench_plugins.names.rename import tidy


class HumanDataset(HumanNames):
    """A dataset whose side data is looked up by name."""

    tables: ClassVar[tuple[str, ...]]
    """The pinned files that `read` opens."""

    @abstractmethod
    def read(self) -> Data:
        """The pairs, with names as the source spells them."""

    @abstractmethod
    def normalises(self) -> bool:
        """Whether it loads under standard names."""

    def files(self) -> Sequence[Source]:
        return (*sources(*self.tables), *NAME_FILES)

    def load(self) -> Data:
        data = tidy(self.read())
        if self.normalises():
            return normalise(data)
        return group_by_standard_names(note_unmatched_diseases(data))


class FixedMatrix(HumanDataset):
    """A matrix that was published with a paper, and so keeps its shape."""

    normalise: bool = False
    """Merge each miRNA's arms, loci and former names, and put diseases under MeSH headings."""

    def normalises(self) -> bool:
        return self.normalise


class WholeDatabase(HumanDataset):
    """A database's own table, which lists many a pair under several names."""

    normalise: bool | None = None
    """Merge each miRNA's arms, loci and former names, and put diseases under MeSH headings. The
    default does, except for an outside test set, whose published names are matched more exactly."""

    def unmerged(self) -> Self:
        return self.model_copy(update={"normalise": False}) if self.normalise is None else self

    def normalises(self) -> bool:
        return self.normalise is not False
