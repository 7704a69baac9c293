"""The outcome of one model on one split, and of one pairing."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from mdbench.core.arrays import Floats
from mdbench.core.ranks import Ranks
from mdbench.errors import Skip, describe

Status = Literal["ok", "skipped", "failed"]


@dataclass(frozen=True, eq=False)
class Record:
    ranks: Ranks
    seconds: float
    way: Literal["refit", "exact", "warm"] = "refit"
    tuned: Mapping[str, Any] = field(default_factory=dict)
    """The parameters that tuning chose on inner folds."""
    scores: Floats | None = None
    """The whole score matrix, on its way to the store under `keep-scores`."""


@dataclass(frozen=True, eq=False)
class Cell:
    """One pairing of dataset, recipe, model and protocol, by label."""

    dataset: str
    similarity: str
    model: str
    protocol: str
    status: Status = "ok"
    reason: str = ""
    records: Mapping[str, Record] = field(default_factory=dict)
    """By split name, in the protocol's order. Leave-one-out has a record per block."""
    dropped: int = 0
    """Held-out pairs that the protocol left unscored, over all splits."""
    twins: int = 0
    """Held-out pairs that training has under another name, over all splits."""
    without_twins: Mapping[str, Record] = field(default_factory=dict)
    """Where a fixed split is scored whole, twins and all: `records` without them."""
    leaks: bool = False
    honest_recipe: str = ""
    """The recipe that differs from this one only in being built from the training pairs."""
    listed: bool = True
    """False for a cell that is run only to measure what leaks add."""
    simulated: bool = False
    development: bool = False
    """The model's design or defaults were chosen on this dataset."""
    external: bool = False
    grid: str = ""
    """The label of the grid of which this model is one point."""
    point: Mapping[str, Any] = field(default_factory=dict)
    note: str = ""
    """What a reader should know, such as that the recipe fell back on kernels."""

    def ended_by(self, error: BaseException) -> "Cell":
        status: Status = "skipped" if isinstance(error, Skip) else "failed"
        return replace(self, status=status, reason=describe(error))
