"""Cross-validation beside a test set that it never touches."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import numpy as np
from pydantic import Field

from mdbench import Data, Protocol, Split, mask_of
from mdbench_plugins.protocols.holdout import Holdout
from mdbench_plugins.protocols.kfold import KFold


class KFoldHoldout(KFold):
    """Set a test aside, cross-validate on the rest, and then test a fit on all of the rest."""

    name = "kfold-holdout"
    title = "Random folds and a test set"

    fraction: float = Field(0.2, gt=0, lt=1)
    """The share of the known pairs that is set aside. It is the same in every repeat."""
    part: Literal["folds", "test"] | None = None
    """Run only this one. The default is both, each with figures of its own."""

    def held_out_phrase(self) -> str:
        aside = f"a random {self.fraction * 100:g}% of the known pairs was set aside as a test set"
        if self.part == "test":
            return f"{aside}, on which a fit to all of the rest was tested"
        return f"{aside}; these figures describe the rest, where {super().held_out_phrase()}"

    @property
    def default_label(self) -> str:
        return f"{self.name}-{self.part}" if self.part else self.name

    def expanded_entries(self) -> dict[str, Protocol]:
        if self.part:
            return {}
        return {part: self.model_copy(update={"part": part}) for part in ("folds", "test")}

    def full_splits(self, data: Data, rng: np.random.Generator) -> Iterator[Split]:
        (final,) = Holdout(fraction=self.fraction).full_splits(data, rng)
        if self.part != "test":
            rest = Data(data.mirnas, data.diseases, final.train)
            for fold in super().full_splits(rest, rng):
                # A test pair is no negative. It is asked for like any other, so no gap tells of it.
                queries = ~mask_of(fold.train, data.shape)
                yield replace(fold, candidates=final.candidates, queries=queries)
        if self.part != "folds":
            yield replace(final, name="test")
