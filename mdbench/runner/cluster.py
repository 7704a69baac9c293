"""Running a plan on dask.distributed. Workers need no shared disk."""

import contextlib
import queue
import shutil
import tempfile
import threading
import warnings
import weakref
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import cloudpickle

from mdbench.core.settings import Settings
from mdbench.errors import InputError, MdbenchError
from mdbench.host import plugin_files
from mdbench.host.fingerprint import Fingerprints
from mdbench.host.sandbox import Sandbox
from mdbench.runner import bundle
from mdbench.runner.jobs import Done, Job, Outcome, batches
from mdbench.runner.ledger import Ledger
from mdbench.runner.local import do_in
from mdbench.runner.view import Shipment

_CONNECT_SECONDS = 10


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
        self._idle: queue.LifoQueue[Sandbox] = queue.LifoQueue()
        bundle.unpack_files(site.files, self.root)
        weakref.finalize(site, self._close)

    @contextlib.contextmanager
    def sandbox(self) -> Iterator[Sandbox]:
        try:
            sandbox = self._idle.get_nowait()
        except queue.Empty:
            sandbox = Sandbox(self._plugins)
        try:
            yield sandbox
        finally:
            self._idle.put(sandbox)

    def _close(self) -> None:
        while not self._idle.empty():
            self._idle.get().__exit__()
        shutil.rmtree(self.root, ignore_errors=True)


_workshops: weakref.WeakKeyDictionary[_Site, _Workshop] = weakref.WeakKeyDictionary()
_opening = threading.Lock()


class _Order(NamedTuple):
    """A job, packed so that Dask's own process imports none of its plugins."""

    pickled: bytes
    plugins: tuple[str, ...]
    label: str


def _work(
    site: _Site, shipment: Shipment, orders: list[_Order], settings: Settings
) -> list[Outcome]:
    with _opening:
        workshop = _workshops.get(site) or _workshops.setdefault(site, _Workshop(site))
    outcomes = []
    with workshop.sandbox() as sandbox:
        for pickled, plugins, label in orders:
            fit = partial(bundle.do_with_copies, pickled, workshop.root)
            outcomes.append(do_in(sandbox, shipment, plugins, fit, label, settings))
    return outcomes


def do_on_cluster(
    jobs: list[Job], shipments: Mapping[str, Shipment], ledger: Ledger, settings: Settings
) -> None:
    address = settings.scheduler or ""
    try:
        import distributed
    except ImportError:
        raise InputError("--scheduler needs Dask. Run `pip install distributed`.") from None
    dask: Any = distributed
    try:
        # A client with a malformed address hangs as it closes.
        dask.comm.addressing.parse_host_port(address.rpartition("://")[2])
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}. Check the address, such as tcp://HOST:8786."
        ) from error
    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        _feed(jobs, shipments, ledger, settings, client, dask.as_completed(loop=client.loop))


def _feed(
    jobs: list[Job],
    shipments: Mapping[str, Shipment],
    ledger: Ledger,
    settings: Settings,
    client: Any,
    running: Any,
) -> None:
    def publish(value: object) -> Any:
        # Unlike scattered data, a task's result is made again if its worker dies.
        return client.submit(cloudpickle.loads, cloudpickle.dumps(value), pure=False)

    def threads() -> int:
        return max(sum(client.nthreads().values()), 1)

    setups, fingerprints, plugins = (
        {job[0].setup for job in jobs},
        Fingerprints(),
        plugin_files.loaded(),
    )
    files = bundle.pack_files(plugins.values(), setups)
    site, inputs = publish(_Site(plugins, files)), bundle.inputs_of(files)
    published = {name: publish(shipment) for name, shipment in shipments.items()}
    code = {setup: bundle.code_of(setup, fingerprints) for setup in setups}

    def order(job: Job) -> _Order:
        setup = job[0].setup
        return _Order(cloudpickle.dumps((job, code[setup])), setup.plugins, job[0].label)

    waiting = iter(batches(jobs, threads()))
    submitted: dict[Any, list[Job]] = {}
    while True:
        # A short queue, so that the fits of a cell that has failed are never sent.
        room = 2 * threads() + 1
        while len(submitted) < room and (batch := next(waiting, None)):
            if wanted := list(filter(ledger.still_wanted, batch)):
                shipment, orders = published[wanted[0][0].setup.dataset], list(map(order, wanted))
                future = client.submit(_work, site, shipment, orders, settings, pure=False)
                submitted[future] = wanted
                running.add(future)
        if not submitted:
            return
        future = next(running)
        try:
            outcomes = future.result()
        except Exception as error:
            raise MdbenchError(
                f"The cluster could not do a task ({type(error).__name__}: {error}). Finished work "
                "is kept. Check that its workers have mdbench installed, and run again."
            ) from error
        for job, outcome in zip(submitted.pop(future), outcomes, strict=True):
            watched = isinstance(outcome, Done) and outcome.inputs
            ledger.enter(job, replace(outcome, inputs=inputs) if watched else outcome)
