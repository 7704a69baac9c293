"""A dataset with empty columns for diseases that it does not have."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mdbench.core.arrays import Array, is_sparse
from mdbench.core.component import Guard
from mdbench.core.dataset import Data, Dataset, Side
from mdbench.core.nouns import Nouns
from mdbench.errors import InputError
from mdbench.names.lookup import entities, misspelt
from mdbench.prediction.labels import Labels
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


def with_new_diseases(loaded: LoadedDataset, typed: Sequence[str], guard: Guard) -> LoadedDataset:
    if not typed:
        return loaded
    dataset, data = loaded.dataset, loaded.data
    placeable = [*data.diseases, *guard(dataset, dataset.placeable_diseases)]
    for name in typed:
        if found := entities(name, data, "disease"):
            raise InputError(
                f"{dataset.default_label} has '{data.diseases[found[0]]}' already. Ask for it with "
                "--disease, and add --hide-disease to treat it as new."
            )
        if dataset.side_data_by_name() and (near := misspelt(name, placeable, data.nouns.disease)):
            raise InputError(f"No disease is called '{name}'. Did you mean '{near[0]}'?")
    diseases = tuple(dict.fromkeys(name.strip() for name in typed))
    widened = WithNewDiseases(
        dataset=dataset, diseases=diseases, by_name=dataset.side_data_by_name()
    )
    return LoadedDataset(widened, guard=guard)


def require_known_diseases(labels: Labels, typed: Sequence[str]) -> None:
    for name in typed:
        try:
            labels.find([name], "disease")
        except InputError as error:
            advice = "To rank for one that the data lacks, give it as --new-disease."
            raise InputError(f"{error} {advice}") from None
