"""The outcome of one model on one split, and of one pairing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from mdbench.core.model import Way
from mdbench.core.ranks import Ranks
from mdbench.errors import MdbenchError, Skip
from mdbench.runner.history import History

Status = Literal["ok", "skipped", "failed"]


@dataclass(frozen=True, eq=False)
class Record:
    ranks: Ranks
    seconds: float
    way: Way = "refit"
    tuned: Mapping[str, Any] = field(default_factory=dict)
    """The parameters that tuning chose on inner folds."""
    validated_on: Sequence[str] = ()
    """The cuts that `train.validation()` made, if it was called."""
    history: History = ()
    """Some of the rows that the model logged while it trained."""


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
    records_key: str = ""
    """A digest of its records under all seeds, with the names of their splits."""
    dropped: int = 0
    """Held-out pairs that the protocol left unscored, over all splits."""
    twins: int = 0
    """Held-out pairs that training has under another name, over all splits."""
    without_twins: Mapping[str, Record] = field(default_factory=dict)
    """Where a fixed split is scored whole, twins and all: `records` without them."""
    other_seeds: Sequence["Cell"] = ()
    """This pairing again, for each seed after the first."""
    leaks: bool = False
    honest_recipe: str = ""
    """The recipe that differs from this one only in being built from the training pairs."""
    listed: bool = True
    """False for a cell that is run only to measure what leaks add."""
    simulated: bool = False
    development: bool = False
    """The model's design or defaults were chosen on this dataset."""
    external: bool = False
    deterministic: bool = False
    """The model declares that its scores do not depend on the seed."""
    file_order: bool = False
    """The model saw the entities in the dataset's own order, which can betray held-out pairs."""
    grid: str = ""
    """The label of the grid of which this model is one point."""
    point: Mapping[str, Any] = field(default_factory=dict)
    note: str = ""
    """What a reader should know, such as that the recipe fell back on kernels."""
    trace: str = ""
    """The whole traceback, if it failed."""

    @property
    def title(self) -> str:
        return " · ".join((self.model, self.dataset, self.protocol, self.similarity))

    @property
    def by_seed(self) -> list["Cell"]:
        return [self, *self.other_seeds]

    def ended_by(self, error: MdbenchError) -> "Cell":
        status: Status = "skipped" if isinstance(error, Skip) else "failed"
        return replace(self, status=status, reason=str(error), trace=error.trace)


@dataclass(frozen=True)
class Reuse:
    """How much of a run came from the store."""

    computed: int = 0
    reused: int = 0
    checked: int = 0
    """How many of the reused fits were made again, and came out the same."""
    refitted: tuple[str, ...] = ()
    """Why, for each cell whose stored fits no longer held."""

    def __str__(self) -> str:
        checks = f" ({self.checked:,} of them checked by fitting again)" if self.checked else ""
        total = f"Fits: {self.computed:,} computed, {self.reused:,} reused{checks}."
        return "\n".join([*(f"Refitted {reason}" for reason in self.refitted), total])
