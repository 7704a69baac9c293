"""Cross-validation over known pairs."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from mdbench import Data, Split
from mdbench_plugins.protocols.folds import CrossValidation, fold_name, holding_out


class KFold(CrossValidation):
    """Hold out each fold of the known pairs, and rank it against the unknown pairs."""

    name = "kfold"
    title = "Random folds"

    within: Literal["all", "disease"] = "all"
    """Cut `all` pairs at once, or spread each `disease`'s pairs evenly over the folds."""

    def held_out_phrase(self) -> str:
        pairs = "each disease's pairs" if self.within == "disease" else "the known pairs"
        return f"{self.dealt(pairs)}, and each fold was held out in turn"

    def full_splits(self, data: Data, rng: np.random.Generator) -> Iterator[Split]:
        unknown = ~data.known
        for repeat in range(self.repeats):
            folds = self.cut(np.arange(len(data.pairs)), "known pairs", rng)
            if self.within == "disease":
                shuffled = np.concatenate(folds)
                turn = rng.permutation(len(data.diseases))[data.pairs[shuffled, 1]]
                dealt = shuffled[np.argsort(turn, kind="stable")]
                folds = [dealt[fold :: self.folds] for fold in range(self.folds)]
            for fold, held in enumerate(folds):
                yield holding_out(fold_name(repeat, fold), data, held, unknown)
