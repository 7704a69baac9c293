"""The choice of negatives, which protocols share."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import BeforeValidator, WithJsonSchema

from mdbench import Data, Ints, Mask, Protocol, Skip, Split, derive_seed, without_twins

_CHOICES = r"^(all|degree-matched|1:[1-9][0-9]{0,5})$"


def _checked(choice: object) -> str:
    if not isinstance(choice, str) or not re.fullmatch(_CHOICES, choice):
        raise ValueError('write all, degree-matched, or a ratio in quotes, such as "1:1" or "1:10"')
    return choice


Negatives = Annotated[
    str, BeforeValidator(_checked), WithJsonSchema({"type": "string", "pattern": _CHOICES})
]


class NegativeSampling(Protocol):
    """A protocol whose candidates the user may narrow to a sample."""

    negatives: Negatives = "all"
    """`all` candidates, a random sample such as "1:1" or "1:10", or a `degree-matched` sample."""

    @abstractmethod
    def held_out_phrase(self) -> str:
        """The part of `methods_phrase` that says what is held out."""

    def methods_phrase(self) -> str:
        negatives = f"a {self.negatives} sample of the unknown pairs"
        if self.negatives == "all":
            negatives = "all eligible unknown pairs"
        return f"{self.held_out_phrase()}; held-out pairs were ranked against {negatives}"

    @abstractmethod
    def full_splits(self, data: Data, rng: np.random.Generator) -> Iterable[Split]:
        """Every split, with all of its candidates."""

    def splits(self, data: Data, seed: int) -> Iterator[Split]:
        for full in self.full_splits(data, np.random.default_rng(seed)):
            if self.negatives == "all":
                yield full
                continue
            # Twins go first, so that the ratio holds among the pairs that are scored.
            split = replace(without_twins(full, data), queries=full.asked())
            # A stream of its own, so that the choice of negatives never changes the folds.
            rng = np.random.default_rng(derive_seed(seed, "negatives", split.name))
            if not split.rankable:
                yield split
            elif self.negatives == "degree-matched":
                yield _degree_matched(split, rng)
            else:
                yield _sampled(split, int(self.negatives.removeprefix("1:")), rng)


def _sampled(split: Split, ratio: int, rng: np.random.Generator) -> Split:
    cells = np.flatnonzero(split.candidates)
    chosen = rng.choice(cells, min(ratio * len(split.test), len(cells)), replace=False)
    return replace(
        split, candidates=_only(chosen, split), negative_ratio=len(chosen) / len(split.test)
    )


def _degree_matched(split: Split, rng: np.random.Generator) -> Split:
    """Give each held-out pair a candidate with the same two training degrees, or drop it."""
    mirnas, diseases = split.candidates.shape
    mirna_degree = np.bincount(split.train[:, 0], minlength=mirnas)
    disease_degree = np.bincount(split.train[:, 1], minlength=diseases)
    strata = mirna_degree[:, None] * (mirnas + 1) + disease_degree

    test = rng.permutation(split.test)
    test_strata = strata[test[:, 0], test[:, 1]]
    cells = rng.permutation(np.flatnonzero(split.candidates & np.isin(strata, test_strata)))
    cell_strata = strata.ravel()[cells]
    matched = test[_has_partner(test_strata, cell_strata)]
    if not len(matched):
        raise Skip(f"no held-out pair of '{split.name}' has a candidate of the same degrees")
    return replace(
        split,
        test=matched,
        candidates=_only(cells[_has_partner(cell_strata, test_strata)], split),
        negative_ratio=1.0,
        dropped=split.dropped + len(test) - len(matched),
    )


def _has_partner(strata: Ints, others: Ints) -> Mask:
    """True at the first n members of each stratum, where n is its size among `others`."""
    order = np.argsort(strata, kind="stable")
    ordered, others = strata[order], np.sort(others)
    place = np.arange(len(ordered)) - np.searchsorted(ordered, ordered)
    partners = np.searchsorted(others, ordered, "right") - np.searchsorted(others, ordered)
    found = np.empty(len(strata), dtype=bool)
    found[order] = place < partners
    return found


def _only(cells: Ints, split: Split) -> Mask:
    candidates = np.zeros(split.candidates.shape, dtype=bool)
    candidates.flat[cells] = True
    return candidates
