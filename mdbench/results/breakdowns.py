"""One pairing's ranks seen from several sides: by disease, by degree, near the top, as curves."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from mdbench.core.arrays import Array, Floats, Ints, Mask
from mdbench.core.ranks import Ranks, Standings
from mdbench.errors import Skip

Columns = Mapping[str, Any]

BANDS = {"0": 0, "1-4": 1, "5-19": 5, "20-99": 20, "100+": 100}
CUT_OFFS = np.array([1, 5, 10, 20, 30, 40, 50, 60, 80, 100])
# Denser near zero, where a ROC curve bends.
FALSE_POSITIVE_RATES = np.round(np.linspace(0, 1, 101) ** 2, 4)
RECALL_PERCENTS = np.arange(1, 101)
SPLITS_WITH_CURVES = 10
POINTS_OF_A_SPLIT = 26
_CURVE_X = {
    "roc": np.append(0, FALSE_POSITIVE_RATES),
    "pr": RECALL_PERCENTS / 100,
    "pr-all": RECALL_PERCENTS / 100,
}


class _Means:
    """Running means by name, each over the splits that have such figures."""

    def __init__(self, figures: Mapping[str, Callable[[Ranks], Floats]]) -> None:
        self._figures = figures
        self._sums: dict[str, Floats] = {}
        self._counts: Counter[str] = Counter()

    def add(self, ranks: Ranks) -> None:
        for name, figures in self._figures.items():
            with suppress(Skip):
                self._sums[name] = self._sums.get(name, 0) + figures(ranks)
                self._counts[name] += 1

    def means(self) -> dict[str, Floats]:
        found = (name for name in self._figures if name in self._sums)
        return {name: self._sums[name] / self._counts[name] for name in found}


class Breakdowns:
    """Takes a pairing's splits a few at a time, and keeps only sums."""

    def __init__(self, disease_names: Sequence[str]) -> None:
        self._names = disease_names
        self._means = _Means({"diseases": self._by_disease, "hits": _hits, "warm": _warm} | _CURVES)
        self._split_curves: dict[str, Columns] = {}
        self._pairs = np.empty(0, dtype=np.int64)
        self._pairs_by_disease = np.zeros(len(disease_names), dtype=np.int64)
        self._band_sums = np.zeros((2, 6, len(BANDS)))

    def add(self, splits: Mapping[str, Sequence[Ranks]]) -> None:
        """`splits` has the ranks of each seed, by split."""
        every = [ranks for seeds in splits.values() for ranks in seeds]
        for ranks in every:
            self._means.add(ranks)
        for split in list(splits)[: SPLITS_WITH_CURVES - len(self._split_curves)]:
            own = _Means(_CURVES)
            for ranks in splits[split]:
                own.add(ranks)
            self._split_curves[split] = own.means()
        joined = Ranks.concatenate(every)
        first_times = self._first_times(joined)
        self._pairs_by_disease += np.bincount(joined.disease[first_times], None, len(self._names))
        self._band_sums += _band_sums(joined, first_times)

    def tables(self) -> dict[str, Columns]:
        """The columns of each table that has a meaning here, by its name."""
        if not len(self._pairs):
            return {}
        means, tables = self._means.means(), {"bands": _bands_table(self._band_sums)}
        if "diseases" in means:
            tables["diseases"] = self._diseases_table(means["diseases"])
        if "hits" in means:
            found, recall = means["hits"]
            figures = {"hits": found, "precision": found / CUT_OFFS, "recall": recall}
            tables["hits"] = {"k": CUT_OFFS} | {name: y.round(6) for name, y in figures.items()}
        if "warm" in means:
            names = ("cold_share", "auc", "warm_auc", "ap", "warm_ap")
            tables["warm"] = dict(zip(names, means["warm"].round(6)[:, None], strict=True))
        if points := list(_points(means)):
            tables["curves"] = _columns(("curve", "x", "y"), points)
        by_split = [
            (split, *point)
            for split, curves in self._split_curves.items()
            for point in _points(curves, POINTS_OF_A_SPLIT)
        ]
        if by_split and len(self._split_curves) > 1:
            tables["split_curves"] = _columns(("split", "curve", "x", "y"), by_split)
        return tables

    def _first_times(self, ranks: Ranks) -> Mask:
        """True where a pair first stands. Repeats hold a pair out again, and it must count once."""
        earlier = len(self._pairs)
        pairs = np.concatenate([self._pairs, ranks.mirna * ranks.shape[1] + ranks.disease])
        is_first = np.asarray(~pd.Index(pairs).duplicated())
        self._pairs = pairs[is_first]
        return is_first[earlier:]

    def _by_disease(self, ranks: Ranks) -> Floats:
        lists, count = ranks.standings("disease"), len(self._names)
        degree = np.zeros(count)
        degree[ranks.disease] = ranks.disease_degree
        figures = (1, degree[lists.disease], lists.candidates.share_below(), lists.precision())
        return np.array([np.bincount(lists.disease, lists.weight * y, count) for y in figures])

    def _diseases_table(self, means: Floats) -> Columns:
        appearances, *totals = means
        present = np.flatnonzero(appearances)
        degree, auc, ap = (total[present] / appearances[present] for total in totals)
        return {
            "disease": [self._names[index] for index in present.tolist()],
            "pairs": self._pairs_by_disease[present],
            "degree": degree.round(1),
            "auc": auc.round(4),
            "ap": ap.round(4),
        }


