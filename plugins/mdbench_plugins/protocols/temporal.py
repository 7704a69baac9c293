"""Testing on what was found later."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from mdbench import Data, DatasetEntry, Skip, Source, Split, mask_of
from mdbench_plugins.protocols.external import outside_split
from mdbench_plugins.protocols.negatives import NegativeSampling


class Temporal(NegativeSampling):
    """Train on what was known, and test on what a later release or later papers added."""

    name = "temporal"
    pair_level = False
    forecasts = True

    later: DatasetEntry | None = None
    """A later release. Its pairs that the dataset already has are removed."""
    pmid: int | None = Field(None, ge=1)
    """Instead, train on the pairs reported up to this PubMed identifier, and test on the rest."""

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if (self.later is None) == (self.pmid is None):
            raise ValueError("give either `later`, a dataset, or `pmid`, a cut-off")
        return self

    def files(self) -> Sequence[Path | Source]:
        return self.later.files() if self.later else ()

    def full_splits(self, data: Data, rng: np.random.Generator) -> Iterator[Split]:
        if self.later is not None:
            yield outside_split(data, self.later)
        elif self.pmid is not None:
            yield _cut_at(data, self.pmid)


def _cut_at(data: Data, cut_off: int) -> Split:
    if "pmid" not in data.evidence:
        raise Skip("the dataset has no PMIDs")
    pair, pmid = data.evidence["pair"], data.evidence["pmid"]
    train = data.pairs[np.unique(pair[(pmid > 0) & (pmid <= cut_off)])]
    known = mask_of(train, data.shape)
    # A name with no earlier pair is in the dataset only because of a later one, a giveaway.
    studied = np.outer(known.any(axis=1), known.any(axis=0))
    later = mask_of(data.pairs[pair[pmid > cut_off]], data.shape)
    test, candidates = np.argwhere(later & ~known & studied), studied & ~data.known
    if not len(test) or not candidates.any():
        raise Skip(f"PMID {cut_off} leaves no earlier pairs to train on, or no later ones to test")
    dropped = len(data.pairs) - len(train) - len(test)
    return Split(f"after-{cut_off}", train, test, candidates, dropped=dropped)
