"""What side data say of each miRNA and disease, whatever the known pairs are."""

import threading
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mdbench import Array, Axis, Floats, Training
from mdbench_plugins.models.mdstack.graphs import Graph, nearest, standardised
from mdbench_plugins.models.mdstack.readers import READERS

_KIN = {
    "mirna-names stem",
    "family shared",
    "cluster shared",
    "sequence seed",
    "mirna-similarity similar",
    "disease-names spelling",
    "semantic similar",
    "disease-similarity similar",
}
"""The graphs that join close relatives rather than look-alikes."""


@dataclass(frozen=True, eq=False)
class Description:
    """One side's entities."""

    count: int
    traits: Mapping[str, Floats]
    """A standardised value for each entity."""
    graphs: Mapping[str, Graph]

    @cached_property
    def kin(self) -> Graph:
        """The sum of the graphs of close relatives."""
        kin: Graph = sparse.csr_array(np.zeros((self.count, self.count), dtype=np.float32))
        for name, graph in self.graphs.items():
            if name in _KIN:
                kin = kin + graph
        return kin

    @cached_property
    def kinship(self) -> Floats:
        """`kin` as a positive semi-definite kernel: the cosine of two entities' relatives."""
        relatives = self.kin + 1.5 * sparse.eye_array(self.count, dtype=np.float32)
        products = (relatives @ relatives.T).toarray()
        lengths = np.sqrt(products.diagonal())
        return np.asarray(products / lengths / lengths[:, None], dtype=np.float32)


class _Read(NamedTuple):
    source: Array
    traits: dict[str, Floats]
    graphs: dict[str, Graph]


@dataclass(frozen=True, eq=False)
class Describer:
    """Describes each view from its own side data, and reads again only what has changed."""

    without: Collection[str] = ()
    _latest: dict[str, _Read] = field(default_factory=dict)
    _described: dict[Axis, Description] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def describe(self, view: Training, axis: Axis) -> Description:
        with self._lock:  # Folds may be described side by side.
            return self._describe(view, axis)

    def _describe(self, view: Training, axis: Axis) -> Description:
        traits: dict[str, Floats] = {}
        graphs: dict[str, Graph] = {}
        for group in READERS[axis]:
            if group in view.side and group not in self.without:
                read = self._read(axis, group, view.side[group])
                traits |= read.traits
                graphs |= read.graphs
        if axis not in self._described:
            self._described[axis] = Description(len(view.names(axis)), traits, graphs)
        return self._described[axis]

    def _read(self, axis: Axis, group: str, source: Array) -> _Read:
        if group not in self._latest or not _same(self._latest[group].source, source):
            read = _Read(source, {}, {})
            for name, values in READERS[axis][group](source):
                if values.ndim == 1:
                    read.traits[f"{group} {name}"] = standardised(values)
                else:
                    read.graphs[f"{group} {name}"] = nearest(values)
            self._latest[group] = read
            self._described.pop(axis, None)
        return self._latest[group]


def _same(first: Array, second: Array) -> bool:
    return first is second or np.array_equal(first, second)
