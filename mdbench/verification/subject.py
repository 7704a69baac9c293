"""The component under test, as this process holds it. Its code runs only in workers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

import cloudpickle

from mdbench.core.component import Component
from mdbench.core.dataset import Dataset
from mdbench.core.recipe import Recipe
from mdbench.errors import MdbenchError, describe
from mdbench.host.sandbox import Sandbox
from mdbench.runner.devices import Device
from mdbench.verification.read_files import noting_opened
from mdbench.verification.trial import Trial


@dataclass(frozen=True)
class CheckOptions:
    """What the checks have to work with, besides the component."""

    dataset: Dataset | None
    """Real data that the user named. It may be downloaded."""
    default_dataset: Dataset
    """Real data that is used only if its files are already here."""
    suite_datasets: tuple[Dataset, ...]
    """Those of the suite that it is verified in. They serve where no dataset was named."""
    recipe: Recipe
    time_limit: float
    workers: tuple[Sandbox, Sandbox, Sandbox]
    """The first does most. The others give results that nothing before can have influenced."""
    device: Device = field(default_factory=Device)


class Finding(NamedTuple):
    check: str
    status: Literal["passed", "failed", "not run"]
    detail: str = ""
    remedy: str = ""


class Fault(MdbenchError):
    """A failure that the check's usual remedy would not mend."""

    def __init__(self, problem: str, remedy: str) -> None:
        super().__init__(problem)
        self.remedy = remedy


@dataclass
class Subject:
    """The component under test. Its methods are called in a worker, which restarts on a crash."""

    trial_type: type[Trial[Any]]
    component: Component
    check_options: CheckOptions
    stand_in: Dataset | None = None
    """Used in place of the sample, if the component declines that."""
    findings: dict[str, Finding] = field(default_factory=dict)

    def call[Result](
        self, work: Callable[..., Result], *arguments: object, worker: int = 0
    ) -> Result:
        """`work(trial, *arguments)`. An exit, a crash or a hang is an `MdbenchError` here."""
        # Starting a worker and importing libraries are not part of a fit's time.
        self.call_untimed(_nothing, worker=worker)
        return self._send(work, arguments, worker, self.check_options.time_limit)

    def call_untimed[Result](
        self, work: Callable[..., Result], *arguments: object, worker: int = 0
    ) -> Result:
        """As `call`, for mdbench's own work, such as reading a dataset."""
        return self._send(work, arguments, worker, None)

    def _send[Result](
        self,
        work: Callable[..., Result],
        arguments: tuple[object, ...],
        worker: int,
        time_limit: float | None,
    ) -> Result:
        sandbox = self.check_options.workers[worker]
        # Packed, so that the plugin is first imported while its reading is watched.
        task = cloudpickle.dumps((work, arguments))
        result: Result = sandbox.call(_do, self._pickled_component, task, time_limit=time_limit)
        return result

    @cached_property
    def _pickled_component(self) -> bytes:
        """The component, for a worker. A class from a notebook takes its globals along."""
        parts = self.trial_type, self.component, self.stand_in, self.check_options.device.name
        try:
            return bytes(cloudpickle.dumps(parts))
        except Exception as error:
            problem = f"It cannot be sent to a worker process: {describe(error)}"
            raise Fault(problem, "Keep locks and open files out of the component.") from error


def _nothing(trial: Trial[Any]) -> None:
    pass


def _do(parcel: bytes, task: bytes) -> Any:
    trial = _trial(parcel)
    work, arguments = cloudpickle.loads(task)
    return work(trial, *arguments)


_opened_at_import: set[Path] = set()


@lru_cache(maxsize=1)
def _trial(parcel: bytes) -> Trial[Any]:
    with noting_opened(_opened_at_import):
        trial_type, *arguments = cloudpickle.loads(parcel)
    trial: Trial[Any] = trial_type(*arguments)
    trial.opened |= _opened_at_import
    return trial
