"""A dataset with empty columns for diseases that it does not have."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mdbench.core.arrays import Array
from mdbench.core.dataset import Data, Dataset, DatasetEntry, Side
from mdbench.runner.loading import LoadedDataset

DISEASE_AXES = {
    "semantic": (0, 1),
    "disease-similarity": (0, 1),
    "mesh": (0,),
    "cohort-expression": (1,),
}


class WithNewDiseases(Dataset):
    name = "with-new-diseases"

    dataset: DatasetEntry
    diseases: tuple[str, ...]
    by_name: Mapping[str, Any]
    """Side data that can be looked up for any disease. It takes the place of the dataset's."""

    def parameters(self) -> dict[str, Any]:
        return {"diseases": self.diseases, "by_name": sorted(self.by_name)}

    def load(self) -> Data:
        data = LoadedDataset(self.dataset).data
        return replace(data, diseases=(*data.diseases, *self.diseases))

    def side_data(self) -> Mapping[str, Side]:
        base = LoadedDataset(self.dataset)
        own = {
            name: replace(side, read=partial(self._padded, base, name))
            for name, side in base.available.items()
        }
        return {**own, **self.by_name}

    def _padded(self, base: LoadedDataset, name: str, _: Data) -> Array:
        values, axes = base.side(name), DISEASE_AXES.get(name)
        if not axes:
            return values
        room = [(0, len(self.diseases) * (axis in axes)) for axis in range(values.ndim)]
        unknown: Any = "" if values.dtype.kind == "U" else np.nan
        return np.pad(values, room, constant_values=unknown)
