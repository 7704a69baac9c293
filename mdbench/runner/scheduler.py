"""The one way to fit. Runs, `predict`, analyses and `mdbench.fit` all come through here."""

import contextlib
import tempfile
import weakref
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from mdbench.core.arrays import digest
from mdbench.core.settings import Settings
from mdbench.errors import InputError, MdbenchError
from mdbench.runner.cell import Cell
from mdbench.runner.fit_store import Store
from mdbench.runner.loading import LoadedDataset
from mdbench.runner.local import Outcomes, fit_here, fit_locally
from mdbench.runner.record import Record, packed, record_in
from mdbench.runner.task import Task, by_fit
from mdbench.runner.views import Views
from mdbench.runner.worker import Result


@dataclass(frozen=True)
class Reuse:
    """How much of a run came from the store."""

    computed: int = 0
    reused: int = 0
    on_trust: int = 0
    """How many of the reused fits ran outside code, and were reused because the user said so."""

    def __str__(self) -> str:
        total = f"Fits: {self.computed:,} computed, {self.reused:,} reused."
        if not self.on_trust:
            return total
        return (
            f"{total} {self.on_trust:,} of those ran outside code, and were reused on your word "
            "that nothing it reads has changed."
        )


class Scheduler:
    """Gets the tasks of some cells done: from the store where it may, and else by workers.

    A built-in fit is reused on its key. Outside code can read what no key covers, so it is fitted
    again unless the user says that it may be reused. A cell's tasks stand or fall together.
    """

    def __init__(self, cells: Sequence[Cell], settings: Settings) -> None:
        self.store, self._cells, self._settings = Store(settings.cache), cells, settings
        self.done: dict[str, Path] = {}
        """Each finished task's file, by key. The run has its own, as the store may be pruned."""
        self.errors: dict[Cell, MdbenchError] = {}
        self._tasks = [task for cell in cells for task in cell.all_tasks]
        self._cells_of: dict[str, list[Cell]] = defaultdict(list)
        for cell in cells:
            for task in cell.all_tasks:
                self._cells_of[task.key].append(cell)
        self._to_redo = {task.key for task in self._tasks if not self._may_reuse(task)}
        for task in self._tasks:
            is_new = task.key not in self._to_redo and task.key not in self.done
            if is_new and (content := self.store.load(task.key)):
                self._hold(task, content)
        self.missing = by_fit(task for task in self._tasks if task.key not in self.done)
        """The fits to make, each as the tasks that it serves."""

    def run(self, datasets: Mapping[str, LoadedDataset]) -> Reuse:
        reused = {task.fit_key: task.setup for task in self._tasks if task.key in self.done}
        # If this run is interrupted, --reuse must then find its fits and no older ones.
        for key in () if self._settings.debug else self._to_redo:
            self.store.discard(key)
        computed = 0
        with contextlib.closing(self._fit_missing(datasets)) as outcomes:
            for tasks, outcome in outcomes:
                if isinstance(outcome, InputError):
                    raise outcome
                if isinstance(outcome, MdbenchError):
                    failed = (cell for task in tasks for cell in self._cells_of[task.key])
                    self.errors |= dict.fromkeys(failed, outcome)
                else:
                    self._keep(tasks, outcome)
                    reused.pop(tasks[0].fit_key, None)
                    computed += 1
        return Reuse(computed, len(reused), sum(bool(setup.plugins) for setup in reused.values()))

    def cells(self) -> list[Cell]:
        """The cells with their records, or with why they have none."""
        return [
            cell.ended_by(self.errors[cell]) if cell in self.errors else self._with_records(cell)
            for cell in self._cells
        ]

    def content(self, task: Task) -> bytes:
        return self.done[task.key].read_bytes()

    def _may_reuse(self, task: Task) -> bool:
        if self._settings.refit:
            return False
        if not task.setup.plugins:
            return True
        # Under --debug outside code is always run, so that its breakpoints are met.
        return (self._settings.reuse or task.setup.model.reuse_fits) and not self._settings.debug

    def _is_wanted(self, tasks: Sequence[Task]) -> bool:
        """False once all their cells have failed, so a hang costs one time limit, not fifty."""
        return any(cell not in self.errors for task in tasks for cell in self._cells_of[task.key])

    def _fit_missing(self, datasets: Mapping[str, LoadedDataset]) -> Outcomes:
        if not self.missing:
            return
        settings, setups = self._settings, {tasks[0].setup for tasks in self.missing}
        views = {
            label: Views.of(datasets[label], [each for each in setups if each.dataset == label])
            for label in {setup.dataset for setup in setups}
        }
        fit = fit_here if settings.debug else fit_locally
        if settings.scheduler:
            from mdbench.runner.cluster import fit_on_cluster

            fit = fit_on_cluster
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        hidden = settings.debug or not settings.progress
        with (
            Progress(*columns, console=Console(stderr=True), disable=hidden) as bar,
            contextlib.closing(fit(self.missing, views, self._is_wanted, settings)) as outcomes,
        ):
            row = bar.add_task("Fitting", total=len(self.missing))
            for outcome in outcomes:
                yield outcome
                bar.advance(row)

    def _keep(self, tasks: Sequence[Task], result: Result) -> None:
        records, fitted = result
        for task, record in zip_longest(tasks, records):
            content = packed(record, fitted)
            # A read-only store must not stop `predict`, nor fits that every run makes anew.
            is_optional = not record or task.key in self._to_redo
            with contextlib.suppress(*([MdbenchError] if is_optional else [])):
                if not self._settings.debug:  # Its author may have stepped in and changed it.
                    self.store.save(task.key, content)
            self._hold(task, content)

    def _hold(self, task: Task, content: bytes) -> None:
        path = self._own_folder / task.key
        try:
            path.write_bytes(content)
        except OSError as error:
            raise MdbenchError(
                f"{path.parent}: could not write ({error.strerror}). Finished work is kept. Make "
                "room, or set TMPDIR, and run again with --reuse."
            ) from error
        self.done[task.key] = path

    @cached_property
    def _own_folder(self) -> Path:
        folder = tempfile.TemporaryDirectory(prefix="mdbench-")
        weakref.finalize(self, folder.cleanup)
        return Path(folder.name)

    def _with_records(self, cell: Cell) -> Cell:
        contents = [digest(self.content(task)) for task in cell.all_tasks]
        return replace(
            cell,
            records=_Records(cell.tasks, cell, self),
            without_twins=_Records(cell.tasks_without_twins, cell, self),
            other_seeds=list(map(self._with_records, cell.other_seeds)),
            records_key=digest(contents, [*cell.tasks], [*cell.tasks_without_twins], cell.ranking),
        )


@dataclass(frozen=True, eq=False)
class _Records(Mapping[str, Record]):
    """Each is unpacked when it is asked for, since it is then ten times the size."""

    tasks: Mapping[str, Task]
    cell: Cell
    scheduler: Scheduler

    def __getitem__(self, split: str) -> Record:
        record = record_in(self.scheduler.content(self.tasks[split]))
        return replace(record, ranks=replace(record.ranks, **self.cell.ranking))

    def __iter__(self) -> Iterator[str]:
        return iter(self.tasks)

    def __len__(self) -> int:
        return len(self.tasks)
