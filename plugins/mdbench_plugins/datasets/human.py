"""What the public tables of human miRNAs and diseases share."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar

from mdbench import Data, Dataset, Side, Source
from mdbench_plugins.datasets.resources.normalise import (
    NAME_FILES,
    normalise,
    note_unmatched_diseases,
)
from mdbench_plugins.datasets.resources.side import standard_side_data
from mdbench_plugins.datasets.resources.sources import sources
from mdbench_plugins.names.rename import tidy


class HumanDataset(Dataset):
    """A dataset whose side data is looked up by name."""

    tables: ClassVar[tuple[str, ...]]
    """The pinned files that `read` opens."""

    normalise: bool = False
    """Merge each miRNA's arms, loci and former names, and put diseases under MeSH headings."""

    @abstractmethod
    def read(self) -> Data:
        """The pairs, with names as the source spells them."""

    def files(self) -> Sequence[Source]:
        return (*sources(*self.tables), *NAME_FILES)

    def load(self) -> Data:
        data = tidy(self.read())
        return normalise(data) if self.normalise else note_unmatched_diseases(data)

    def side_data(self) -> Mapping[str, Side]:
        return standard_side_data()
