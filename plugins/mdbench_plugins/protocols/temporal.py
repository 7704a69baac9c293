"""Testing on what was found later."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from mdbench import Data, DatasetEntry, Ints, Skip, Source, Split, joined
from mdbench_plugins.protocols.external import outside_phrase, outside_split
from mdbench_plugins.protocols.negatives import NegativeSampling
from mdbench_plugins.protocols.papers import paper_split, pmids_of, reported_by

Pmid = Annotated[int, Field(ge=1)]
Share = Annotated[float, Field(gt=0, lt=1)]
USUAL_CUTS = (0.3, 0.5, 0.75)


class Temporal(NegativeSampling):
    """Train on what was known, and test on what a later release or later papers added."""

    name = "temporal"
    title = "Later papers"
    pair_level = False
    whole_papers = True
    forecasts = True

    later: DatasetEntry | None = None
    """A later release. Its pairs that the dataset already has are removed."""
    pmid: Pmid | Annotated[tuple[Pmid, ...], Field(min_length=1)] | None = None
    """Instead, train on the papers up to this PubMed identifier, and test on the rest. A list
    makes rolling cuts, each tested on the papers up to the next."""
    cuts: (
        Annotated[int, Field(ge=1, le=100)]
        | Annotated[tuple[Share, ...], Field(min_length=1)]
        | None
    ) = None
    """Instead, rolling cuts after these shares of the papers, or so many evenly spaced ones. With
    none of the three parameters, it is 0.3, 0.5 and 0.75."""

    def held_out_phrase(self) -> str:
        if self.later is not None:
            return outside_phrase(self.later)
        shares = self.cuts or USUAL_CUTS
        if self.pmid is not None:
            pmids = [self.pmid] if isinstance(self.pmid, int) else self.pmid
            where = f"after PubMed identifier {joined(list(map(str, pmids)))}"
        elif isinstance(shares, int):
            where = f"into {shares + 1} equal parts"
        else:
            where = f"after {joined([f'{share * 100:g}%' for share in shares])} of them"
        return (
            f"the papers were put in time order and cut {where}; at each cut, methods were trained "
            "on the earlier papers and tested on the new pairs up to the next cut or the end"
        )

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if sum(each is not None for each in (self.later, self.pmid, self.cuts)) > 1:
            raise ValueError("give only one of `later`, a dataset, `pmid` and `cuts`")
        return self

    def files(self) -> Sequence[Path | Source]:
        return self.later.files() if self.later else ()

    def full_splits(self, data: Data, rng: np.random.Generator) -> Iterator[Split]:
        if self.later is not None:
            yield outside_split(data, self.later)
            return
        pmids = pmids_of(data)
        cut_offs = sorted(set(self._cut_offs(pmids)))
        undated = len(data.pairs) - int(np.count_nonzero(reported_by(data, pmids)))
        for cut_off, end in zip(cut_offs, [*cut_offs[1:], pmids[-1]], strict=True):
            training = pmids[pmids <= cut_off]
            known, found = reported_by(data, training), reported_by(data, pmids[pmids <= end])
            split = paper_split(f"after-{cut_off}", data, known, training, found)
            if not split.rankable:
                raise Skip(
                    f"PMID {cut_off} leaves no earlier pairs to train on, or no later ones to test"
                )
            yield replace(split, dropped=split.dropped + undated)
            undated = 0  # They are counted once.

    def _cut_offs(self, pmids: Ints) -> Sequence[int]:
        if self.pmid is not None:
            return [self.pmid] if isinstance(self.pmid, int) else self.pmid
        shares = self.cuts or USUAL_CUTS
        if isinstance(shares, int):
            shares = tuple(np.arange(1, shares + 1) / (shares + 1))
        return [int(pmids[max(round(share * len(pmids)), 1) - 1]) for share in shares]
