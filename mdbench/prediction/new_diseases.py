"""A dataset with empty columns for diseases that it does not have."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mdbench.core.arrays import Array, is_sparse
from mdbench.core.dataset import Data, Dataset, Side
from mdbench.core.nouns import Nouns
from mdbench.runner.loading import LoadedDataset
from mdbench.suite.entries import DatasetEntry


class WithNewDiseases(Dataset):
    name = "with-new-diseases"

    dataset: DatasetEntry
    diseases: tuple[str, ...]
    by_name: Mapping[str, Any]
    """Side data that can be looked up for any disease. It takes the place of the dataset's."""

    def parameters(self) -> dict[str, Any]:
        return {"diseases": self.diseases, "by_name": sorted(self.by_name)}

    def nouns(self) -> Nouns:
        return self.dataset.nouns()

    def load(self) -> Data:
        data = LoadedDataset(self.dataset).data
        diseases = (*data.diseases, *self.diseases)
        groups = np.concatenate([data.disease_groups, range(len(data.diseases), len(diseases))])
        return replace(data, diseases=diseases, disease_groups=groups)

    def side_data(self) -> Mapping[str, Side]:
        base = LoadedDataset(self.dataset)
        own = {
            name: replace(side, read=partial(self._padded, base, name))
            for name, side in base.available.items()
        }
        return {**own, **self.by_name}

    def _padded(self, base: LoadedDataset, name: str, _: Data) -> Array:
        values, axes = base.side(name), base.axes(name)
        if "disease" not in axes:
            return values
        room = [(0, len(self.diseases) if axis == "disease" else 0) for axis in axes]
        if is_sparse(values):
            links: Any = values.copy()
            links.resize([size + more for size, (_, more) in zip(values.shape, room, strict=True)])
            return links  # type: ignore[no-any-return]
        if values.dtype.kind in "iub":  # Only floating point can say "unknown".
            values = values.astype(float)
        unknown: Any = "" if values.dtype.kind == "U" else np.nan
        return np.pad(values, room, constant_values=unknown)
