"""One random cut into training and held-out pairs."""

from collections.abc import Iterator

import numpy as np
from pydantic import Field

from mdbench import Data, Skip, Split
from mdbench_plugins.protocols.folds import holding_out
from mdbench_plugins.protocols.negatives import NegativeSampling


class Holdout(NegativeSampling):
    """Hold out a random share of the known pairs, and rank it against the unknown pairs."""

    name = "holdout"
    title = "Random holdout"

    fraction: float = Field(0.2, gt=0, lt=1)
    """The share of the known pairs that is held out."""
    repeats: int = Field(1, ge=1, le=1000)
    """How many times it is drawn. More repeats leave the earlier ones unchanged."""

    def held_out_phrase(self) -> str:
        repeats = f", {self.repeats} times over" if self.repeats > 1 else ""
        return f"a random {self.fraction * 100:g}% of the known pairs was held out{repeats}"

    def full_splits(self, data: Data, rng: np.random.Generator) -> Iterator[Split]:
        total, unknown = len(data.pairs), ~data.known
        count = round(self.fraction * total)
        if not 0 < count < total:
            raise Skip(f"{self.fraction:g} of {total} known pairs leaves none to test or train on")
        for repeat in range(self.repeats):
            yield holding_out(f"repeat-{repeat + 1}", data, rng.permutation(total)[:count], unknown)
