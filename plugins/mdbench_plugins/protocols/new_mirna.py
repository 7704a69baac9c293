"""Cross-validation over miRNAs."""

from collections.abc import Iterator

import numpy as np

from mdbench import Data, Split
from mdbench_plugins.protocols.entities import EntityHoldout


class NewMirna(EntityHoldout):
    """Hold out every pair of some miRNAs, and rank the diseases for them."""

    name = "new-mirna"
    title = "New miRNAs"
    new_mirna = True

    mirnas: tuple[str, ...] = ()
    """Hold out these, one at a time, instead of folds. Each split is named after its own."""

    def held_out_phrase(self) -> str:
        return self.one_side_phrase("the miRNAs", self.mirnas)

    def full_splits(self, data: Data, rng: np.random.Generator) -> Iterator[Split]:
        return self.one_side(data, "mirna", self.mirnas, rng)
