"""A dataset as it stood when one of its papers had just appeared."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mdbench.core.arrays import Array, Ints, taken
from mdbench.core.dataset import Data, Dataset, Side
from mdbench.core.nouns import Nouns
from mdbench.core.parts import Axis
from mdbench.runner.loading import LoadedDataset
from mdbench.suite.entries import DatasetEntry


class Earlier(Dataset):
    """`source` as of an earlier paper: without later pairs, or names that only they have."""

    name = "earlier"

    dataset: DatasetEntry
    last_pmid: int
    mirnas: tuple[int, ...]
    """The rows of `dataset` that stay, in order."""
    diseases: tuple[int, ...]

    def parameters(self) -> dict[str, Any]:
        return {"last_pmid": self.last_pmid}

    def nouns(self) -> Nouns:
        return self.dataset.nouns()

    def kept(self, axis: Axis) -> Ints:
        return np.array(self.mirnas if axis == "mirna" else self.diseases)

    def load(self) -> Data:
        data = LoadedDataset(self.dataset).data
        rows, columns = self.kept("mirna"), self.kept("disease")
        pmid, mirna, disease = data.reports.T
        stays = (pmid <= self.last_pmid) & np.isin(mirna, rows) & np.isin(disease, columns)
        ends = np.searchsorted(rows, mirna[stays]), np.searchsorted(columns, disease[stays])
        pairs, pair = np.unique(np.column_stack(ends), axis=0, return_inverse=True)
        return Data(
            tuple(data.mirnas[row] for row in self.mirnas),
            tuple(data.diseases[column] for column in self.diseases),
            pairs,
            {"pair": pair.ravel(), "pmid": pmid[stays]},
            mirna_groups=data.mirna_groups[rows],
            disease_groups=data.disease_groups[columns],
        )

    def side_data(self) -> Mapping[str, Side]:
        base = LoadedDataset(self.dataset)
        return {
            name: replace(
                side,
                read=partial(self._narrowed, base, name),
                by_paper=partial(self._mentions, base, name) if side.by_paper else None,
            )
            for name, side in base.available.items()
            if side.independent  # The rest owes something to the later pairs.
        }

    def _narrowed(self, base: LoadedDataset, name: str, data: Data) -> Array:
        values, axes = base.side(name), base.axes(name)
        if not any(axes):
            # Such as MeSH terms, which must be those of the names that are left.
            return base.available[name].read(data)
        for dimension, axis in enumerate(axes):
            if axis:
                values = taken(values, self.kept(axis), dimension)
        return values

    def _mentions(self, base: LoadedDataset, name: str, _: Data) -> Array:
        mentions, kept = base.mentions(name), self.kept(base.axes(name)[0] or "mirna")
        entity, item, paper, _count = mentions.among(
            np.isin(mentions.entity, kept) & (mentions.paper <= self.last_pmid)
        )
        return np.column_stack([np.searchsorted(kept, entity).astype(str), item, paper.astype(str)])
