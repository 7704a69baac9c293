"""Analyses: follow-up studies that a suite declares beside its comparisons."""

from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from mdbench.core.arrays import Mask
from mdbench.core.component import Component
from mdbench.core.dataset import Data, Dataset


@dataclass(frozen=True, eq=False)
class Evidence:
    """What one database says of a dataset's pairs, in the dataset's own indices."""

    source: str
    reports: Mapping[tuple[int, int], Sequence[int]]
    """Each (miRNA, disease) pair that it lists, with the PMIDs that it gives."""
    mirnas: Mask
    """True at the miRNAs that it has at all."""
    diseases: Mask
    repeats: Collection[tuple[int, int]] = frozenset()
    """Other pairs that it lists, but only with reports that the dataset has already."""
    trained_on: bool = False
    """True if it went into the dataset, so that it can confirm nothing."""
    problem: str = ""
    """Why it could not be read, if it could not."""


class Analysis(Component):
    """A study whose files a run writes under `analyses/LABEL/`."""

    kind = "analysis"

    @abstractmethod
    def run(self, seed: int) -> Mapping[str, bytes]:
        """The content of each file, by name. `index.html` is the one that reports link to."""

    def check(self) -> None:
        """Raise `InputError` for whatever would stop `run`, without fitting. `--dry-run` asks."""


class EvidenceSource(Component):
    """A database that can confirm candidates. `predict` asks every one that is installed."""

    kind = "evidence"

    @abstractmethod
    def look_up(self, dataset: Dataset, data: Data) -> Evidence | None:
        """What it says of the pairs of `data`. None if it has nothing to do with this dataset."""
