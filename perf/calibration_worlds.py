"""Simulated datasets, and models that are equally good on them in expectation."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mdbench import Data, Floats

Shape = tuple[int, int]
Scorer = Callable[[], Floats]
# The kinds of error that a model keeps from split to split. Under "fit", each fit adds its own.
ERRORS = ("cell", "disease", "miRNA", "low-rank")
_SKILL = 1.5


@dataclass(frozen=True)
class World:
    """A way to draw a dataset."""

    mirnas: int = 60
    diseases: int = 30
    density: float = 0.12
    skew: float = 0.8
    """The SD of the logarithm of the expected degrees."""

    def draw(self, rng: np.random.Generator) -> tuple[Data, Floats]:
        """A dataset, and the part of each pair's log-odds that any model knows."""
        shape = self.mirnas, self.diseases
        rows, columns = (self.skew * rng.normal(size=size) for size in shape)
        propensity = rows[:, None] + columns + 0.5 * _low_rank(shape, rng)
        odds = np.exp(propensity)
        known = rng.random(shape) < 1 - np.exp(-self.density * odds / odds.mean())
        # As in a database, every disease has a pair.
        empty = np.flatnonzero(~known.any(axis=0))
        known[rng.integers(self.mirnas, size=len(empty)), empty] = True
        pairs = np.argwhere(known)
        papers = {"pair": np.arange(len(pairs)), "pmid": rng.integers(1, 101, len(pairs))}
        mirnas = tuple(f"m{number}" for number in range(self.mirnas))
        diseases = tuple(f"d{number}" for number in range(self.diseases))
        return Data(mirnas, diseases, pairs, evidence=papers), 0.4 * propensity


def draw_model(
    data: Data, shared: Floats, error: str, rng: np.random.Generator, lead: float = 0.0
) -> Scorer:
    """A model with errors of its own, and `lead` more skill. Each call of the result is a fit."""
    shape = data.shape
    offset, skill = rng.normal(size=shape), np.full(shape, _SKILL + lead)
    if error in ("disease", "miRNA"):
        entities = (1, shape[1]) if error == "disease" else (shape[0], 1)
        offset = 0.7 * offset + 0.7 * rng.normal(size=entities)
        skill += 0.5 * rng.normal(size=entities)
    elif error == "miRNA alone":
        offset = 0.2 * offset + 1.5 * rng.normal(size=(shape[0], 1))
    elif error == "low-rank":
        offset = 0.3 * offset + _low_rank(shape, rng)
    scores = shared + skill * data.known + offset

    def fit() -> Floats:
        if error == "fit":
            return scores + 0.2 * rng.normal() * data.known + 0.5 * rng.normal(size=shape)
        return scores

    return fit


def _low_rank(shape: Shape, rng: np.random.Generator, rank: int = 2) -> Floats:
    left, right = (rng.normal(size=(size, rank)) for size in shape)
    return np.asarray(np.einsum("ir,jr->ij", left, right) / np.sqrt(rank))
