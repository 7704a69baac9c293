"""Cutting training pairs as a protocol cuts a dataset."""

from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np

from mdbench.core.arrays import Ints, Mask, mask_of
from mdbench.core.twins import scorable
from mdbench.errors import Skip

Cut = Literal["pairs", "mirnas", "diseases", "both", "latest"]
Groups = tuple[Ints, Ints]
ONCE = 5
"""A single cut holds out one part in so many."""

_Draft = tuple[Mask, Mask]
"""Which pairs are hidden, and the part of the matrix that is tested."""


class InnerSplit(NamedTuple):
    hidden: Ints
    """The pairs that leave training. Those of them that can be scored are `test`."""
    test: Ints
    candidates: Mask
    queries: Mask


def inner_splits(
    known: Mask,
    cut: Cut,
    folds: int | None,
    first_paper: Ints | None,
    groups: Groups,
    rng: np.random.Generator,
) -> tuple[Cut, list[InnerSplit]]:
    """The cut that was made, and its splits. Where `cut` gives none, it is of random pairs."""
    pairs = np.argwhere(known)
    drafts: dict[Cut, Iterator[_Draft]] = {}
    if cut == "latest" and first_paper is not None:
        drafts[cut] = _latest_papers(pairs, known.shape, first_paper, folds or 1)
    elif cut in ("mirnas", "diseases", "both"):
        drafts[cut] = _entities(pairs, known, cut, groups, folds or ONCE, rng)
    drafts["pairs"] = _random_pairs(pairs, known.shape, folds or ONCE, rng)
    for made, each in drafts.items():
        splits = (_split(pairs, known, groups, *draft) for draft in each)
        usable = (split for split in splits if _is_usable(split, pairs))
        if found := list(islice(usable, folds or 1)):
            return made, found
    raise Skip("there are too few training pairs to validate on")


def _split(pairs: Ints, known: Mask, groups: Groups, hidden: Mask, tested: Mask) -> InnerSplit:
    train = mask_of(pairs[~hidden], (known.shape[0], known.shape[1]))
    held_out = pairs[hidden & tested[pairs[:, 0], pairs[:, 1]]]
    test, candidates = scorable(train, held_out, tested & ~known, known, *groups)
    # Whole rows and columns are asked for, since a gap would tell of a hidden pair.
    queries = np.outer(tested.any(axis=1), tested.any(axis=0)) & ~train
    return InnerSplit(pairs[hidden], test, candidates, queries)


def _is_usable(split: InnerSplit, pairs: Ints) -> bool:
    return bool(len(split.test) and split.candidates.any() and len(split.hidden) < len(pairs))


def _random_pairs(
    pairs: Ints, shape: tuple[int, ...], folds: int, rng: np.random.Generator
) -> Iterator[_Draft]:
    fold_of = rng.permutation(len(pairs)) % folds
    for fold in range(folds):
        yield fold_of == fold, np.ones(shape, dtype=bool)


def _entities(
    pairs: Ints, known: Mask, cut: Cut, groups: Groups, folds: int, rng: np.random.Generator
) -> Iterator[_Draft]:
    whole = cut in ("mirnas", "both"), cut in ("diseases", "both")
    studied = np.asarray(known.any(axis=1)), np.asarray(known.any(axis=0))
    fold_of = [_deal(groups[side], studied[side], folds, rng) for side in (0, 1)]
    for fold in range(folds):
        hidden, tested = np.zeros(len(pairs), dtype=bool), list(studied)
        for side in (0, 1):
            if whole[side]:
                tested[side] = fold_of[side] == fold
                hidden |= tested[side][pairs[:, side]]
        yield hidden, np.outer(*tested)


def _deal(groups: Ints, studied: Mask, folds: int, rng: np.random.Generator) -> Ints:
    """A fold for each entity that has a pair, the same for all its names, and -1 for the rest."""
    distinct, member_of = np.unique(groups[studied], return_inverse=True)
    fold_of = np.full(len(groups), -1)
    fold_of[studied] = rng.permutation(len(distinct))[member_of] % folds
    return fold_of


def _latest_papers(
    pairs: Ints, shape: tuple[int, ...], first_paper: Ints, folds: int
) -> Iterator[_Draft]:
    """Rolling cuts, the latest first. Each trains on all before it, and tests on what came next."""
    papers = np.unique(first_paper[first_paper > 0])
    periods = np.array_split(papers, ONCE - 1 + folds)[::-1]
    for period in filter(len, periods[:folds]):
        hidden = first_paper >= period[0]
        earlier = mask_of(pairs[~hidden], (shape[0], shape[1]))
        # A name with no earlier pair is in the data only because of a later one, a giveaway.
        tested = np.outer(earlier.any(axis=1), earlier.any(axis=0))
        tested[tuple(pairs[first_paper > period[-1]].T)] = False
        yield hidden, tested
