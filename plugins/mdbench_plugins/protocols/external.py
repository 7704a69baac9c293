"""Testing on another dataset."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

import mdbench
from mdbench import Data, Dataset, DatasetEntry, Papers, Skip, Source, Split
from mdbench_plugins.names.align import place_pairs
from mdbench_plugins.protocols.negatives import NegativeSampling


class External(NegativeSampling):
    """Train on every known pair, and test on the new pairs of another dataset."""

    name = "external"
    title = "Another dataset"
    pair_level = False
    whole_papers = True
    forecasts = True

    test: DatasetEntry
    """The dataset to test on. Its names are matched to those of the training dataset."""

    def held_out_phrase(self) -> str:
        return outside_phrase(self.test)

    def files(self) -> Sequence[Path | Source]:
        return self.test.files()

    def full_splits(self, data: Data, rng: np.random.Generator) -> Iterator[Split]:
        yield outside_split(data, self.test)


def outside_phrase(other: Dataset) -> str:
    name = mdbench.joined(
        [file.name for file in other.files() if isinstance(file, Path)] or [other.name]
    )
    return f"methods were trained on every known pair and tested on the new pairs of {name}"


def outside_split(data: Data, other: Dataset) -> Split:
    """What `other` adds to `data`, against the unknown pairs of the diseases that it covers."""
    source = mdbench.load(other.unmerged())
    origins, cells = place_pairs(source, data)
    listed = mdbench.mask_of(cells, data.shape)
    test = np.argwhere(listed & ~data.known)
    queries = ~data.known & listed.any(axis=0)
    candidates = queries.copy()
    # A pair is tested on one cell, but it is no negative on any that it might stand for.
    for form in (source, mdbench.load(other)):
        candidates[*place_pairs(form, data, everywhere=True)[1].T] = False
    if not len(test) or not candidates.any():
        raise Skip(f"'{other.default_label}' adds no pair that can be ranked on this dataset")
    unmatched = len(source.pairs) - len(np.unique(origins))
    return Split(
        other.default_label,
        data.pairs,
        test,
        candidates,
        dropped=unmatched,
        queries=queries,
        papers=Papers(data.pmids, outside=np.setdiff1d(source.pmids, data.pmids)),
    )
