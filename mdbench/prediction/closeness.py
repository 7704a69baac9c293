"""Which entities are related: by a group, by side data, or else by the partners that they share."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from mdbench.core.arrays import Array, Floats, Ints
from mdbench.core.parts import AXES, Axis, other_axis
from mdbench.prediction.labels import Labels

LEAST_SEMANTIC = 0.3
LEAST_SHARED, LEAST_OVERLAP = 2, 0.25
"""Partners in common relate two entities if they are so many, and this share of all of theirs."""


class Relations(NamedTuple):
    """What each of some entities has in common with another."""

    groups: Array
    """A column for each kind of group, with the name of the one that they share, or ""."""
    semantic: Floats
    """0 where it is too low to count."""
    shared: Ints
    either: Ints
    """How many partners they have between them."""

    def strength(self) -> Floats:
        """0 for no relation. Groups come in their order, then side data, and then partners."""
        overlap = self.shared / np.maximum(self.either, 1)
        overlaps = (self.shared >= LEAST_SHARED) & (overlap >= LEAST_OVERLAP)
        by_group = (self.groups != "") @ 2 ** np.arange(self.groups.shape[1] + 1, 1, -1)
        kinds = [by_group > 0, self.semantic > 0, overlaps]
        return np.asarray(np.select(kinds, [by_group + overlap, 2 + self.semantic, overlap], 0.0))

    def among(self, kept: Ints) -> Relations:
        return Relations._make(column[kept] for column in self)

    def in_words(self, partners: str) -> list[str]:
        """`partners` is the plural noun of the other side."""
        return [
            ", ".join(filter(None, groups))
            or (semantic and f"semantic similarity {semantic:.2f}")
            or f"{shared} of {either} {partners} in common"
            for groups, semantic, shared, either in zip(*map(np.ndarray.tolist, self), strict=True)
        ]


class Closeness:
    """How closely entities are related, by training pairs and side data and not by any model."""

    def __init__(
        self, labels: Labels, axis: Axis, groups: Sequence[Array], semantic: Floats | None
    ) -> None:
        data = labels.data
        self._same, self._semantic = data.groups(axis), semantic
        self._groups = np.array(groups, dtype=object).reshape(len(groups), len(self._same)).T
        ends = labels.training_pairs.T
        own, partners = (
            data.groups(each)[ends[AXES.index(each)]] for each in (axis, other_axis(axis))
        )
        shape = len(self._same), len(data.groups(other_axis(axis)))
        counted = csr_array((np.ones(len(own), dtype=np.int32), (own, partners)), shape=shape)
        self._profiles = counted.minimum(1)
        self._by_partner = self._profiles.T.tocsr()
        self._degrees = np.diff(self._profiles.indptr)

    def between(self, entities: Ints, others: Ints) -> Relations:
        """Memory grows with the distinct ones among `entities`, so ask for a few at a time."""
        own, theirs = self._same[entities], self._same[others]
        distinct, row = np.unique(own, return_inverse=True)
        shared = (self._profiles[distinct] @ self._by_partner).toarray()[row, theirs]
        either = self._degrees[own] + self._degrees[theirs] - shared
        semantic = np.zeros(len(entities))
        if self._semantic is not None:
            values = self._semantic[entities, others]
            semantic = np.where(values >= LEAST_SEMANTIC, values, 0.0)
        groups = self._groups[entities]
        return Relations(
            np.where(groups == self._groups[others], groups, ""), semantic, shared, either
        )
