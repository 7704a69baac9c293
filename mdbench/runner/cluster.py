"""Running a plan on dask.distributed. Workers need no shared disk."""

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
from mdbench.runner.jobs import Job, Outcome, batches
from mdbench.runner.ledger import Ledger
from mdbench.runner.local import do_in
from mdbench.runner.view import Shipment


@dataclass(eq=False)
class _Site:
    """A run's files. Each Dask worker gets one, and keeps its sandboxes with it."""

    plugins: dict[str, Path]
    files: bundle.Bundle


class _Workshop:
    """Copies of the files, and sandboxes, that last until Dask lets go of their site."""

    def __init__(self, site: _Site) -> None:
        self.root = Path(tempfile.mkdtemp(prefix="mdbench-"))
        self._plugins = {
            name: bundle.mirrored(self.root, file) for name, file in site.plugins.items()
        }
        self._idle: queue.LifoQueue[tuple[int, Sandbox]] = queue.LifoQueue()
        self._numbers = itertools.count()
        self.survey = cache(survey)
        bundle.unpack_files(site.files, self.root)
        weakref.finalize(site, self._close)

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


_workshops: weakref.WeakKeyDictionary[_Site, _Workshop] = weakref.WeakKeyDictionary()
_opening = threading.Lock()


class _Order(NamedTuple):
    """A job, packed so that Dask's own process imports none of its plugins."""

    pickled: bytes
    plugins: tuple[str, ...]
    label: str


def _work(
    site: _Site,
    shipment: Shipment,
    orders: list[_Order],
    settings: Settings,
    device: Device,
    first_seats: Mapping[str, int],
) -> list[Outcome]:
    import distributed

    address = distributed.get_worker().address
    with _opening:
        workshop = _workshops.get(site) or _workshops.setdefault(site, _Workshop(site))
    machine = Machine(())
    if device.declared or device.gpu_models:
        machine = workshop.survey(settings.device, device.for_torch)
    if not device.suits(machine):
        has = ", ".join(gpu.model for gpu in machine.gpus) or f"no GPU ({machine.lack})"
        raise InputError(
            f"{orders[0].label} was planned for {device.kind} and PyTorch {device.torch or 'none'}"
            f", but the worker at {address} has {has} and PyTorch {machine.torch or 'none'}. Give "
            "all workers the same, or start the run once they have all joined."
        )
    outcomes = []
    with workshop.sandbox() as (number, sandbox):
        seat = first_seats.get(address, 0) + number
        sandbox.use(device.variables(settings.device, machine.gpus, seat))
        for pickled, plugins, label in orders:
            fit = partial(bundle.do_with_copies, pickled, workshop.root, has_gpu=bool(machine.gpus))
            outcomes.append(do_in(sandbox, shipment, plugins, fit, label, settings))
    return outcomes


def do_on_cluster(
    jobs: list[Job], shipments: Mapping[str, Shipment], ledger: Ledger, settings: Settings
) -> None:
    with connected(settings.scheduler or "") as connection:
        _feed(jobs, shipments, ledger, settings, connection)


def _feed(
    jobs: list[Job],
    shipments: Mapping[str, Shipment],
    ledger: Ledger,
    settings: Settings,
    connection: Connection,
) -> None:
    client, finished = connection.client, queue.SimpleQueue[Any]()

    def publish(value: object) -> Any:
        # Unlike scattered data, a task's result is made again if its worker dies.
        return client.submit(cloudpickle.loads, cloudpickle.dumps(value), pure=False)

    setups, fingerprints, plugins = (
        {job[0].setup for job in jobs},
        Fingerprints(),
        plugin_files.loaded(),
    )
    files = bundle.pack_files(plugins.values(), setups)
    site = publish(_Site(plugins, files))
    published = {name: publish(shipment) for name, shipment in shipments.items()}
    code = {setup: bundle.code_of(setup, fingerprints) for setup in setups}
    machines: dict[bool, dict[str, Machine]] = defaultdict(dict)

    def suitable(device: Device, workers: Iterable[str]) -> list[str] | None:
        if not device.declared:
            return None
        known = machines[device.for_torch]
        if new := [worker for worker in workers if worker not in known]:
            known |= connection.ask(partial(survey, settings.device, device.for_torch), new)
        return [worker for worker, machine in known.items() if device.suits(machine)]

    def submit(batch: list[Job], workers: Mapping[str, int]) -> Any:
        setup = batch[0][0].setup
        orders = [
            _Order(cloudpickle.dumps((job, code[job[0].setup])), setup.plugins, job[0].label)
            for job in batch
        ]
        seats = _first_seats(workers) if setup.device.gpu_models else {}
        work = _work, site, published[setup.dataset], orders, settings, setup.device, seats
        among = suitable(setup.device, workers)
        return client.submit(*work, pure=False, workers=among, allow_other_workers=bool(among))

    def next_finished() -> tuple[Any, list[Outcome]]:
        future = finished.get()
        return future, future.result()

    waiting = iter(batches(jobs, sum(connection.workers().values())))
    submitted: dict[Any, list[Job]] = {}
    batch = next(waiting, None)
    while batch or submitted:
        # A short queue, so that the fits of a cell that has failed are never sent.
        workers = connection.workers() if batch else {}
        while batch and len(submitted) <= 2 * sum(workers.values()):
            if wanted := list(filter(ledger.still_wanted, batch)):
                submitted[future := submit(wanted, workers)] = wanted
                future.add_done_callback(finished.put)
            batch = next(waiting, None)
        if submitted:
            future, outcomes = connection.wait_for(next_finished)
            for job, outcome in zip(submitted.pop(future), outcomes, strict=True):
                ledger.enter(job, outcome)


def _first_seats(workers: Mapping[str, int]) -> dict[str, int]:
    """Numbers the threads of each host, so that workers that share its GPUs take different ones."""
    seats: dict[str, int] = {}
    taken: Counter[str] = Counter()
    for worker, threads in workers.items():
        host = worker.rpartition(":")[0]
        seats[worker] = taken[host]
        taken[host] += threads
    return seats
