"""Cross-validation over diseases."""

from collections.abc import Iterator

import numpy as np

from mdbench import Data, Split
from mdbench_plugins.protocols.entities import EntityHoldout


class NewDisease(EntityHoldout):
    """Hold out every pair of some diseases, and rank the miRNAs for them."""

    name = "new-disease"
    title = "New diseases"
    new_disease = True

    diseases: tuple[str, ...] = ()
    """Hold out these, one at a time, instead of folds. Each split is named after its own."""

    def held_out_phrase(self) -> str:
        return self.one_side_phrase("the diseases", self.diseases)

    def full_splits(self, data: Data, rng: np.random.Generator) -> Iterator[Split]:
        return self.one_side(data, "disease", self.diseases, rng)
