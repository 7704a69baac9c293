"""Analyses: follow-up studies that a suite declares beside its comparisons."""

from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, get_args

from mdbench.core.arrays import Mask
from mdbench.core.component import Component
from mdbench.core.dataset import Data, Dataset
from mdbench.errors import MdbenchError, suggest

Weight = Literal["causal", "focused", "expression", "paper", "screen", "listed"]
WEIGHTS: tuple[Weight, ...] = get_args(Weight)
"""The strongest first."""
STRONG_WEIGHTS = WEIGHTS[:2]
"""Those that show more than differential expression or a screen."""


@dataclass(frozen=True)
class Support:
    """One report for which a database lists a pair."""

    weight: Weight = "listed"
    """What kind of report it is. "listed" says that the database does not tell."""
    pmid: int = 0
    title: str = ""
    """The paper's title, where the database gives no PMID."""
    mirnas: int = 0
    """How many miRNAs the database lists for the paper. 0 if that is not known."""

    def __post_init__(self) -> None:
        if self.weight not in WEIGHTS:
            remedy = suggest(str(self.weight), WEIGHTS)
            raise MdbenchError(f"There is no weight of evidence '{self.weight}'. {remedy}")


@dataclass(frozen=True, eq=False)
class Evidence:
    """What one database says of a dataset's pairs, in the dataset's own indices."""

    source: str
    reports: Mapping[tuple[int, int], Sequence[int | Support]]
    """Each (miRNA, disease) pair that it lists, with its PMIDs or, to weigh them, `Support`s."""
    mirnas: Mask
    """True at the miRNAs that it has at all."""
    diseases: Mask
    repeats: Collection[tuple[int, int]] = frozenset()
    """Other pairs that it lists, but only with reports that the dataset has already."""
    trained_on: bool = False
    """True if it went into the dataset, so that it can confirm nothing."""
    problem: str = ""
    """Why it could not be read, if it could not."""
    title: str = ""
    """Its name for a reader, such as "HMDD v3.2". The default is `source`."""
    about: str = ""
    """What it holds, in a few words."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "title", self.title or self.source)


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

    confirms: ClassVar[bool] = True
    """If false it gets no column, and is asked only which pairs `--unreported` must leave out."""

    @abstractmethod
    def look_up(self, dataset: Dataset, data: Data) -> Evidence | None:
        """What it says of the pairs of `data`. None if it has nothing to do with this dataset."""
