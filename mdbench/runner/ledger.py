"""Which tasks are done: those that the store may answer for, and those that workers bring back."""

import contextlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import zip_longest

from mdbench.core.arrays import digest
from mdbench.core.fitted import Fitted
from mdbench.core.settings import Settings
from mdbench.errors import InputError, MdbenchError
from mdbench.runner.jobs import Job, Outcome, Task, jobs_for
from mdbench.runner.packed_record import pack_record, unpack_record
from mdbench.runner.record import Record, Reuse
from mdbench.runner.shelf import Shelf
from mdbench.runner.store import Store, Stored


class Ledger:
    """The tasks of some cells. A cell's tasks stand or fall together.

    A built-in fit is reused on its key. Outside code can read what no key covers, so it is fitted
    again unless the user says that it may be reused.
    """

    def __init__(self, cells: Sequence[Sequence[Task]], settings: Settings) -> None:
        self.store = Store(settings.cache)
        self.done: dict[str, str] = {}
        """By the key of each task that is done, a digest of its record."""
        self.advance: Callable[[], None] = lambda: None
        """Called for each job when it is done or given up."""
        self._tasks, self._settings = [task for cell in cells for task in cell], settings
        self._shelf = Shelf[Stored](self.store.folder)
        self._errors: dict[int, MdbenchError] = {}
        self._computed: set[tuple[str, str]] = set()
        self._cells_of: dict[str, set[int]] = defaultdict(set)
        for index, cell in enumerate(cells):
            for task in cell:
                self._cells_of[task.key].add(index)
        self._to_redo = {task.key for task in self._tasks if not self._may_reuse(task)}
        for key in self._cells_of.keys() - self._to_redo:
            if stored := self.store.load(key):
                self._hold(key, stored)

    def _may_reuse(self, task: Task) -> bool:
        if self._settings.refit:
            return False
        if not task.setup.plugins:
            return True
        # Under --debug outside code is always run, so that its breakpoints are met.
        return (self._settings.reuse or task.setup.model.reuse_fits) and not self._settings.debug

    def discard_stale(self) -> None:
        """If this run is interrupted, --reuse must then find its fits and no older ones."""
        for key in () if self._settings.debug else self._to_redo:
            self.store.discard(key)

    def missing(self) -> list[Job]:
        return jobs_for(task for task in self._tasks if task.key not in self.done)

    def still_wanted(self, job: Job) -> bool:
        """False once all its cells have failed, so that a hang costs one time limit, not fifty."""
        wanted = any(self._cells_of[task.key] - self._errors.keys() for task in job)
        if not wanted:
            self.advance()
        return wanted

    def enter(self, job: Job, outcome: Outcome) -> None:
        if isinstance(outcome, InputError):
            raise outcome
        if isinstance(outcome, MdbenchError):
            for task in job:
                self._errors |= dict.fromkeys(self._cells_of[task.key], outcome)
        else:
            for task, record in zip_longest(job, map(pack_record, outcome.records)):
                self._keep(task, Stored(record, outcome.fitted))
        self.advance()

    def error(self, index: int) -> MdbenchError | None:
        """Why a cell has no result, if it has none."""
        return self._errors.get(index)

    def fitted(self, task: Task) -> Fitted | None:
        """None if the task failed, or is leave-one-out, which has a fit for each pair."""
        kept = task.setup.keep and task.key in self.done
        return self._shelf.get(task.key).fitted if kept else None

    def record(self, task: Task) -> Record:
        """That of a task that is done, and that has a test."""
        packed = self._shelf.get(task.key).record
        assert packed
        return unpack_record(packed)

    def reuse(self) -> Reuse:
        found = (task for task in self._tasks if task.key in self.done)
        reused = {task.fit_key: task for task in found if task.fit_key not in self._computed}
        on_trust = sum(bool(task.setup.plugins) for task in reused.values())
        return Reuse(len(self._computed), len(reused), on_trust)

    def _keep(self, task: Task, stored: Stored) -> None:
        self._computed.add(task.fit_key)
        self._hold(task.key, stored)
        if self._settings.debug:  # Its author may have stepped in and changed it.
            return
        # A read-only store must not stop `predict`, nor fits that every run makes anew.
        is_optional = not stored.record or task.key in self._to_redo
        with contextlib.suppress(*((MdbenchError,) if is_optional else ())):
            self.store.save(task.key, stored)

    def _hold(self, key: str, stored: Stored) -> None:
        try:
            self._shelf.put(key, stored)
        except OSError as error:
            raise self.store.failure(error) from error
        self.done[key] = digest(stored.record)
