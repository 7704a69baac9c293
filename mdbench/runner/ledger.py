"""Which tasks are done: what the store can be trusted for, and what the workers bring back."""

import contextlib
import math
import time
import uuid
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

import numpy as np

from mdbench.core.arrays import Array, digest
from mdbench.core.fitted import Fitted
from mdbench.core.rounding import MOST_NOISE, gap, is_noise
from mdbench.core.settings import Settings
from mdbench.errors import InputError, MdbenchError
from mdbench.host.sandbox import worker_environment
from mdbench.runner.jobs import Done, Job, Outcome, Task, jobs_for
from mdbench.runner.packed_record import pack_record, ranks_digest, unpack_record
from mdbench.runner.provenance import Inputs, Observer, edited_meanwhile
from mdbench.runner.record import Record, Reuse
from mdbench.runner.shelf import Shelf
from mdbench.runner.store import Origin, Store, Stored

_MOST_AUC_NOISE = 0.001


class Ledger:
    """The tasks of some cells. A cell's tasks stand or fall together.

    A built-in fit is trusted on its key. A plugin's is trusted if what it was seen to read is
    unchanged and, where it may have read more, if the oldest of its cell comes out the same again.
    On a GPU it may come out nearly the same, if a second check shows that much noise.
    """

    def __init__(self, cells: Sequence[Sequence[Task]], settings: Settings) -> None:
        self.store = Store(settings.cache)
        self.done: dict[str, Origin | None] = {}
        """By the key of each task that is done. A built-in fit has no origin."""
        self.advance: Callable[[], None] = lambda: None
        """Called for each job when it is done or given up."""
        self.record_digests: dict[str, str] = {}
        """By the key of each task that is done, a digest of its record."""
        self._cells, self._settings = cells, settings
        self._shelf = Shelf[Stored](self.store.folder)
        self._cells_of: dict[str, set[int]] = defaultdict(set)
        self._errors: dict[int, MdbenchError] = {}
        self._observer = Observer(worker_environment())
        self._differences: dict[tuple[str, ...], str] = {}
        self._reasons: dict[int, str] = {}
        self._doubts: dict[str, str] = {}
        self._nearly: dict[str, tuple[Task, Stored]] = {}
        self._computed: set[tuple[str, str]] = set()
        self._confirmed: set[tuple[str, str]] = set()
        self._batch = uuid.uuid4().hex
        self._batch_of: dict[int, str] = {}
        for index, cell in enumerate(cells):
            for task in cell:
                if not self._cells_of[task.key]:
                    self._recall(task, index)
                self._cells_of[task.key].add(index)

    def spot_checks(self) -> list[Job]:
        """For each cell, and each batch in it that is in doubt, the oldest task."""
        oldest: dict[tuple[int, str], tuple[float, Task]] = {}
        for index, cell in enumerate(self._cells):
            for task in cell:
                if task.key in self._doubts and (origin := self.done[task.key]):
                    place = index, origin.batch
                    if place not in oldest or origin.time < oldest[place][0]:
                        oldest[place] = origin.time, task
        return jobs_for(task for _, task in oldest.values())

    def second_checks(self) -> list[Job]:
        """The spot checks that differed by what may be a GPU's rounding."""
        return jobs_for(task for task, _ in self._nearly.values())

    def missing(self) -> list[Job]:
        return jobs_for(task for cell in self._cells for task in cell if task.key not in self.done)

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
                self._keep(task, Stored(record, outcome.fitted), outcome)
        self.advance()

    def error(self, index: int) -> MdbenchError | None:
        """Why a cell has no result, if it has none."""
        if index in self._errors:
            return self._errors[index]
        origins = (self.done[task.key] for task in self._cells[index])
        digests = dict.fromkeys(origin.inputs for origin in origins if origin)
        edited = edited_meanwhile(filter(None, map(self.store.inputs, digests)))
        return edited_in_mid_run(edited) if edited else None

    def fitted(self, task: Task) -> Fitted | None:
        """None if the task failed, or is leave-one-out, which has a fit for each pair."""
        kept = task.setup.keep and task.key in self.done
        return self._shelf.get(task.key).fitted if kept else None

    def record(self, task: Task) -> Record:
        """That of a task that is done, and that has a test."""
        packed = self._shelf.get(task.key).record
        assert packed
        return unpack_record(packed)

    def reuse(self, titles: Sequence[str]) -> Reuse:
        """`titles` has a name for each cell."""
        fits = {task.fit_key for cell in self._cells for task in cell if task.key in self.done}
        return Reuse(
            computed=len(self._computed),
            reused=len(fits - self._computed),
            checked=len(self._confirmed - self._computed),
            refitted=tuple(f"{titles[index]}: {why}." for index, why in self._reasons.items()),
        )

    def _recall(self, task: Task, index: int) -> None:
        # Under --debug a plugin is always run, so that its breakpoints are met.
        if self._settings.refit or (self._settings.debug and task.setup.plugins):
            return
        if (stored := self.store.load(task.key)) is None:
            return
        if origin := stored.origin:
            if (inputs := self.store.inputs(origin.inputs)) is None:
                return
            place = task.setup.place()
            if difference := self._difference(inputs, origin.place, place):
                self._reasons.setdefault(index, difference)
                return
            if inputs.unseen or place != origin.place:
                self._doubts[task.key] = inputs.unseen or "it was fitted in another folder"
        self._hold(task, stored)

    def _difference(self, inputs: Inputs, then: Sequence[str], now: Sequence[str]) -> str:
        question = (inputs.digest, *then, *now)
        if question not in self._differences:
            moved = dict(zip(then[1:], now[1:], strict=False))
            self._differences[question] = self._observer.difference(inputs, moved)
        return self._differences[question]

    def _keep(self, task: Task, stored: Stored, done: Done) -> None:
        result = _result(stored) if done.inputs else ""
        earlier = self.done.get(task.key)
        confirmed = earlier and earlier.result == result
        if earlier and not confirmed and task.setup.device.gpu_models:
            difference = _gap(self._shelf.get(task.key), stored)
            if task.key in self._nearly:
                confirmed = is_noise(difference, _gap(self._nearly[task.key][1], stored))
            elif difference <= MOST_NOISE:
                self._nearly[task.key] = task, stored
                return
        if earlier and confirmed:
            self._batch_of |= dict.fromkeys(self._cells_of[task.key], earlier.batch)
            self._confirmed.add(task.fit_key)
            return
        if earlier:
            self._distrust(task, earlier.batch)
        self._computed.add(task.fit_key)
        if done.inputs:
            # A fit joins a batch that has just been checked, so that one check keeps serving.
            batch = self._batch_of.get(min(self._cells_of[task.key]), self._batch)
            origin = Origin(done.inputs.digest, task.setup.place(), result, batch, time.time())
            stored = replace(stored, origin=origin)
        self._hold(task, stored)
        if self._settings.debug:  # Nobody watched it, and its author may have stepped in.
            return
        # `predict` has its answer in hand, and must not depend on a store that can be written.
        with contextlib.suppress(*(() if stored.record else (MdbenchError,))):
            if done.inputs:
                self.store.save_inputs(done.inputs)
            self.store.save(task.key, stored)

    def _distrust(self, checked: Task, batch: str) -> None:
        """Forget the stored fits of a batch, in every cell of this setup, under all seeds."""
        doubt = self._doubts[checked.key]
        why = f"a stored fit came out differently when it was made again ({doubt})"
        for index, cell in enumerate(self._cells):
            if all(task.setup.key != checked.setup.key for task in cell):
                continue
            for task in cell:
                if (origin := self.done.get(task.key)) and origin.batch == batch:
                    self._reasons.setdefault(index, why)
                    self._batch_of.pop(index, None)
                    del self.done[task.key]

    def _hold(self, task: Task, stored: Stored) -> None:
        try:
            self._shelf.put(task.key, stored)
        except OSError as error:
            raise self.store.failure(error) from error
        self.done[task.key] = stored.origin
        self.record_digests[task.key] = digest(stored.record)


def edited_in_mid_run(file: object) -> MdbenchError:
    return MdbenchError(
        f"{Path(str(file)).name} was changed during the run, so the fits would not all be of one "
        "method. Run again."
    )


def _gap(one: Stored, other: Stored) -> float:
    if one.record and other.record:
        records = map(unpack_record, (one.record, other.record))
        before, after = (each.ranks.overall.share_below() for each in records)
        if np.nanmean(np.abs(before - after)) > _MOST_AUC_NOISE:
            return math.inf
    return gap(_scores(one), _scores(other))


def _scores(stored: Stored) -> list[Array]:
    held_out = [unpack_record(stored.record).ranks.score] if stored.record else []
    return [*held_out, stored.fitted.matrix] if stored.fitted else held_out


def _result(stored: Stored) -> str:
    ranks = stored.record and ranks_digest(unpack_record(stored.record).ranks)
    return digest(ranks, stored.fitted.matrix if stored.fitted else None)
