"""Splits that are read from files."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from mdbench import Data, Dataset, Protocol, Split, SuitePath, load
from mdbench.exchange import SplitFolder


class Imported(Protocol):
    """The splits of a folder that `mdbench splits` wrote, exactly as they are."""

    name = "imported"

    path: SuitePath
    """The folder, which holds splits.json."""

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
        earlier = [form for form in dataset.earlier_forms() if form != dataset]
        if not earlier:
            return dataset
        folder = SplitFolder(self.path)
        return next((form for form in (dataset, *earlier) if folder.is_of(load(form))), dataset)

    def splits(self, data: Data, seed: int) -> Iterator[Split]:
        return SplitFolder(self.path).splits(data)