def _columns(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> Columns:
    return dict(zip(names, zip(*rows, strict=True), strict=True))


def _band_sums(ranks: Ranks, first_times: Mask) -> Floats:
    """By side and band: the pairs, the different ones, and the sum and count of either AUC."""
    overall = (ranks.in_disease if ranks.local else ranks.overall).share_below()

    def of_side(degree: Ints, local: Floats) -> list[Floats]:
        band = np.digitize(degree, list(BANDS.values())) - 1
        summed: list[Array | None] = [None, first_times]
        for auc in (overall, local):
            summed += [np.nan_to_num(auc), ~np.isnan(auc)]
        return [np.asarray(np.bincount(band, each, len(BANDS)), float) for each in summed]

    by_disease = of_side(ranks.disease_degree, ranks.in_disease.share_below())
    return np.array([by_disease, of_side(ranks.mirna_degree, ranks.in_mirna.share_below())])


def _bands_table(sums: Floats) -> Columns:
    rows = []
    for side, of_side in zip(("disease", "mirna"), sums, strict=True):
        held_out, pairs, total, ranked, local_total, locally_ranked = of_side
        with np.errstate(invalid="ignore"):
            auc, local_auc = (total / ranked).round(6), (local_total / locally_ranked).round(6)
        for index, name in enumerate(BANDS):
            if held_out[index]:
                rows.append((side, name, int(pairs[index]), auc[index], local_auc[index]))
    return _columns(("side", "band", "pairs", "auc", "local_auc"), rows)


def _hits(ranks: Ranks) -> Floats:
    if ranks.negative_ratio:
        raise Skip("the top k of a sample of negatives is not the top k")
    lists = ranks.standings("disease")
    chance = lists.chance_in_top(CUT_OFFS[:, None])
    return np.asarray(np.array([chance.sum(axis=1), chance @ lists.weight]) / lists.weight.sum())


def _warm(ranks: Ranks) -> Floats:
    kept = ranks.without_cold()
    both = ranks.standings(), kept.standings()
    return np.array(
        [
            1 - len(kept.score) / len(ranks.score),
            *(lists.mean(lists.candidates.share_below()) for lists in both),
            *(lists.mean(lists.precision()) for lists in both),
        ]
    )


def _points(
    curves: Mapping[str, Floats], most: int | None = None
) -> Iterator[tuple[str, float, float]]:
    for name, x in _CURVE_X.items():
        if name in curves:
            kept = np.linspace(0, len(x) - 1, most or len(x)).round().astype(int)
            for point in zip(x[kept].tolist(), curves[name][kept].round(4).tolist(), strict=True):
                yield name, *point


def _roc(lists: Standings) -> Floats:
    """Each pair adds a step, or a ramp across the candidates that it is tied with."""
    above, tied, total = lists.candidates
    rates = FALSE_POSITIVE_RATES
    begins, ends = np.searchsorted(rates, [above / total, (above + tied) / total])

    def from_there_on(place: Any, values: Floats | None) -> Floats:
        return np.cumsum(np.bincount(place, values, len(rates)), dtype=float)

    def during_tie(values: Floats) -> Floats:
        return from_there_on(begins, values) - from_there_on(ends, values)

    per_tied = (begins < ends) / np.maximum(tied, 1)
    ramps = rates * during_tie(total * per_tied) - during_tie(above * per_tied)
    return np.abs(from_there_on(ends, None) + ramps) / len(above)


def _precisions(ranks: Ranks, weight: float = 1) -> Floats:
    if ranks.local:
        raise Skip("lists within diseases share no threshold")
    precision = ranks.standings().precision(weight)
    return precision[(RECALL_PERCENTS * len(precision) - 1) // 100]


def _precisions_for_all_pairs(ranks: Ranks) -> Floats:
    if ranks.negative_ratio or not ranks.pair_level or not len(ranks.score):
        raise Skip("the held-out pairs and candidates are no sample of the whole matrix")
    return _precisions(ranks, ranks.known_pairs / len(ranks.score))


_CURVES: dict[str, Callable[[Ranks], Floats]] = {
    # The curve leaves from the origin, even if some pairs outrank every candidate.
    "roc": lambda ranks: np.append(0, _roc(ranks.standings())),
    "pr": _precisions,
    "pr-all": _precisions_for_all_pairs,
}
