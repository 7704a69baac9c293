"""The back-test: what became of the candidates that the same models gave at an earlier cut."""

from collections.abc import Callable, Iterator, Mapping
from itertools import count, pairwise, takewhile

import numpy as np
import pandas as pd

from mdbench.core.arrays import Floats, Ints, Mask, mask_of
from mdbench.core.component import Guard
from mdbench.core.dataset import Data, Dataset
from mdbench.core.parts import AXES, Axis
from mdbench.core.twins import with_twins
from mdbench.errors import Skip
from mdbench.prediction.earlier import Earlier
from mdbench.prediction.labels import Labels
from mdbench.prediction.ranked_list import Ranking, best_first, joint_score
from mdbench.runner.loading import LoadedDataset
from mdbench.suite.read import FLOOR, PAPER_FLOOR

FLOORS = (FLOOR, PAPER_FLOOR)
EARLY_SHARE = 0.75
PEERS = 10
BACK_TEST_COLUMNS = [
    *("query", "lists", "fewest pairs", "most pairs", "first rank", "last rank"),
    *("of", "found", *FLOORS, "chance"),
]
SHARE_COLUMNS = ["reported later", "floor reported later", "back-tested"]

Scores = Mapping[str, Floats]


class BackTest:
    """Lists made from the earlier papers, and the pairs that the later ones added.

    It raises `Skip`, with the reason, where the data does not allow one.
    """

    def __init__(
        self,
        dataset: Dataset,
        labels: Labels,
        guard: Guard,
        fit: Callable[[LoadedDataset], tuple[Scores, Scores]],
    ) -> None:
        """`fit` gives the scores of the models, and of `FLOORS`, on the whole of a dataset."""
        data, reports = labels.data, labels.training_reports
        pmids = np.unique(reports[:, 0])
        if not len(pmids):
            raise Skip(f"{labels.place} gives no PMIDs, so which pairs came later is not known.")
        if len(pmids) == 1:
            raise Skip(f"{labels.place} cites a single paper.")
        self.papers, self.early_papers = len(pmids), int(EARLY_SHARE * len(pmids))
        self.last_pmid = int(pmids[self.early_papers - 1])
        early = reports[reports[:, 0] <= self.last_pmid, 1:]
        rows, columns = (np.unique(ends) for ends in early.T)
        earlier = Earlier(
            dataset=dataset,
            last_pmid=self.last_pmid,
            mirnas=rows.tolist(),
            diseases=columns.tolist(),
        )
        loaded = LoadedDataset(earlier, guard=guard)
        self._now, self._then = labels, Labels(loaded.data, labels.place, (), ())

        grid, groups = np.ix_(rows, columns), (data.mirna_groups, data.disease_groups)
        undated = labels.known & _undated(data)
        self.undated = int((undated & ~mask_of(early, data.shape)).sum())
        new = ~(with_twins(undated, *groups)[grid] | self._then.trained)
        self._later = (
            new & with_twins(labels.known, *(labels.listed_as[axis] for axis in AXES))[grid]
        )
        # A pair that was reported later at another locus only is neither a hit nor a miss.
        self._candidates: Mask = self._later | (new & ~labels.trained[grid])
        if not self._later.any():
            raise Skip("the latest papers add no pair between the names of the earlier ones.")
        self._models, self._floors = fit(loaded)
        self._degrees: dict[Axis, Ints] = {}
        self._hits: dict[tuple[Axis, int], Mask] = {}

    def counts(self, ranking: Ranking) -> pd.DataFrame:
        """A row of `BACK_TEST_COLUMNS` for each band of ranks that `ranking` reaches.

        One list gives too few candidates, and all lists together are mostly of little-studied
        names. So it counts the lists of the entities that were then as well studied as this is now.
        """
        axis, rows = ranking.axis, []
        peers, degrees = self._peers(axis, self._now.degree(axis, ranking.index))
        lists = [hits for peer in peers.tolist() if (hits := self._list(axis, peer)).size]
        about = ranking.query, len(peers), int(degrees.min()), int(degrees.max())
        for start, stop in _bands(int((ranking.top["status"] != "known").sum())):
            parts = [hits[:, start:stop] for hits in lists]
            if listed := sum(part.shape[1] for part in parts):
                found = np.sum([part.sum(axis=1) for part in parts], axis=0)
                by_list = zip(parts, lists, strict=True)
                chance = sum(part.shape[1] * hits[0].mean() for part, hits in by_list)
                rows.append((*about, start + 1, stop, listed, *found, chance))
        return pd.DataFrame(rows, columns=BACK_TEST_COLUMNS)

    def _peers(self, axis: Axis, degree: int) -> tuple[Ints, Ints]:
        """The entities whose degree was nearest, by ratio, with all that tie; and their degrees."""
        entities = self._then.distinct(axis)
        if axis not in self._degrees:
            self._degrees[axis] = np.array([self._then.degree(axis, each) for each in entities])
        degrees = self._degrees[axis]
        ratios = np.maximum(degrees, degree) / np.minimum(degrees, degree)
        near = ratios <= np.sort(ratios)[:PEERS].max()
        return entities[near], degrees[near]

    def _list(self, axis: Axis, index: int) -> Mask:
        """Which ranks hold a pair reported later: a row for the model, then one a floor."""
        if (axis, index) not in self._hits:
            pairs = self._then.partners(axis, index)
            cells = tuple(pairs[self._candidates[tuple(pairs.T)]].T)
            ours = joint_score({label: each[cells] for label, each in self._models.items()})
            scores = (ours, *(self._floors[name][cells] for name in FLOORS))
            later = self._later[cells]
            self._hits[axis, index] = np.array([later[best_first(each)] for each in scores])
        return self._hits[axis, index]


def shares(top: pd.DataFrame, counts: pd.DataFrame) -> pd.DataFrame:
    """`SHARE_COLUMNS` for each row of `top`, by its rank among the pairs not trained on."""
    untrained = top["status"].to_numpy() != "known"
    ranks = untrained.cumsum()
    values = np.full((len(top), len(SHARE_COLUMNS)), np.nan)
    for band in counts.to_dict("records"):
        floor, listed = max(band[name] for name in FLOORS), band["of"]
        within = untrained & (band["first rank"] <= ranks) & (ranks <= band["last rank"])
        values[within] = band["found"] / listed, floor / listed, listed
    return pd.DataFrame(values, top.index, SHARE_COLUMNS).astype({"back-tested": "Int64"})


def _undated(data: Data) -> Mask:
    """The pairs with a report that has no PMID, and so may lie on either side of the cut."""
    without_pmid = data.pairs[data.evidence["pair"][data.evidence["pmid"] <= 0]]
    return mask_of(without_pmid, data.shape) | ~mask_of(data.reports[:, 1:], data.shape)


def _bands(length: int) -> Iterator[tuple[int, int]]:
    """Slices that end at 10, 20, 50, 100, 200 and so on, until they cover `length`."""

    def edges() -> Iterator[int]:
        yield 0
        yield from (step * 10**power for power in count(1) for step in (1, 2, 5))

    return takewhile(lambda band: band[0] < length, pairwise(edges()))
