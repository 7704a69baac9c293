"""How far each miRNA and each disease moves a figure, through its held-out pairs and candidates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mdbench.core.arrays import Floats, Ints
from mdbench.core.metric import Influence
from mdbench.core.parts import AXES, Axis
from mdbench.core.ranks import Ranks
from mdbench.core.rivals import GROUPS, LEVELS, OWNERS, VIEWS, group_of, level_of


@dataclass(frozen=True, eq=False)
class Pulls:
    """The first-order change in a mean over splits if a group of entities counted double."""

    sides: Floats
    """A row for each of `AXES`, and a column for each group."""
    held_out: Floats
    """The part that held-out pairs exert, by miRNA group and disease group. Both sides have it."""
    weights: Floats
    """As `sides`: the group's share of the held-out pairs' weight."""
    crowding: Floats
    """As `sides`: how far the group dominates the candidates ahead of held-out pairs, 0 to 1."""
    entities: tuple[int, int]
    """How many miRNAs and diseases have a held-out pair."""
    pairs: int
    """How many different pairs were held out."""
    noise: float
    """The variance that the figure has beside that of the test data."""

    def minus(self, other: "Pulls") -> "Pulls":
        return replace(
            self,
            sides=self.sides - other.sides,
            held_out=self.held_out - other.held_out,
            crowding=np.maximum(self.crowding, other.crowding),
            noise=self.noise + other.noise,
        )


def mean_pulls(several: Sequence[Pulls]) -> Pulls:
    """Of fits to the same splits. Where they agree, it is exactly what each of them is."""

    def mean(part: str) -> Any:
        values = np.array([getattr(each, part) for each in several])
        return values[0] + (values - values[0]).mean(axis=0)

    parts = ("sides", "held_out", "crowding", "noise")
    return replace(several[0], **{part: mean(part) for part in parts})


def pulls_of(splits: Sequence[tuple[Ranks, Influence]]) -> Pulls:
    """A pair that several splits hold out, or rank against, counts once, with its mean pull."""
    sizes = [len(part.credit) for _, part in splits]
    split = np.repeat(np.arange(len(splits)), sizes)
    lists = [part.lists for _, part in splits]
    mirna = np.concatenate([each.mirna for each in lists])
    disease = np.concatenate([each.disease for each in lists])
    weight = np.concatenate([each.weight / each.weight.sum() for each in lists]) / len(splits)
    credit = np.concatenate([part.credit for _, part in splits])
    slope = np.concatenate([part.slope for _, part in splits])
    lift = np.concatenate([_lift(ranks, part) for ranks, part in splits])
    levels = np.concatenate(
        [level_of(each.candidates.above, each.candidates.tied) for each in lists]
    )

    # Against the mean of all splits, since a split may hold a single disease.
    surplus = weight * (credit - (weight * credit).sum())
    place = group_of(mirna) * GROUPS + group_of(disease)
    own, lifted, weights = (
        _table(place, values, GROUPS, GROUPS) for values in (surplus, weight * lift, weight)
    )
    slopes = _table(split * LEVELS + levels, weight * slope, len(splits), LEVELS)
    lifts = np.bincount(split, weight * lift)

    kind = lists[0].kind
    sides, crowding = np.array(_by_side(own)), np.zeros((len(AXES), GROUPS))
    for row, side in enumerate(AXES):
        # Where the side owns the lists, its candidates and lifts are already in its credits.
        if side == OWNERS.get(kind):
            continue
        ahead, of_all = _shares(np.array([_rivals(*each, side) for each in splits]))
        # einsum, unlike BLAS, adds in the same order whatever the number of threads.
        cost = np.einsum("sl,slg->g", slopes, ahead)
        fair_share = np.einsum("s,sg->g", slopes.sum(axis=1) + lifts, of_all)
        sides[row] += _by_side(lifted)[row] + cost - fair_share
        excess = ahead - of_all[:, None]
        if ratio := splits[0][0].negative_ratio:
            # In a small sample a large share is a candidate or two, and no flood.
            excess *= max(1 - 1 / ratio, 0)
        crowding[row] = _crowding(np.abs(slopes)[..., None] * ahead, excess)
    return Pulls(
        sides=sides,
        held_out=own + lifted,
        weights=np.array(_by_side(weights)),
        crowding=crowding,
        entities=(_distinct(mirna), _distinct(disease)),
        pairs=_distinct(mirna * (disease.max() + 1) + disease),
        noise=sum(part.noise for _, part in splits) / len(splits) ** 2,
    )


def _rivals(ranks: Ranks, part: Influence, side: Axis) -> Floats:
    """A row for each level, and one for all candidates."""
    assert ranks.rivals is not None
    assert ranks.matched_rivals is not None
    kind = part.lists.kind
    if kind == "matched":
        # These lists are short, so one row serves every level.
        return ranks.matched_rivals.astype(float).repeat([LEVELS, 1], axis=0)
    tallies = ranks.rivals[VIEWS.index((kind, side))].astype(float)
    if part.ahead is not None:
        tallies[:LEVELS] = part.ahead[AXES.index(side)]
    return np.asarray(tallies)


def _lift(ranks: Ranks, part: Influence) -> Floats:
    lift = np.zeros(len(part.credit)) + part.lift
    # A sample of negatives grows with the held-out pairs, so their number alone lifts nothing.
    return lift - part.lists.mean(lift) if ranks.negative_ratio else lift


def _crowding(costs: Floats, excess: Floats) -> Floats:
    """A group's share of what candidates cost or, if more, its excess where it costs most.

    Both arrays are by split, level and group. The second term finds a group that floods the top.
    """
    cost = costs.sum(axis=(0, 1))
    flooding = (costs * excess).sum(axis=(0, 1)) / np.where(cost > 0, cost, 1)
    return np.asarray(np.maximum(cost / (cost.sum() or 1), flooding))


def _shares(tallies: Floats) -> tuple[Floats, Floats]:
    """For each split, the groups' shares of the candidates ahead at each level, and of all."""
    totals = tallies.sum(axis=2, keepdims=True)
    shares = tallies / np.maximum(totals, 1)
    return np.where(totals > 0, shares, shares[:, -1:])[:, :-1], shares[:, -1]


def _by_side(table: Floats) -> tuple[Floats, Floats]:
    return table.sum(axis=1), table.sum(axis=0)


def _distinct(numbers: Ints) -> int:
    seen = np.zeros(numbers.max() + 1, dtype=bool)
    seen[numbers] = True
    return int(np.count_nonzero(seen))


def _table(place: Ints, values: Floats, rows: int, columns: int) -> Floats:
    return np.asarray(np.bincount(place, values, rows * columns), float).reshape(rows, columns)
