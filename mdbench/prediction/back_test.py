"""The back-test: what became of the candidates that the same models gave at an earlier cut."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
import pandas as pd

from mdbench.core.arrays import Floats, Ints, Mask
from mdbench.core.component import Guard
from mdbench.core.dataset import Dataset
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
_BAND_ENDS = [0, *(step * 10**power for power in range(1, 5) for step in (1, 2, 5))]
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

    def __init__(self, dataset: Dataset, labels: Labels, guard: Guard, new: Axis | None) -> None:
        """With `new`, its lists are for that side's entities that appear only after the cut."""
        self.dataset = dataset
        self.scores: tuple[Scores, Scores] | None = None
        """Those of the models and of `FLOORS` on all of `loaded`, once they have been fitted."""
        data, reports = labels.data, labels.training_reports
        pmids = np.unique(reports[:, 0])
        if not len(pmids):
            raise Skip(f"{labels.place} gives no PMIDs, so which pairs came later is not known.")
        if len(pmids) == 1:
            raise Skip(f"{labels.place} cites a single paper.")
        self.papers, self.early_papers = len(pmids), int(EARLY_SHARE * len(pmids))
        self.last_pmid = int(pmids[self.early_papers - 1])
        early = reports[reports[:, 0] <= self.last_pmid]
        rows, columns = (
            np.unique((reports if axis == new else early)[:, place]).tolist()
            for place, axis in enumerate(AXES, start=1)
        )
        earlier = Earlier(dataset=dataset, last_pmid=self.last_pmid, mirnas=rows, diseases=columns)
        self.loaded, grid = LoadedDataset(earlier, guard=guard), np.ix_(rows, columns)
        self._now, self._then, self._new = (
            labels,
            Labels(self.loaded.data, labels.place, (), ()),
            new,
        )
        self._then.not_offered = {
            axis: labels.not_offered[axis][earlier.kept(axis)] for axis in AXES
        }
        # A report with no PMID may lie on either side of the cut, so it is as if it did not exist.
        dated, self.undated = labels.dated, labels.undated
        self._dated = with_twins(dated, *map(data.groups, AXES))
        listed = with_twins(dated, *(labels.listed_as[axis] for axis in AXES))
        self._later = listed[grid] & ~self._then.trained
        # A pair that was reported later at another locus only is neither a hit nor a miss.
        self._candidates: Mask = self._later | ~self._dated[grid]
        self._degrees: dict[Axis, Ints] = {}
        if new and self._degrees_then(new).all():
            raise Skip(f"no {data.nouns.of(new)} first appears in the latest papers.")
        if not self._later.any():
            raise Skip("the latest papers add no pair between the names of the earlier ones.")
        self._hits: dict[tuple[Axis, int], Mask] = {}

    def serves(self, ranking: Ranking) -> bool:
        is_new = not self._now.degree(ranking.axis, ranking.index)
        return bool(self.scores) and self._new == (ranking.axis if is_new else None)

    def counts(self, ranking: Ranking) -> pd.DataFrame:
        """A row of `BACK_TEST_COLUMNS` for each band of ranks that `ranking` reaches.

        One list gives too few candidates, and all lists together are mostly of little-studied
        names. So it counts the lists of the entities that were then as well studied as this is now.
        """
        axis, rows = ranking.axis, []
        peers, degrees = self._peers(axis, self._now.degree(axis, ranking.index, self._dated))
        lists = [hits for peer in peers.tolist() if (hits := self._list(axis, peer)).size]
        about = ranking.query, len(peers), int(degrees.min()), int(degrees.max())
        length = (ranking.top["status"] != "known").sum()
        for start, stop in (band for band in pairwise(_BAND_ENDS) if band[0] < length):
            parts = [hits[:, start:stop] for hits in lists]
            if listed := sum(part.shape[1] for part in parts):
                found = np.sum([part.sum(axis=1) for part in parts], axis=0)
                by_list = zip(parts, lists, strict=True)
                chance = sum(part.shape[1] * hits[0].mean() for part, hits in by_list)
                rows.append((*about, start + 1, stop, listed, *found, chance))
        return pd.DataFrame(rows, columns=BACK_TEST_COLUMNS)

    def _peers(self, axis: Axis, degree: int) -> tuple[Ints, Ints]:
        """The entities whose degree was nearest, by ratio, with all that tie; and their degrees."""
        entities, degrees = self._then.distinct(axis), self._degrees_then(axis)
        near = degrees == 0
        if not self._new:
            ratios = np.maximum(degrees, degree) / np.minimum(degrees, max(degree, 1))
            near = ratios <= np.sort(ratios)[:PEERS].max()
        return entities[near], degrees[near]

    def _degrees_then(self, axis: Axis) -> Ints:
        if axis not in self._degrees:
            entities = self._then.distinct(axis).tolist()
            self._degrees[axis] = np.array([self._then.degree(axis, each) for each in entities])
        return self._degrees[axis]

    def _list(self, axis: Axis, index: int) -> Mask:
        """Which ranks hold a pair reported later: a row for the model, then one a floor."""
        if (axis, index) not in self._hits:
            assert self.scores
            (models, floors), pairs = self.scores, self._then.partners(axis, index)
            cells = tuple(pairs[self._candidates[tuple(pairs.T)]].T)
            ours = joint_score({label: each[cells] for label, each in models.items()})
            scores = (ours, *(floors[name][cells] for name in FLOORS))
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
