"""One pairing's ranks seen from several sides: by disease, by degree, near the top, as curves.

Each function returns the columns of the table of its name, or raises `Skip`.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from mdbench.core.arrays import Floats, Ints, Mask
from mdbench.core.ranks import Ranks, Standings
from mdbench.errors import Skip

Columns = Mapping[str, Any]
_Value = TypeVar("_Value")

BANDS = {"0": 0, "1-4": 1, "5-19": 5, "20-99": 20, "100+": 100}
CUT_OFFS = np.array([1, 5, 10, 20, 30, 40, 50, 60, 80, 100])
# Denser near zero, where a ROC curve bends.
FALSE_POSITIVE_RATES = np.round(np.linspace(0, 1, 101) ** 2, 4)
RECALL_PERCENTS = np.arange(1, 101)
SPLITS_WITH_CURVES = 10
POINTS_OF_A_SPLIT = 26


def diseases(splits: Sequence[Ranks], names: Sequence[str]) -> Columns:
    def sums(ranks: Ranks) -> Floats:
        lists = ranks.standings("disease")
        degree = np.zeros(len(names))
        degree[ranks.disease] = ranks.disease_degree
        figures = (1, degree[lists.disease], lists.candidates.share_below(), lists.precision())
        weighted = [lists.weight * figure for figure in figures]
        return np.array([np.bincount(lists.disease, each, len(names)) for each in weighted])

    appearances, *totals = np.sum(_each(splits, sums), axis=0)
    present = np.flatnonzero(appearances)
    mirna = np.concatenate([ranks.mirna for ranks in splits])
    disease = np.concatenate([ranks.disease for ranks in splits])
    pairs = np.bincount(disease[_first_times(mirna, disease)], minlength=len(names))
    degree, auc, ap = (total[present] / appearances[present] for total in totals)
    return {
        "disease": [names[index] for index in present.tolist()],
        "pairs": pairs[present].astype(int),
        "degree": degree.round(1),
        "auc": auc.round(4),
        "ap": ap.round(4),
    }


def bands(splits: Sequence[Ranks]) -> Columns:
    ranks = Ranks.concatenate(splits)
    overall = (ranks.in_disease if ranks.local else ranks.overall).share_below()
    first_times = _first_times(ranks.mirna, ranks.disease)
    rows = []
    for side, degree, counts in (
        ("disease", ranks.disease_degree, ranks.in_disease),
        ("mirna", ranks.mirna_degree, ranks.in_mirna),
    ):
        band = np.digitize(degree, list(BANDS.values())) - 1
        pairs = np.bincount(band[first_times], minlength=len(BANDS))
        auc, local_auc = _band_means(band, overall), _band_means(band, counts.share_below())
        for index, name in enumerate(BANDS):
            if (band == index).any():
                rows.append((side, name, pairs[index], auc[index], local_auc[index]))
    names = ("side", "band", "pairs", "auc", "local_auc")
    return dict(zip(names, zip(*rows, strict=True), strict=True))


def _band_means(band: Ints, auc: Floats) -> Floats:
    ranked = ~np.isnan(auc)
    totals = np.bincount(band[ranked], auc[ranked], len(BANDS))
    with np.errstate(invalid="ignore"):
        return np.asarray(totals / np.bincount(band[ranked], minlength=len(BANDS))).round(6)


def _first_times(mirna: Ints, disease: Ints) -> Mask:
    """True where a pair first stands. Repeats hold a pair out again, and it must count once."""
    return np.asarray(~pd.Index(mirna * (disease.max() + 1) + disease).duplicated())


def hits(splits: Sequence[Ranks]) -> Columns:
    if splits[0].negative_ratio:
        raise Skip("the top k of a sample of negatives is not the top k")

    def figures(ranks: Ranks) -> Floats:
        lists = ranks.standings("disease")
        chance = lists.chance_in_top(CUT_OFFS[:, None])
        return np.array([chance.sum(axis=1), chance @ lists.weight] / lists.weight.sum())

    found, recall = np.mean(_each(splits, figures), axis=0)
    means = {"hits": found, "precision": found / CUT_OFFS, "recall": recall}
    return {"k": CUT_OFFS} | {name: mean.round(6) for name, mean in means.items()}


def warm(splits: Sequence[Ranks]) -> Columns:
    def figures(ranks: Ranks) -> list[float]:
        kept = ranks.without_cold()
        both = ranks.standings(), kept.standings()
        return [
            1 - len(kept.score) / len(ranks.score),
            *(lists.mean(lists.candidates.share_below()) for lists in both),
            *(lists.mean(lists.precision()) for lists in both),
        ]

    means = np.mean(_each(splits, figures), axis=0).round(6)
    names = ("cold_share", "auc", "warm_auc", "ap", "warm_ap")
    return {name: [mean] for name, mean in zip(names, means, strict=True)}


def curves(splits: Sequence[Ranks]) -> Columns:
    def mean(curve: Callable[[Ranks], Floats]) -> Floats:
        return np.asarray(np.mean(_each(splits, curve), axis=0))

    # The curve leaves from the origin, even if some pairs outrank every candidate.
    true_positive_rates = np.append(0, mean(lambda ranks: _roc(ranks.standings())))
    drawn = {"roc": (np.append(0, FALSE_POSITIVE_RATES), true_positive_rates)}
    if not splits[0].local:
        drawn["pr"] = RECALL_PERCENTS / 100, mean(lambda ranks: _precisions(ranks, 1))
        if splits[0].pair_level and not splits[0].negative_ratio:
            weighted = mean(lambda ranks: _precisions(ranks, ranks.known_pairs / len(ranks.score)))
            drawn["pr-all"] = RECALL_PERCENTS / 100, weighted
    return {
        "curve": [name for name, (x, _) in drawn.items() for _ in x],
        "x": np.concatenate([x for x, _ in drawn.values()]),
        "y": np.concatenate([y for _, y in drawn.values()]).round(4),
    }


def split_curves(fits: Mapping[str, Sequence[Ranks]]) -> Columns:
    """`fits` has the ranks of each seed, by split."""
    rows = []
    for split in list(fits)[:SPLITS_WITH_CURVES] if len(fits) > 1 else ():
        with suppress(Skip):
            whole = curves(fits[split])
            for name in dict.fromkeys(whole["curve"]):
                first, count = whole["curve"].index(name), whole["curve"].count(name)
                kept = first + np.linspace(0, count - 1, POINTS_OF_A_SPLIT).round().astype(int)
                rows += [(split, name, whole["x"][index], whole["y"][index]) for index in kept]
    if not rows:
        raise Skip("there are no curves of several splits")
    return dict(zip(("split", "curve", "x", "y"), zip(*rows, strict=True), strict=True))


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


def _precisions(ranks: Ranks, weight: float) -> Floats:
    precision = ranks.standings().precision(weight)
    return precision[(RECALL_PERCENTS * len(precision) - 1) // 100]


def _each(splits: Sequence[Ranks], figures: Callable[[Ranks], _Value]) -> list[_Value]:
    found = []
    for ranks in splits:
        with suppress(Skip):
            found.append(figures(ranks))
    if not found:
        raise Skip("no split has these figures")
    return found
