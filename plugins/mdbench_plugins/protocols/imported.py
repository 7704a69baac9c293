"""Splits that are read from files."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from mdbench import Data, Dataset, Protocol, Skip, Split, SuitePath, load
from mdbench.exchange import SplitFolder
from mdbench_plugins.datasets.resources.as_exported import AsExported, nearly_same


class Imported(Protocol):
    """The splits of a folder that `mdbench splits` wrote, exactly as they are."""

    name = "imported"
    title = "Exported splits"

    path: SuitePath
    """The folder, which holds splits.json."""

    def methods_phrase(self) -> str:
        return f"the splits were those exported earlier to {self.path.name}"

    @property
    def new_disease(self) -> bool:  # type: ignore[override]
        return SplitFolder(self.path).index.new_disease

    @property
    def new_mirna(self) -> bool:  # type: ignore[override]
        return SplitFolder(self.path).index.new_mirna

    @property
    def pair_level(self) -> bool:  # type: ignore[override]
        return SplitFolder(self.path).index.pair_level

    @property
    def whole_papers(self) -> bool:  # type: ignore[override]
        return SplitFolder(self.path).index.whole_papers

    @property
    def forecasts(self) -> bool:  # type: ignore[override]
        return SplitFolder(self.path).index.forecasts

    @property
    def local(self) -> bool:
        return SplitFolder(self.path).index.local

    def files(self) -> Sequence[Path]:
        return SplitFolder(self.path).files()

    def dataset_to_split(self, dataset: Dataset) -> Dataset:
        folder = SplitFolder(self.path)
        for form in (dataset, dataset.unmerged()):
            if folder.is_of(load(form)):
                return form
        if folder.index.format < 3 and nearly_same(folder.own_data(), load(dataset)):
            return AsExported(source=dataset, path=self.path, additions=dataset.additions)
        return dataset

    def splits(self, data: Data, seed: int) -> Iterator[Split]:
        folder = SplitFolder(self.path)
        if not folder.is_of(data) and not _is_same(folder.own_data(), data):
            raise Skip(f"the splits in '{self.path.name}' were made from other data")
        return folder.splits(data)


def _is_same(one: Data, other: Data) -> bool:
    same_names = (one.mirnas, one.diseases) == (other.mirnas, other.diseases)
    return same_names and bool((one.known == other.known).all())
