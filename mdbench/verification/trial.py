"""A component in a worker, and the cases that it is run on."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

import numpy as np

from mdbench.core.arrays import Array
from mdbench.core.component import Component
from mdbench.core.dataset import Dataset
from mdbench.core.sources import Source
from mdbench.core.training import DeviceName
from mdbench.errors import InputError, MdbenchError, Skip
from mdbench.verification.sample import Sample

CaseName = Literal["first", "second", "cold", "tiny"]
Output = list[Array]


class Trial[C: Component](ABC):
    """Runs one kind of component on named cases, and reduces what it returns to arrays."""

    takes_data: ClassVar[bool] = False

    def __init__(
        self, component: C, dataset: Dataset | None = None, device: DeviceName = "cpu"
    ) -> None:
        """`dataset` stands in for the sample if the component cannot work on that."""
        self._unused, self.component = component, copy.deepcopy(component)
        self.dataset = dataset or Sample()
        self.device = device
        self.opened: set[Path] = set()
        """The files that the component was seen to open."""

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
        return type(self)(self._unused, self.dataset, self.device)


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

    return len(one) == len(other) and all(map(close, one, other, strict=False))
