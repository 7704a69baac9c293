"""Cutting training pairs as a protocol cuts a dataset."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np

from mdbench.core.arrays import Ints, Mask, mask_of
from mdbench.core.literature import Literature
from mdbench.core.twins import scorable
from mdbench.errors import Skip

Cut = Literal["pairs", "mirnas", "diseases", "both", "papers", "latest", "given"]
ONCE = 5
"""A single cut holds out one part in so many."""


class OwnValidation(NamedTuple):
    """A dataset's own validation pairs, which are among the training pairs, and their negatives."""

    test: Ints
    candidates: Mask


class InnerSplit(NamedTuple):
    known: Mask
    literature: Literature
    test: Ints
    candidates: Mask
    queries: Mask


class _Draft(NamedTuple):
    known: Mask
    literature: Literature
    ranked: Mask
    """Where its held-out pairs and candidates lie."""
    sampled: bool = False


@dataclass(frozen=True, eq=False)
class Cutter:
    known: Mask
    literature: Literature
    groups: tuple[Ints, Ints]
    given: OwnValidation | None
    rng: np.random.Generator

    def splits(self, cut: Cut, folds: int | None) -> tuple[Cut, list[InnerSplit]]:
        """The cut that was made, and its splits. Where `cut` gives none, it is of random pairs."""
        for made in dict.fromkeys((cut, "pairs")):
            splits = filter(_is_usable, map(self._split, self._drafts(made, folds)))
            if found := list(islice(splits, folds or 1)):
                return made, found
        raise Skip("there are too few training pairs to validate on")

    def _drafts(self, cut: Cut, folds: int | None) -> Iterator[_Draft]:
        reports = self.literature.reports
        if cut == "pairs":
            yield from self._random_pairs(folds or ONCE)
        elif cut in ("mirnas", "diseases", "both"):
            yield from self._entities(cut, folds or ONCE)
        elif cut == "papers" and reports is not None:
            yield from self._papers(reports, folds or ONCE)
        elif cut == "latest" and reports is not None:
            yield from self._latest(reports, folds or 1)
        elif cut == "given" and self.given:
            yield self._given(self.given)

    def _split(self, draft: _Draft) -> InnerSplit:
        held_out = np.argwhere(self.known & ~draft.known & draft.ranked)
        unknown = draft.ranked & ~self.known
        test, candidates = scorable(draft.known, held_out, unknown, self.known, *self.groups)
        # Whole rows and columns are asked for, since a gap would tell of a hidden pair.
        asked = np.ones_like(self.known) if draft.sampled else draft.ranked
        queries = np.outer(asked.any(axis=1), asked.any(axis=0)) & ~draft.known
        return InnerSplit(draft.known, draft.literature, test, candidates, queries)

    def _without(self, pairs: Ints, ranked: Mask) -> _Draft:
        """Hide `pairs` whatever their papers. The papers are withheld, as they would list them."""
        return _Draft(
            self.known & ~self._mask(pairs), replace(self.literature, reports=None), ranked
        )

    def _random_pairs(self, folds: int) -> Iterator[_Draft]:
        pairs = np.argwhere(self.known)
        fold_of = self.rng.permutation(len(pairs)) % folds
        for fold in range(folds):
            yield self._without(pairs[fold_of == fold], np.ones_like(self.known))

    def _entities(self, cut: Cut, folds: int) -> Iterator[_Draft]:
        sides = {"mirnas": [0], "diseases": [1], "both": [0, 1]}[cut]
        pairs = np.argwhere(self.known)
        studied = [np.asarray(self.known.any(axis=axis)) for axis in (1, 0)]
        fold_of = {side: self._deal(self.groups[side], studied[side], folds) for side in sides}
        for fold in range(folds):
            hidden, ranked = np.zeros(len(pairs), dtype=bool), list(studied)
            for side in sides:
                ranked[side] = fold_of[side] == fold
                hidden |= ranked[side][pairs[:, side]]
            yield self._without(pairs[hidden], np.outer(*ranked))

    def _deal(self, groups: Ints, studied: Mask, folds: int) -> Ints:
        """A fold for each entity that has a pair, the same for all its names. -1 for the rest."""
        distinct, member_of = np.unique(groups[studied], return_inverse=True)
        fold_of = np.full(len(groups), -1)
        fold_of[studied] = self.rng.permutation(len(distinct))[member_of] % folds
        return fold_of

    def _papers(self, reports: Ints, folds: int) -> Iterator[_Draft]:
        for held_out in np.array_split(self.rng.permutation(np.unique(reports[:, 0])), folds):
            yield self._with_only(self.literature.without(held_out), reports)

    def _latest(self, reports: Ints, folds: int) -> Iterator[_Draft]:
        """Rolling cuts, the latest first. Each trains on what came before a period of papers."""
        papers = np.unique(reports[:, 0])
        periods = np.array_split(papers, ONCE - 1 + folds)[::-1]
        for period in filter(len, periods[:folds]):
            draft = self._with_only(self.literature.without(papers[papers >= period[0]]), reports)
            reported = self._mask(reports[reports[:, 0] <= period[-1], 1:])
            yield draft._replace(ranked=draft.ranked & (reported | ~self.known))

    def _with_only(self, literature: Literature, reports: Ints) -> _Draft:
        """Training loses the pairs that only the other papers of `reports` have."""
        assert literature.reports is not None
        lost = self._mask(reports[:, 1:]) & ~self._mask(literature.reports[:, 1:])
        known = self.known & ~lost
        # A name that is left with no pair is in the data only because of a hidden pair, which its
        # empty row would give away.
        return _Draft(known, literature, np.outer(known.any(axis=1), known.any(axis=0)))

    def _given(self, given: OwnValidation) -> _Draft:
        draft = self._without(given.test, given.candidates | self._mask(given.test))
        end = self.literature.validation_end
        literature = draft.literature if end is None else draft.literature.before(end)
        return draft._replace(literature=literature, sampled=True)

    def _mask(self, pairs: Ints) -> Mask:
        return mask_of(pairs, (self.known.shape[0], self.known.shape[1]))


def _is_usable(split: InnerSplit) -> bool:
    return bool(len(split.test) and split.candidates.any() and split.known.any())
