"""Protocols: how a dataset is cut into training and held-out pairs."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
from pydantic import BaseModel, ConfigDict, Field
from pydantic.json_schema import SkipJsonSchema

from mdbench.core.arrays import Ints, Mask, mask_of
from mdbench.core.component import Component
from mdbench.core.dataset import Data, Dataset
from mdbench.core.literature import Papers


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
    """How many held-out pairs the protocol had to leave unscored, twins aside."""
    queries: Mask | None = None
    """The held-out pairs and candidates before any were sampled or left out. See `asked`."""
    twins: int = 0
    """How many held-out pairs training has under another name. The host counts them."""
    fixed: bool = False
    """Whether someone else fixed the split. It is then scored whole, twins included."""
    papers: Papers = field(default_factory=Papers)
    """Where whole papers or later times are held out, those that a fit may see."""
    validation: Split | None = None
    """The dataset's own cut of `train`, which `train.validation()` then gives."""

    @property
    def rankable(self) -> bool:
        return bool(len(self.test) and self.candidates.any())

    def asked(self) -> Mask:
        """The pairs that a model is asked to score.

        They are whole rows and columns less the training pairs, since a gap would tell of a known
        pair. A sample that does not say what it was drawn from asks for every pair.
        """
        shape = len(self.candidates), self.candidates.shape[1]
        untrained = ~mask_of(self.train, shape)
        if self.queries is not None:
            tested = self.queries & untrained
        elif self.negative_ratio:
            tested = untrained
        else:
            tested = self.candidates | mask_of(self.test, shape)
        return np.outer(tested.any(axis=1), tested.any(axis=0)) & untrained


class Damage(BaseModel):
    """Fewer or wrong training pairs, to see how a method stands up to them."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", use_attribute_docstrings=True, defer_build=True
    )

    keep: float = Field(1, gt=0, le=1)
    """The share of the training pairs that is kept, or of the papers where those are held out."""
    noise: float = Field(0, ge=0, le=10)
    """How many false pairs are added, as a share of the pairs that are kept."""


class Protocol(Component):
    """A way to evaluate. The same data and seed must give the same splits."""

    kind = "protocol"
    new_disease: ClassVar[bool] = False
    """Whether it holds out whole diseases. Models that cannot score those are skipped."""
    new_mirna: ClassVar[bool] = False
    """Whether it holds out whole miRNAs."""
    pair_level: ClassVar[bool] = True
    """Whether held-out pairs are a random share of the dataset's known pairs."""
    whole_papers: ClassVar[bool] = False
    """Whether its splits name their training `papers`. The floor `paper-count` then joins."""
    forecasts: ClassVar[bool] = False
    """Whether it tests on later or outside reports. Validation then uses the latest papers."""

    training_damage: SkipJsonSchema[Damage] = Field(Damage(), exclude=True, repr=False)
    """For the host: its entry's `keep` and `noise`."""
    damage_on_grid: SkipJsonSchema[tuple[Damage, ...]] = Field((), exclude=True, repr=False)
    """For the host: those of every point of its `grid`."""

    def parameters(self) -> dict[str, Any]:
        return super().parameters() | self.training_damage.model_dump(exclude_defaults=True)

    @property
    def local(self) -> bool:
        """Whether a held-out pair is ranked within its own disease only."""
        return False

    @property
    def always_refit(self) -> bool:
        """Whether leave-one-out declines models' shortcuts and warm starts."""
        return False

    def expanded_entries(self) -> Mapping[str, Protocol]:
        """Its parts, if their figures must stay apart, by what each adds to a label."""
        return {}

    def dataset_to_split(self, dataset: Dataset) -> Dataset:
        """`dataset`, unless this protocol's splits bring names of their own."""
        return dataset

    @abstractmethod
    def splits(self, data: Data, seed: int) -> Iterable[Split]:
        """Every split. Raise `Skip` if the protocol does not apply to `data`."""
