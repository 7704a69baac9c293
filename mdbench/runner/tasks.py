"""Units of work, the same on this machine and on a cluster."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from mdbench.core.arrays import Array
from mdbench.core.dataset import Data
from mdbench.errors import MdbenchError
from mdbench.runner import fitting
from mdbench.runner.loading import LoadedDataset
from mdbench.runner.plan import Fit
from mdbench.runner.record import Record
from mdbench.runner.sandbox import Sandbox

Task = list[Fit]
Outcome = Record | MdbenchError


@dataclass(frozen=True, eq=False)
class Shipment:
    """All that a worker needs of a dataset."""

    label: str
    data: Data
    side: Mapping[str, Array]

    @classmethod
    def of(cls, label: str, loaded: LoadedDataset) -> "Shipment":
        data = loaded.data
        return cls(label, Data(data.mirnas, data.diseases, data.pairs), loaded.used_side)


def group(fits: Iterable[Fit], workers: int) -> list[Task]:
    """Fits that share similarities stay together, unless workers would then stand idle."""
    by_dataset: dict[str, dict[tuple[str, str], Task]] = defaultdict(lambda: defaultdict(list))
    for fit in fits:
        by_dataset[fit.series.dataset][fit.split.digest, fit.series.recipe_key].append(fit)
    tasks = [task for shared in by_dataset.values() for task in shared.values()]
    together = max(len(tasks) - 2 * workers, 0)
    return tasks[:together] + [[fit] for task in tasks[together:] for fit in task]


def perform(
    sandbox: Sandbox, shipment: Shipment, measure: Callable[[], Record], time_limit: float
) -> Outcome:
    try:
        if sandbox.holding != shipment.label:
            sandbox.call(fitting.receive, shipment.data, dict(shipment.side))
            sandbox.holding = shipment.label
        return sandbox.call(measure, time_limit=time_limit)
    except MdbenchError as error:
        return error.with_traceback(None)  # Its frames would keep the sandbox alive.
