"""Running a plan on dask.distributed. Workers need no shared disk."""

import contextlib
import queue
import shutil
import tempfile
import threading
import warnings
import weakref
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import cloudpickle

from mdbench.errors import InputError, MdbenchError
from mdbench.runner.bundle import Bundle, code_of, measure_here, mirrored, pack_files, unpack_files
from mdbench.runner.ledger import Ledger
from mdbench.runner.sandbox import Sandbox
from mdbench.runner.tasks import Outcome, Shipment, Task, group, perform

_CONNECT_SECONDS = 10


@dataclass(eq=False)
class _Site:
    """A run's files. Each Dask worker gets one, and keeps its sandboxes with it."""

    plugins: list[Path]
    bundle: Bundle


class _Workshop:
    """Copies of the files, and sandboxes, that last until Dask lets go of their site."""

    def __init__(self, site: _Site) -> None:
        self.root = Path(tempfile.mkdtemp(prefix="mdbench-"))
        self._plugins = site.plugins
        self._idle: queue.LifoQueue[Sandbox] = queue.LifoQueue()
        unpack_files(site.bundle, self.root)
        weakref.finalize(site, self._close)

    @contextlib.contextmanager
    def sandbox(self) -> Iterator[Sandbox]:
        try:
            sandbox = self._idle.get_nowait()
        except queue.Empty:
            sandbox = Sandbox(self._plugins, partial(mirrored, self.root))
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


def _work(site: _Site, shipment: Shipment, fits: list[bytes], time_limit: float) -> list[Outcome]:
    with _opening:
        workshop = _workshops.get(site) or _workshops.setdefault(site, _Workshop(site))
    with workshop.sandbox() as sandbox:
        measures = [partial(measure_here, fit, workshop.root) for fit in fits]
        return [perform(sandbox, shipment, measure, time_limit) for measure in measures]


def run_on_cluster(ledger: Ledger, address: str) -> None:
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
        _feed(ledger, client, dask.as_completed(loop=client.loop))


def _feed(ledger: Ledger, client: Any, running: Any) -> None:
    plan, suite = ledger.plan, ledger.plan.suite

    def publish(value: object) -> Any:
        # Unlike scattered data, a task's result is made again if its worker dies.
        return client.submit(cloudpickle.loads, cloudpickle.dumps(value), pure=False)

    def threads() -> int:
        return max(sum(client.nthreads().values()), 1)

    pending = {fit.series for fit in ledger.pending}
    site = publish(_Site(suite.registry.files, pack_files(plan, pending)))
    labels = {series.dataset for series in pending}
    shipments = {label: publish(Shipment.of(label, plan.datasets[label])) for label in labels}
    code = {series: code_of(series, plan.fingerprints) for series in pending}
    waiting = iter(group(ledger.pending, threads()))
    submitted: dict[Any, Task] = {}
    while True:
        # A short queue, so that the fits of a cell that has failed are never sent.
        room = 2 * threads() + 1
        while len(submitted) < room and (task := next(waiting, None)):
            if fits := list(filter(ledger.still_wanted, task)):
                pickled = [cloudpickle.dumps((fit, code[fit.series])) for fit in fits]
                shipment = shipments[fits[0].series.dataset]
                future = client.submit(_work, site, shipment, pickled, suite.time_limit, pure=False)
                submitted[future] = fits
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
        for fit, outcome in zip(submitted.pop(future), outcomes, strict=True):
            ledger.enter(fit, outcome)
