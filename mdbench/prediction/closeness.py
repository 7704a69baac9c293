"""Which miRNAs, or diseases, are related: by side data, or else by the partners that they share."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from mdbench.core.arrays import Array, Floats, Ints, Mask
from mdbench.core.parts import AXES, Axis
from mdbench.errors import MdbenchError
from mdbench.prediction.labels import Labels
from mdbench.prediction.name_lookup import other_axis
from mdbench.runner.loading import LoadedDataset

LEAST_SEMANTIC = 0.3
LEAST_SHARED, LEAST_OVERLAP = 2, 0.25
"""Partners in common relate two entities if they are so many, and this share of all of theirs."""
_SIDE_DATA: dict[Axis, tuple[str, ...]] = {"mirna": ("family", "cluster"), "disease": ("semantic",)}


class Relations(NamedTuple):
    """What each of some entities has in common with another."""

    family: Mask
    cluster: Mask
    semantic: Floats
    """0 where it is too low to count."""
    shared: Ints
    either: Ints
    """How many partners they have between them."""

    def strength(self) -> Floats:
        """0 for no relation. A family comes before a cluster, and side data before partners."""
        overlap = self.shared / np.maximum(self.either, 1)
        overlaps = (self.shared >= LEAST_SHARED) & (overlap >= LEAST_OVERLAP)
        by_label = 4 * self.family + 2 * self.cluster
        kinds = [by_label > 0, self.semantic > 0, overlaps]
        return np.asarray(np.select(kinds, [by_label + overlap, 2 + self.semantic, overlap], 0.0))

    def among(self, kept: Ints) -> Relations:
        return Relations._make(column[kept] for column in self)

    def in_words(self, partners: str) -> list[str]:
        """`partners` is the plural noun of the other side."""
        words = []
        for family, cluster, semantic, shared, either in zip(
            *map(np.ndarray.tolist, self), strict=True
        ):
            if family and cluster:
                words.append("same family and cluster")
            elif family or cluster:
                words.append("same family" if family else "same cluster")
            elif semantic:
                words.append(f"semantic similarity {semantic:.2f}")
            else:
                words.append(f"{shared} of {either} {partners} in common")
        return words


class Closeness:
    """How closely entities are related, by training pairs and side data and not by any model."""

    def __init__(self, loaded: LoadedDataset, labels: Labels, axis: Axis) -> None:
        data = labels.data
        self._groups = data.groups(axis)
        ends = labels.training_pairs.T
        own, partners = (
            data.groups(each)[ends[AXES.index(each)]] for each in (axis, other_axis(axis))
        )
        shape = len(self._groups), len(data.groups(other_axis(axis)))
        counted = csr_array((np.ones(len(own), dtype=np.int32), (own, partners)), shape=shape)
        self._profiles = counted.minimum(1)
        self._by_partner = self._profiles.T.tocsr()
        self._degrees = np.diff(self._profiles.indptr)
        self._side: dict[str, Array] = {}
        self.unread: dict[str, str] = {}
        """The side data that could not be had, and why."""
        for name in loaded.visible(_SIDE_DATA[axis]):
            try:
                self._keep(name, loaded.side(name))
            except MdbenchError as error:
                self.unread[name] = str(error)

    def _keep(self, name: str, values: Array) -> None:
        count = len(self._groups)
        if name == "semantic" and values.shape == (count, count) and values.dtype.kind == "f":
            self._side[name] = values
        elif name != "semantic" and values.shape == (count,) and values.dtype.kind == "U":
            self._side[name] = np.where(values == "", -1, np.unique(values, return_inverse=True)[1])

    def between(self, entities: Ints, others: Ints) -> Relations:
        """Memory grows with the distinct ones among `entities`, so ask for a few at a time."""
        groups, other_groups = self._groups[entities], self._groups[others]
        distinct, row = np.unique(groups, return_inverse=True)
        shared = (self._profiles[distinct] @ self._by_partner).toarray()[row, other_groups]
        either = self._degrees[groups] + self._degrees[other_groups] - shared
        semantic = np.zeros(len(entities))
        if "semantic" in self._side:
            values = self._side["semantic"][entities, others]
            semantic = np.where(values >= LEAST_SEMANTIC, values, 0.0)
        family, cluster = (self._same(name, entities, others) for name in ("family", "cluster"))
        return Relations(family, cluster, semantic, shared, either)

    def _same(self, name: str, entities: Ints, others: Ints) -> Mask:
        if name not in self._side:
            return np.zeros(len(entities), dtype=bool)
        codes = self._side[name]
        same: Mask = (codes[entities] == codes[others]) & (codes[entities] >= 0)
        return same
