"""Cross-validation over miRNAs and diseases at once."""

from collections.abc import Iterator

import numpy as np

from mdbench import Data, Split
from mdbench_plugins.protocols.entities import EntityHoldout
from mdbench_plugins.protocols.folds import fold_name


class NewBoth(EntityHoldout):
    """Hold out a fold of miRNAs and a fold of diseases, and rank the pairs between them."""

    name = "new-both"
    title = "New miRNAs and diseases"
    new_disease = True
    new_mirna = True

    def held_out_phrase(self) -> str:
        return (
            f"{self.dealt('miRNAs and diseases')}, a fold of each was held out at a time, and the "
            "pairs between the two were tested"
        )

    def full_splits(self, data: Data, rng: np.random.Generator) -> Iterator[Split]:
        for repeat in range(self.repeats):
            mirna_folds = self.entity_folds(data, "mirna", rng)
            disease_folds = self.entity_folds(data, "disease", rng)
            for fold, (mirnas, diseases) in enumerate(zip(mirna_folds, disease_folds, strict=True)):
                new_mirna, new_disease = mirnas[data.pairs[:, 0]], diseases[data.pairs[:, 1]]
                train = data.pairs[~new_mirna & ~new_disease]
                test = data.pairs[new_mirna & new_disease]
                candidates = np.outer(mirnas, diseases) & ~data.known
                if len(train) and len(test) and candidates.any():
                    yield Split(fold_name(repeat, fold), train, test, candidates)
