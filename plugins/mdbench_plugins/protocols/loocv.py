"""Leave-one-out cross-validation."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
from pydantic import Field

from mdbench import Data, Protocol, Skip, Split
from mdbench_plugins.protocols.folds import holding_out


class LeaveOneOut(Protocol):
    """Hold out one known pair at a time, with similarities rebuilt, and pool the ranks."""

    name = "loocv"
    title = "Leave-one-out"

    scope: Literal["global", "local"] = "global"
    """Rank a pair among all unknown pairs (`global`), or among those of its disease (`local`)."""
    sample: int | None = Field(None, ge=1)
    """Leave out only this many pairs, drawn from the seed. The default is every pair."""
    block: int = Field(40, ge=1)
    """Pairs that are scheduled and stored together. A warm start comes from a fit without them."""
    shortcuts: bool = True
    """Use the exact shortcut or warm start that a model offers. If false, refit from scratch."""

    def methods_phrase(self) -> str:
        pairs = f"of {self.sample:,} random known pairs" if self.sample else "known pair"
        unknown = "the unknown pairs of its own disease" if self.local else "all unknown pairs"
        return f"each {pairs} was held out in turn and ranked against {unknown}; ranks were pooled"

    @property
    def always_refit(self) -> bool:
        return not self.shortcuts

    @property
    def local(self) -> bool:
        return self.scope == "local"

    def splits(self, data: Data, seed: int) -> Iterator[Split]:
        if len(data.pairs) < 2:
            raise Skip("leaving out the only known pair leaves none to train on")
        chosen = np.random.default_rng(seed).permutation(len(data.pairs))[: self.sample]
        unknown = ~data.known
        # The fit that a block starts from needs pairs to train on, however small the dataset.
        size = min(self.block, len(data.pairs) // 2)
        for block, start in enumerate(range(0, len(chosen), size), 1):
            held = chosen[start : start + size]
            yield holding_out(f"block-{block}", data, held, unknown, one_at_a_time=True)
