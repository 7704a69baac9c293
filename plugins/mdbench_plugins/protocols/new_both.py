"""Cross-validation over miRNAs and diseases at once."""

from collections.abc import Iterator

import numpy as np

from mdbench import Data, Split
from mdbench_plugins.protocols.entities import DISEASES, MIRNAS, EntityHoldout
from mdbench_plugins.protocols.folds import fold_name


class NewBoth(EntityHoldout):
    """Hold out a fold of miRNAs and a fold of diseases, and rank the pairs between them."""

    name = "new-both"
    new_disease = True
    new_mirna = True

    def full_splits(self, data: Data, rng: np.random.Generator) -> Iterator[Split]:
        for repeat in range(self.repeats):
            sides = [self.entity_folds(data, side, rng) for side in (MIRNAS, DISEASES)]
            for fold, (mirnas, diseases) in enumerate(zip(*sides, strict=True)):
                new_ends = mirnas[data.pairs[:, 0]].astype(int) + diseases[data.pairs[:, 1]]
                train, test = data.pairs[new_ends == 0], data.pairs[new_ends == 2]
                candidates = np.outer(mirnas, diseases) & ~data.known
                if len(train) and len(test) and candidates.any():
                    yield Split(fold_name(repeat, fold), train, test, candidates)
