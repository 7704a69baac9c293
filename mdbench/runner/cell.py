"""A model on a dataset, under one recipe and one protocol: first its tasks, then its records."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from mdbench.errors import MdbenchError, Skip
from mdbench.runner.record import Record
from mdbench.runner.task import Task

Status = Literal["ok", "skipped", "failed"]


@dataclass(frozen=True, eq=False)
class Cell:
    """One pairing of dataset, recipe, model and protocol, by label."""

    dataset: str
    similarity: str
    model: str
    protocol: str
    status: Status = "ok"
    reason: str = ""
    tasks: Mapping[str, Task] = field(default_factory=dict)
    """By split name, in the protocol's order. Leave-one-out has a task for each block."""
    tasks_without_twins: Mapping[str, Task] = field(default_factory=dict)
    """Where a fixed split is scored whole, twins and all: `tasks` without them."""
    records: Mapping[str, Record] = field(default_factory=dict)
    """What `tasks` gave."""
    records_key: str = ""
    """A digest of its records under all seeds, with the names of their splits."""
    ranking: Mapping[str, Any] = field(default_factory=dict)
    """What the protocol says of its `Ranks`. Protocols that differ only in this share records."""
    dropped: int = 0
    """Held-out pairs that the protocol left unscored, over all splits."""
    twins: int = 0
    """Held-out pairs that training has under another name, over all splits."""
    without_twins: Mapping[str, Record] = field(default_factory=dict)
    """What `tasks_without_twins` gave."""
    other_seeds: Sequence[Cell] = ()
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
    supplied: bool = False
    """It was given side data that is independent of the pairs only on a plugin author's word."""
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
    def by_seed(self) -> list[Cell]:
        return [self, *self.other_seeds]

    @property
    def all_tasks(self) -> list[Task]:
        by_seed = (
            (*each.tasks.values(), *each.tasks_without_twins.values()) for each in self.by_seed
        )
        return [task for tasks in by_seed for task in tasks]

    def ended_by(self, error: MdbenchError) -> Cell:
        status: Status = "skipped" if isinstance(error, Skip) else "failed"
        return replace(self, status=status, reason=str(error), trace=error.trace)
