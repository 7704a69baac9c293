"""A dataset as it stood when its splits were exported, for the protocol `imported`."""

from collections.abc import Mapping

import numpy as np

from mdbench import Data, Dataset, DatasetEntry, Side, SuitePath
from mdbench.exchange import SplitFolder
from mdbench_plugins.names.align import place_pairs

SHARED = 0.95
"""The share of each other's pairs that an old export and today's dataset must have, by name."""


class AsExported(Dataset):
    """The names and pairs of an export that was made before its dataset's names changed."""

    name = "as-exported"

    source: DatasetEntry
    path: SuitePath

    def load(self) -> Data:
        return SplitFolder(self.path).own_data()

    def side_data(self) -> Mapping[str, Side]:
        # Without the pairs' papers, what a held-out paper found could not be hidden.
        sides = self.source.side_data().items()
        return {name: side for name, side in sides if not side.by_paper}


def nearly_same(exported: Data, today: Data) -> bool:
    """Whether they are one dataset, of which a few names have changed or all had been numbers."""
    if exported.shape == today.shape and (exported.known == today.known).all():
        return True
    origins, cells = place_pairs(exported, today)
    is_known = today.known[*cells.T]
    of_exported = len(np.unique(origins[is_known])) / len(exported.pairs)
    of_today = len(np.unique(cells[is_known], axis=0)) / len(today.pairs)
    return min(of_exported, of_today) >= SHARED
