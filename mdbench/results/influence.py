"""How far each miRNA and each disease moves a figure, through its held-out pairs and candidates."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
import pandas as pd

from mdbench.core.arrays import Floats, Ints
from mdbench.core.dataset import MAX_SIDE
from mdbench.core.metric import Influence
from mdbench.core.parts import AXES, Axis
from mdbench.core.ranks import Ranks
from mdbench.core.rivals import GROUPS, LEVELS, OWNERS, VIEWS, ListKind, group_of, level_of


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


@dataclass(frozen=True, eq=False)
class PullSums:
    """What `Pulls` needs of some splits. Those of more splits can be added, in little memory."""

    splits: int
    credits: Floats
    """The held-out pairs' weighted credits, by miRNA group and disease group."""
    lifts: Floats
    weights: Floats
    of_candidates: Floats
    """A row for each of `AXES`: what a group's candidates cost, less their fair share."""
    costs: Floats
    """As `of_candidates`: the size of that cost."""
    floods: Floats
    """As `costs`, weighted by the group's excess among the candidates ahead."""
    noise: float
    pairs: Ints
    """The different held-out pairs, by `pair_numbers`."""
    kind: ListKind

    def __add__(self, other: "PullSums") -> "PullSums":
        added = (each.name for each in fields(self) if each.name not in ("pairs", "kind"))
        sums = {name: getattr(self, name) + getattr(other, name) for name in added}
        return replace(self, **sums, pairs=pd.unique(np.concatenate([self.pairs, other.pairs])))

    def pulls(self) -> Pulls:
        """A pair that several splits hold out, or rank against, counts once, with its mean pull."""
        weights, lifted = self.weights / self.splits, self.lifts / self.splits
        # Against the mean of all splits, since a split may hold a single disease.
        own = (self.credits - weights * self.credits.sum()) / self.splits
        sides = np.array(_by_side(own)) + self.of_candidates / self.splits
        for row in _sides_with_rivals(self.kind):
            sides[row] += _by_side(lifted)[row]
        # Where every pair has the same credit, rounding alone must not set the degrees of freedom.
        rounding = 1e-12 * np.abs(self.credits).sum() / self.splits
        sides, held_out = (each * (np.abs(each) > rounding) for each in (sides, own + lifted))
        # A group's share of what candidates cost or, if more, its excess where it costs most.
        total = self.costs.sum(axis=1, keepdims=True)
        shares = self.costs / np.where(total > 0, total, 1)
        flooding = self.floods / np.where(self.costs > 0, self.costs, 1)
        mirnas, diseases = (len(pd.unique(each)) for each in np.divmod(self.pairs, MAX_SIDE))
        return Pulls(
            sides=sides,
            held_out=held_out,
            weights=np.array(_by_side(weights)),
            crowding=np.maximum(shares, flooding),
            entities=(mirnas, diseases),
            pairs=len(self.pairs),
            noise=self.noise / self.splits**2,
        )


def pull_sums(splits: Sequence[tuple[Ranks, Influence]]) -> PullSums:
    sizes = [len(part.credit) for _, part in splits]
    split = np.repeat(np.arange(len(splits)), sizes)
    lists = [part.lists for _, part in splits]
    mirna = np.concatenate([each.mirna for each in lists])
    disease = np.concatenate([each.disease for each in lists])
    weight = np.concatenate([each.weight / each.weight.sum() for each in lists])
    credit = np.concatenate([part.credit for _, part in splits])
    slope = np.concatenate([part.slope for _, part in splits])
    lift = np.concatenate([_lift(ranks, part) for ranks, part in splits])
    levels = np.concatenate(
        [level_of(each.candidates.above, each.candidates.tied) for each in lists]
    )

    place = group_of(mirna) * GROUPS + group_of(disease)
    credits, lifts, weights = (
        _table(place, weight * values, GROUPS, GROUPS) for values in (credit, lift, 1)
    )
    slopes = _table(split * LEVELS + levels, weight * slope, len(splits), LEVELS)
    at_stake = slopes.sum(axis=1) + np.bincount(split, weight * lift)

    of_candidates, costs, floods = np.zeros((3, len(AXES), GROUPS))
    for row in _sides_with_rivals(lists[0].kind):
        ahead, of_all = _shares(np.array([_rivals(*each, AXES[row]) for each in splits]))
        # einsum, unlike BLAS, adds in the same order whatever the number of threads.
        fair_share = np.einsum("s,sg->g", at_stake, of_all)
        of_candidates[row] = np.einsum("sl,slg->g", slopes, ahead) - fair_share
        excess = ahead - of_all[:, None]
        if ratio := splits[0][0].negative_ratio:
            # In a small sample a large share is a candidate or two, and no flood.
            excess *= max(1 - 1 / ratio, 0)
        by_level = np.abs(slopes)[..., None] * ahead
        costs[row], floods[row] = by_level.sum(axis=(0, 1)), (by_level * excess).sum(axis=(0, 1))
    return PullSums(
        splits=len(splits),
        credits=credits,
        lifts=lifts,
        weights=weights,
        of_candidates=of_candidates,
        costs=costs,
        floods=floods,
        noise=sum(part.noise for _, part in splits),
        pairs=pd.unique(pair_numbers(mirna, disease)),
        kind=lists[0].kind,
    )


def pair_numbers(mirna: Ints, disease: Ints) -> Ints:
    return mirna * MAX_SIDE + disease


def _sides_with_rivals(kind: ListKind) -> list[int]:
    """Where a side owns the lists, its candidates and lifts are already in its credits."""
    return [row for row, side in enumerate(AXES) if side != OWNERS.get(kind)]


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


def _shares(tallies: Floats) -> tuple[Floats, Floats]:
    """For each split, the groups' shares of the candidates ahead at each level, and of all."""
    totals = tallies.sum(axis=2, keepdims=True)
    shares = tallies / np.maximum(totals, 1)
    return np.where(totals > 0, shares, shares[:, -1:])[:, :-1], shares[:, -1]


def _by_side(table: Floats) -> tuple[Floats, Floats]:
    return table.sum(axis=1), table.sum(axis=0)


def _table(place: Ints, values: Floats, rows: int, columns: int) -> Floats:
    return np.asarray(np.bincount(place, values, rows * columns), float).reshape(rows, columns)
