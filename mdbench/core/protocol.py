"""Protocols: how a dataset is cut into training and held-out pairs."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

from mdbench.core.arrays import Ints, Mask
from mdbench.core.component import Component
from mdbench.core.dataset import Data


@dataclass(frozen=True, eq=False)
class Split:
    """Training pairs, held-out pairs, and the candidates that those are ranked against."""

    name: str
    train: Ints
    test: Ints
    candidates: Mask
    """True at the pairs that count as negatives. Never a training or held-out pair."""
    one_at_a_time: bool = False
    """A leave-one-out block: each held-out pair gets a fit on `train` and the rest of `test`."""
    negative_ratio: float = 0.0
    """k, if the candidates are a 1:k sample."""
    dropped: int = 0
    """How many held-out pairs the protocol had to leave unscored."""


class Protocol(Component):
    """A way to evaluate. The same data and seed must give the same splits."""

    kind = "protocol"
    new_disease: ClassVar[bool] = False
    """Whether it holds out whole diseases. Models that cannot score those are skipped."""
    new_mirna: ClassVar[bool] = False
    """Whether it holds out whole miRNAs."""
    pair_level: ClassVar[bool] = True
    """Whether held-out pairs are a random share of the dataset's known pairs."""

    @property
    def local(self) -> bool:
        """Whether a held-out pair is ranked within its own disease only."""
        return False

    @property
    def always_refit(self) -> bool:
        """Whether leave-one-out declines models' shortcuts and warm starts."""
        return False

    @abstractmethod
    def splits(self, data: Data, seed: int) -> Iterable[Split]:
        """Every split. Raise `Skip` if the protocol does not apply to `data`."""
