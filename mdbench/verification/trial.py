"""A component under test, and the checks that apply to every kind."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Generic, Literal, Self, TypeVar

import cloudpickle
import numpy as np

from mdbench.core.arrays import Array, digest
from mdbench.core.component import Component
from mdbench.core.dataset import Dataset
from mdbench.core.recipe import Recipe
from mdbench.core.sources import Source
from mdbench.errors import InputError, MdbenchError, Skip
from mdbench.runner.sandbox import Sandbox
from mdbench.verification.sample import Sample

CaseName = Literal["first", "second", "cold", "tiny"]
Output = list[Array]
_Component = TypeVar("_Component", bound=Component)


@dataclass(frozen=True)
class Setting:
    """What the checks have to work with, besides the component."""

    dataset: Dataset | None
    """Real data that the user named. It may be downloaded."""
    default_dataset: Dataset
    """Real data that is used only if its files are already here."""
    recipe: Recipe
    workers: tuple[Sandbox, Sandbox]


@dataclass(frozen=True)
class Check:
    """`run` raises MdbenchError to fail, or Skip if it cannot tell. It may return a remark."""

    name: str
    run: Callable[[Any, Setting], str | None]
    remedy: str
    after: tuple[str, ...] = ("output",)
    """Checks that must pass for this one to mean anything."""


class Trial(ABC, Generic[_Component]):
    """Runs one kind of component on named cases, and reduces what it returns to arrays."""

    takes_data: ClassVar[bool] = False

    def __init__(self, component: _Component, dataset: Dataset | None = None) -> None:
        """`dataset` stands in for the sample if the component cannot work on that."""
        self._unused, self.dataset = component, dataset or Sample()
        with suppress(Exception):  # The worker check meets the error again, and reports it.
            _ = self.parcel  # Packed before any fit can leave a trace in it.

    @cached_property
    def component(self) -> _Component:
        return copy.deepcopy(self._unused)

    @abstractmethod
    def checks(self) -> Sequence[Check]:
        """The checks that apply, in order."""

    @abstractmethod
    def run(self, case: Any) -> Output:
        """Raises MdbenchError if what the component returns breaks the contract."""

    def case(self, name: CaseName) -> Any:
        """A new input. "first" and "second" have the same shape and different content."""
        return None

    def handed(self, case: Any) -> Iterable[Array]:
        """The arrays that the component can reach through `case`."""
        return ()

    def output(self, name: CaseName) -> Output:
        # Copied, in case the component returns a buffer that it will write to again.
        return [np.array(each) for each in self.run(self.case(name))]

    @cached_property
    def first(self) -> Output:
        try:
            return self.output("first")
        except (Skip, InputError) as refusal:
            if self.takes_data and isinstance(self.dataset, Sample):
                reason = str(refusal).rstrip(".")
                raise Skip(f"It declines the simulated data: {reason}. Use --dataset.") from None
            raise

    def fresh(self) -> Self:
        return type(self)(self._unused, self.dataset)

    @cached_property
    def parcel(self) -> bytes:
        """All that a worker needs. A class from a script or notebook takes its globals along."""
        return bytes(cloudpickle.dumps((type(self), self._unused, self.dataset)))


class Fault(MdbenchError):
    """A failure that the check's usual remedy would not mend."""

    def __init__(self, problem: str, remedy: str) -> None:
        super().__init__(problem)
        self.remedy = remedy


def require(condition: object, problem: str) -> None:
    if not condition:
        raise MdbenchError(problem)


def require_at_hand(files: Iterable[Path | Source]) -> None:
    """Skip rather than download."""
    for file in files:
        if isinstance(file, Source) and not file.at_hand():
            raise Skip(f"{file.file} is neither under MDBENCH_DATA nor in the cache.")


def same(one: Output, other: Output, tolerance: float = 1e-10) -> bool:
    """Equal but for rounding, relative to each array's largest value."""

    def close(left: Array, right: Array) -> bool:
        if left.shape != right.shape or left.dtype.kind != "f":
            return np.array_equal(left, right)
        margin = tolerance * np.abs(left[np.isfinite(left)]).max(initial=0)
        return np.allclose(left, right, rtol=0, atol=margin, equal_nan=True)

    return len(one) == len(other) and all(map(close, one, other))


def output_check(remedy: str) -> Check:
    def valid(trial: Trial[Any], setting: Setting) -> None:
        _ = trial.first

    return Check("output", valid, remedy, after=())


def _untouched(trial: Trial[Any], setting: Setting) -> None:
    case = trial.case("first")
    before = digest(*trial.handed(case))
    try:
        trial.run(case)
    except (Exception, SystemExit) as error:
        if "read-only" in str(error):
            raise
        raise Skip("'output' did not pass.") from error
    require(digest(*trial.handed(case)) == before, "It changed an array that it was handed.")


def _repeatable(trial: Trial[Any], setting: Setting) -> None:
    again = trial.fresh().output("first")
    require(same(trial.first, again), "The same input and seed gave two different results.")


def _unpack_and_run(parcel: bytes, name: CaseName) -> Output:
    sort, component, dataset = cloudpickle.loads(parcel)
    trial: Trial[Any] = sort(component, dataset)
    return trial.output(name)


def _in_worker(trial: Trial[Any], setting: Setting) -> None:
    remote = setting.workers[0].call(_unpack_and_run, trial.parcel, "first")
    require(same(trial.first, remote), "A worker process gave a different result.")


def _stateless(trial: Trial[Any], setting: Setting) -> None:
    # Only a process that has never seen "first" is sure to hold nothing of it, even in a global.
    alone = setting.workers[1].call(_unpack_and_run, trial.parcel, "second")
    require(
        same(alone, trial.output("second")),
        "Its result for one split depends on whether another came before.",
    )


def _cold(trial: Trial[Any], setting: Setting) -> None:
    trial.output("cold")


def _tiny(trial: Trial[Any], setting: Setting) -> str | None:
    try:
        trial.output("tiny")
    except (Skip, InputError) as refusal:
        return f"It declines, with a reason: {refusal}"
    return None


UNTOUCHED = Check(
    "inputs",
    _untouched,
    "Inputs are shared between fits. Work on a copy: `matrix = train.associations.copy()`.",
    after=(),
)
REPEATABLE = Check(
    "repeatable",
    _repeatable,
    "Draw all randomness from the seed that you are given (`train.rng()`, `train.seed`), pass it "
    "to every library, and keep nothing from one call to the next.",
)
IN_WORKER = Check(
    "worker",
    _in_worker,
    "Keep locks and open files out of the component, rely on nothing that the calling process set "
    "up, and sort sets of text before use: their order and `hash()` differ between processes.",
    after=("repeatable",),
)
STATELESS = Check(
    "state",
    _stateless,
    "Keep nothing on the object, the class, a global or the disk between calls: one split's "
    "training pairs are another's answers.",
    after=("worker",),
)
COLD = Check(
    "cold",
    _cold,
    "Any split can leave a miRNA or a disease with no training pair. Guard divisions by a degree "
    "or a norm, as in `np.maximum(degree, 1)`.",
)
TINY_INPUT = Check(
    "tiny",
    _tiny,
    "Cap ranks and neighbour counts at the data's size, or raise `mdbench.Skip` with a reason.",
)
COMMON = (UNTOUCHED, REPEATABLE, IN_WORKER, STATELESS, COLD, TINY_INPUT)
