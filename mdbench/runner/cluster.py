"""Fitting on dask.distributed. Its workers need no shared disk."""

import contextlib
import itertools
import queue
import shutil
import tempfile
import threading
import weakref
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import cloudpickle

from mdbench.core.settings import Settings
from mdbench.errors import InputError
from mdbench.host import plugin_files
from mdbench.host.fingerprint import Fingerprints
from mdbench.host.gpus import Machine, survey
from mdbench.host.sandbox import Sandbox
from mdbench.runner import bundle
from mdbench.runner.connection import Connection, connected
from mdbench.runner.devices import Device
from mdbench.runner.local import IsWanted, Outcome, Outcomes, fit_in
from mdbench.runner.task import Task, batches
from mdbench.runner.views import Views


@dataclass(eq=False)
class _RunFiles:
    """A run's files. Each Dask worker gets one, and keeps its sandboxes with it."""

    plugins: dict[str, Path]
    contents: bundle.Bundle


class _LocalCopy:
    """Copies of the files, and sandboxes, that last until Dask lets go of the `_RunFiles`."""

    def __init__(self, files: _RunFiles) -> None:
        self.root = Path(tempfile.mkdtemp(prefix="mdbench-"))
        self._plugins = {
            name: bundle.mirrored(self.root, file) for name, file in files.plugins.items()
        }
        self._idle: queue.LifoQueue[tuple[int, Sandbox]] = queue.LifoQueue()
        self._numbers = itertools.count()
        self.survey = cache(survey)
        bundle.unpack_files(files.contents, self.root)
        weakref.finalize(files, self._close)

    @contextlib.contextmanager
    def sandbox(self) -> Iterator[tuple[int, Sandbox]]:
        """One that is not in use, and its number."""
        try:
            numbered = self._idle.get_nowait()
        except queue.Empty:
            numbered = next(self._numbers), Sandbox(self._plugins)
        try:
            yield numbered
        finally:
            self._idle.put(numbered)

    def _close(self) -> None:
        while not self._idle.empty():
            self._idle.get()[1].__exit__()
        shutil.rmtree(self.root, ignore_errors=True)


_copies: weakref.WeakKeyDictionary[_RunFiles, _LocalCopy] = weakref.WeakKeyDictionary()
_opening = threading.Lock()


class _PackedFit(NamedTuple):
    """A fit's tasks, packed so that Dask's own process imports none of its plugins."""

    pickled: bytes
    plugins: tuple[str, ...]
    label: str


def _work(
    files: _RunFiles,
    views: Views,
    fits: list[_PackedFit],
    settings: Settings,
    device: Device,
    first_numbers: Mapping[str, int],
) -> list[Outcome]:
    import distributed

    address = distributed.get_worker().address
    with _opening:
        copy = _copies.get(files) or _copies.setdefault(files, _LocalCopy(files))
    machine = Machine(())
    if device.declared or device.gpu_models:
        machine = copy.survey(settings.device, device.for_torch)
    if not device.suits(machine):
        has = ", ".join(gpu.model for gpu in machine.gpus) or f"no GPU ({machine.lack})"
        raise InputError(
            f"{fits[0].label} was planned for {device.kind} and PyTorch {device.torch or 'none'}"
            f", but the worker at {address} has {has} and PyTorch {machine.torch or 'none'}. Give "
            "all workers the same, or start the run once they have all joined."
        )
    outcomes = []
    with copy.sandbox() as (number, sandbox):
        on_host = first_numbers.get(address, 0) + number
        sandbox.use(device.variables(settings.device, machine.gpus, on_host))
        for pickled, plugins, label in fits:
            fit = partial(bundle.fit_with_copies, pickled, copy.root, has_gpu=bool(machine.gpus))
            outcomes.append(fit_in(sandbox, views, plugins, fit, label, settings))
    return outcomes


def fit_on_cluster(
    fits: list[list[Task]], views: Mapping[str, Views], is_wanted: IsWanted, settings: Settings
) -> Outcomes:
    with connected(settings.scheduler or "") as connection:
        yield from _feed(fits, views, is_wanted, settings, connection)


def _feed(
    fits: list[list[Task]],
    views: Mapping[str, Views],
    is_wanted: IsWanted,
    settings: Settings,
    connection: Connection,
) -> Outcomes:
    client, finished = connection.client, queue.SimpleQueue[Any]()

    def publish(value: object) -> Any:
        # Unlike scattered data, a task's result is made again if its worker dies.
        return client.submit(cloudpickle.loads, cloudpickle.dumps(value), pure=False)

    setups, plugins = {tasks[0].setup for tasks in fits}, plugin_files.loaded()
    files = publish(_RunFiles(plugins, bundle.pack_files(plugins.values(), setups)))
    published, fingerprints = {name: publish(each) for name, each in views.items()}, Fingerprints()
    code = {setup: bundle.code_of(setup, fingerprints) for setup in setups}
    machines: dict[bool, dict[str, Machine]] = defaultdict(dict)

    def suitable(device: Device, workers: Iterable[str]) -> list[str] | None:
        if not device.declared:
            return None
        known = machines[device.for_torch]
        if new := [worker for worker in workers if worker not in known]:
            known |= connection.ask(partial(survey, settings.device, device.for_torch), new)
        return [worker for worker, machine in known.items() if device.suits(machine)]

    def pack(tasks: list[Task]) -> _PackedFit:
        setup = tasks[0].setup
        return _PackedFit(cloudpickle.dumps((tasks, code[setup])), setup.plugins, tasks[0].label)

    def submit(batch: list[list[Task]], workers: Mapping[str, int]) -> Any:
        dataset, device = batch[0][0].setup.dataset, batch[0][0].setup.device
        numbers = _first_numbers(workers) if device.gpu_models else {}
        work = _work, files, published[dataset], list(map(pack, batch)), settings, device, numbers
        among = suitable(device, workers)
        return client.submit(*work, pure=False, workers=among, allow_other_workers=bool(among))

    def next_finished() -> tuple[Any, list[Outcome]]:
        future = finished.get()
        return future, future.result()

    waiting = iter(batches(fits, sum(connection.workers().values())))
    submitted: dict[Any, list[list[Task]]] = {}
    batch = next(waiting, None)
    while batch or submitted:
        # A short queue, so that the fits of a cell that has failed are never sent.
        workers = connection.workers() if batch else {}
        while batch and len(submitted) <= 2 * sum(workers.values()):
            if wanted := list(filter(is_wanted, batch)):
                submitted[future := submit(wanted, workers)] = wanted
                future.add_done_callback(finished.put)
            batch = next(waiting, None)
        if submitted:
            future, outcomes = connection.wait_for(next_finished)
            yield from zip(submitted.pop(future), outcomes, strict=True)


def _first_numbers(workers: Mapping[str, int]) -> dict[str, int]:
    """Numbers the threads of each host, so that workers that share its GPUs take different ones."""
    numbers: dict[str, int] = {}
    taken: Counter[str] = Counter()
    for worker, threads in workers.items():
        host = worker.rpartition(":")[0]
        numbers[worker] = taken[host]
        taken[host] += threads
    return numbers
