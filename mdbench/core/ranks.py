"""Where each held-out pair stood among the candidates: all that any ranking metric needs."""

from dataclasses import dataclass
from typing import NamedTuple

from mdbench.core.arrays import Floats, Ints


class Counts(NamedTuple):
    """For each held-out pair, the candidates of one list: above it, tied with it, and in all."""

    above: Ints
    tied: Ints
    total: Ints


@dataclass(frozen=True, eq=False)
class Ranks:
    """One entry per held-out pair."""

    mirna: Ints
    disease: Ints
    score: Floats
    mirna_degree: Ints
    """Training pairs of the pair's miRNA."""
    disease_degree: Ints
    overall: Counts
    in_disease: Counts
    in_mirna: Counts
    warm: Counts
    """As `overall`, among candidates whose miRNA and disease both have a training pair."""
    known_pairs: int
    """Known pairs in the whole dataset."""
    training_density: float
    negative_ratio: float = 0.0
    pooled: bool = False
    """True if the pairs were scored by different fits, so that only their ranks compare."""
    local: bool = False
    pair_level: bool = True
